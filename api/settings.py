"""How a server is configured. Workers are separate processes, so all of it travels in the environment."""

import math
import os
from pathlib import Path
from typing import NamedTuple, Self

from platformdirs import user_data_path

DEFAULT_RATE_LIMIT = 1_000


class BadSetting(Exception):
    pass


class Settings(NamedTuple):
    db: str
    admin_token: str | None = None
    rate_limit: float = DEFAULT_RATE_LIMIT

    @classmethod
    def from_environment(cls, db: str | None = None) -> Self:
        return cls(
            db=db or os.environ.get("LEDGER_DB") or str(_default_database()),
            admin_token=os.environ.get("LEDGER_ADMIN_TOKEN", "").strip() or None,
            rate_limit=_rate(os.environ.get("LEDGER_RATE_LIMIT") or str(DEFAULT_RATE_LIMIT)),
        )


def _default_database() -> Path:
    try:
        return user_data_path("campaign-ledger", appauthor=False, ensure_exists=True) / "ledger.db"
    except OSError as error:
        raise BadSetting(f"Cannot make the data folder {error.filename}: {error.strerror}. Give --db.") from None


def _rate(text: str) -> float:
    try:
        rate = float(text)
    except ValueError:
        rate = -1
    if not 0 <= rate < math.inf:
        raise BadSetting(f"LEDGER_RATE_LIMIT is {text!r}. It must be requests a second, or 0 for no limit.")
    return rate
