"""Settings of a worker's process, for a few threads that share one interpreter lock."""

import ctypes
import gc
import platform
import sys

_SWITCH_INTERVAL = 0.0005
_M_ARENA_MAX = -8  # as in glibc's malloc.h


def tune_process() -> None:
    # The routes and models last to the end, and searching them would stall a request at each full collection.
    gc.freeze()
    # By default a thread that is busy with a long correction makes each other one wait 5 ms after every query.
    sys.setswitchinterval(_SWITCH_INTERVAL)
    if platform.libc_ver()[0] == "glibc":
        # By default each thread has a heap of its own, which stays as large as the largest job that it did.
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
