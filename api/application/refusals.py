"""Refusals that are about a request, and not about the rules."""

from typing import NamedTuple

from ledger.domain.refusals import Refusal


class Unauthenticated(Refusal):
    pass


class Forbidden(Refusal):
    pass


class NotFound(Refusal):
    pass


class TooLarge(Refusal):
    pass


class TooFast(Refusal):
    pass


class AtIndex(NamedTuple):
    """A context that marks a refusal with the place in a batch of the command that it is about."""

    place: int | None

    def __enter__(self) -> None:
        pass

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        if isinstance(error, Refusal) and self.place is not None:
            error.facts["index"] = self.place
