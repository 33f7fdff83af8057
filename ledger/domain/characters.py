"""What a character is in every system."""

from functools import lru_cache
from typing import Any, ClassVar, Self

import orjson
from pydantic import model_validator
from pydantic_core import PydanticCustomError

from ledger.domain.fields import Name, Total
from ledger.domain.messages import Model
from ledger.domain.paths import Path
from ledger.domain.refusals import must_fit


class Pool(Model):
    """A value between 0 and its maximum."""

    current: Total
    max: Total

    @model_validator(mode="after")
    def _within_its_maximum(self) -> Self:
        if self.current > self.max:
            raise PydanticCustomError("above_maximum", "{current} is above the maximum of {max}", dict(self))
        return self

    @classmethod
    def full(cls, maximum: int) -> Self:
        return cls(current=maximum, max=maximum)

    @property
    def missing(self) -> int:
        return self.max - self.current

    def moved(self, by: int) -> "Pool":
        must_fit(0 <= self.current + by <= self.max)
        return _pool(self.current + by, self.max)

    def resized(self, by: int) -> Self:
        must_fit(self.max + by >= 0)
        return self.but(current=min(self.current, self.max + by), max=self.max + by)


@lru_cache(maxsize=256)
def _pool(current: int, maximum: int) -> Pool:
    """Play goes through the same few again and again, and one that is shared need not be built."""
    return Pool(current=current, max=maximum)


class BaseCharacter(Model):
    id: str
    name: Name
    kind: str = "player"
    owner: str | None = None
    ordinal: int = 0
    retired: bool = False
    secret_entry: int | None = None  # the one that brought in a non-player character in secret

    # The paths of the sheet that `adjust` may set, with `*` for any one name. Each is the same path in this model.
    adjustable: ClassVar[tuple[str, ...]] = ("name", "kind", "status")

    @property
    def status(self) -> str:
        return "retired" if self.retired else "active"

    @property
    def gone(self) -> bool:
        """Those who are gone take no command but `adjust`."""
        return self.retired

    @property
    def in_play(self) -> bool:
        """Those out of play are left off the list of characters, and loaded only on demand."""
        return not self.retired

    @property
    def in_party(self) -> bool:
        return self.kind == "player" and not self.gone

    def open_to_adjusting(self) -> tuple[str, ...]:
        """For a system with more than one shape of sheet to narrow."""
        return self.adjustable

    def adjusted(self, path: Path, value: Any) -> Self:
        """With one value set, or removed by None. The model's own field types say what may stand there."""
        if path == ("status",):
            return self.with_status(value)
        fields = holder = self.as_json()
        for part in path[:-1]:
            holder = holder.get(part) or holder.setdefault(part, {})
            must_fit(isinstance(holder, dict))
        if value is None and len(path) > 1:
            holder.pop(path[-1], None)
        else:
            holder[path[-1]] = value
        if path[-1] == "max" and type(value) is int and type(holder.get("current")) is int:
            holder["current"] = min(holder["current"], value)
        return self.model_validate_json(orjson.dumps(fields), strict=True)

    def with_status(self, status: Any) -> Self:
        must_fit(status in ("active", "retired"))
        return self.but(retired=status == "retired")
