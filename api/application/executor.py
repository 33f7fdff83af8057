"""An executor: where the steps of a use case run. So one coroutine serves both on the event loop and in a thread."""

from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, Protocol, TypeVar

T = TypeVar("T")


class Executor(Protocol):
    def brief(self, step: Callable[[], T], /) -> Awaitable[T]:
        """Runs a step that is mostly quick, and that is safe to break off and start again."""

    def blocking(self, step: Callable[[], T], /) -> Awaitable[T]: ...


class Inline:
    """Runs each step at once, for a caller with a thread of its own."""

    async def blocking(self, step: Callable[[], T], /) -> T:
        return step()

    brief = blocking


def run_to_end(coroutine: Coroutine[Any, Any, T]) -> T:
    """Runs a coroutine whose executor is `Inline`. That never suspends, so it needs no event loop."""
    try:
        coroutine.send(None)
    except StopIteration as end:
        result: T = end.value
        return result
    raise RuntimeError("The coroutine waits for an event loop")
