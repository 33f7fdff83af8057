"""Commands, which ask, and events, which say what came of it."""

from typing import Any, ClassVar, Self, get_args

from pydantic import BaseModel, ConfigDict, Field
from pydantic_core import PydanticCustomError

from ledger.domain.fields import CharacterId, Remark, Time
from ledger.domain.json_values import Json


class Model(BaseModel):
    """An immutable value."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        json_schema_serialization_defaults_required=True,
    )

    def but(self, **changes: Any) -> Self:
        """A copy with these fields changed. They are not validated."""
        return self.model_copy(update=changes)

    def as_json(self) -> Json:
        fields: Json = self.__pydantic_serializer__.to_python(self, mode="json")  # `model_dump` adds a dozen options
        return fields


class Input(Model):
    """What a caller sends. Nothing is coerced, so `"3"` and `true` are not numbers."""

    model_config = ConfigDict(strict=True, json_schema_serialization_defaults_required=False)

    def as_sent(self) -> Json:
        fields: Json = self.__pydantic_serializer__.to_python(self, mode="json", exclude_unset=True)
        return fields

    def chosen(self) -> set[str]:
        """The fields that say something. A generated client sends every default too."""
        return set(self.model_dump(exclude_defaults=True))

    def gives_faces(self) -> bool:
        """Whether it has the table's own dice, in itself or in any part."""
        return any(
            value.gives_faces() if isinstance(value, Input) else value is not None and is_for_faces(field)
            for field, value in vars(self).items()
        )

    def require_one_of(self, *fields: str) -> Self:
        """For a model validator: exactly one of these fields must be given."""
        if sum(getattr(self, field) is not None for field in fields) != 1:
            raise PydanticCustomError("one_of", "give exactly one of {fields}", {"fields": ", ".join(fields)})
        return self


class Part(Input):
    """One character's part in a command, such as a side of an opposed test."""

    character: CharacterId


class Command(Input):
    type: str
    comment: Remark | None = Field(None, description="Any remark to keep with the entry.")
    secret: bool = Field(False, description="Players get a stub in place of the entry, until it is revealed.")
    played_at: Time | None = Field(None, description="When it happened at the table, for a late entry from paper.")
    override: Remark | None = Field(None, description="The game master's reason for passing the soft rules.")

    gm_only: ClassVar[bool] = False
    answers_latest_test: ClassVar[bool] = False  # so what becomes of it tells of an entry that it does not name
    is_plain_test: ClassVar[bool] = False  # its dice can change no more than what its characters have to spend
    example: ClassVar[Json] = {}

    def needs_gm(self) -> bool:
        return self.gm_only

    def acts_for(self) -> tuple[str, ...]:
        """The characters that a player must own in order to give this command."""
        character = getattr(self, "character", None)
        return (character,) if character else ()

    def turns_on_its_dice(self, state: Any) -> bool:
        """Whether the state that it leads to can depend on how its dice fall, if it has any."""
        return True

    def heeds_earlier_dice(self, earlier: "Command") -> bool:
        """Whether it could be refused for the way in which that command's dice fell."""
        return True

    def parts(self) -> tuple[Part, ...]:
        return tuple(value for value in vars(self).values() if isinstance(value, Part))


class Event(Model):
    """An outcome. Its type and fields are a storage format: they only ever gain optional fields."""

    type: str

    is_test: ClassVar[bool] = False  # a roll of its `character`. What it costs or deals is in other events
    annotations: ClassVar[tuple[str, ...]] = ()  # the fields that `completed` fills in. No rule reads them

    def completed(self, state: Any) -> Self:
        """With the facts that it takes from the state in which it happens, such as an item's own name."""
        return self

    def as_told(self) -> Self:
        """With names in place of ids that only its own sentence can spell out."""
        return self


def type_of(message: type[Command] | type[Event]) -> str:
    return str(get_args(message.model_fields["type"].annotation)[0])


def unless_absent() -> Any:
    """An optional field that is left out of the JSON, not written as null."""
    return Field(None, exclude_if=lambda value: value is None)


def is_for_faces(field: str) -> bool:
    """Every system calls the table's faces `dice`, and a single further one `…_die`."""
    return field == "dice" or field.endswith("_die")
