"""How long these tests run. `make test` leaves both variables unset, and `make soak` sets them."""

import os

TIMES = int(os.environ.get("SOAK_TIMES") or 1)
SEED = int(os.environ.get("SOAK_SEED") or 0)
AT_LENGTH = TIMES > 1
