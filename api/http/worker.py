"""Setting up a worker's process: its interpreter, and how it ends."""

import asyncio
import gc
import multiprocessing
import signal
import sys
import threading
from collections.abc import Callable
from functools import partial
from types import FrameType
from typing import Any

_SWITCH_INTERVAL = 0.0005
_OBJECTS_BETWEEN_COLLECTIONS = 20_000  # With the default of 700, a rebuild spends a tenth of its time in them


def prepare_worker(on_shutdown: Callable[[], None]) -> None:
    # The routes and models last to the end, and searching them would stall a request at each full collection.
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    # By default a thread that is busy with a long correction makes each other one wait 5 ms after every query.
    sys.setswitchinterval(_SWITCH_INTERVAL)
    _end_with_the_parent()
    _before_shutting_down(on_shutdown)


def _end_with_the_parent() -> None:
    """Workers that outlived a `kill -9` of their parent would keep its port, and no new server could start."""
    if parent := multiprocessing.parent_process():

        def watch() -> None:
            parent.join()
            signal.raise_signal(signal.SIGTERM)

        threading.Thread(target=watch, daemon=True).start()


def _before_shutting_down(act: Callable[[], None]) -> None:
    """uvicorn waits for open responses before it ends the lifespan, and a stream would never finish."""
    loop = asyncio.get_running_loop()

    def handle(uvicorns_handler: Any, number: int, frame: FrameType | None) -> None:
        loop.call_soon_threadsafe(act)
        uvicorns_handler(number, frame)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, partial(handle, signal.getsignal(number)))
