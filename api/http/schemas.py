"""The shapes of requests and answers. The unions come from the systems' own registries."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, Any, Literal, Union, get_type_hints

from pydantic import Field

from api.application.tokens import TokenRole
from ledger.chain.entry import Role
from ledger.chain.export import Head
from ledger.domain import limits
from ledger.domain.dice import Roll, Sides
from ledger.domain.fields import AnyObject, CharacterId, EntryNumber, Few, Name
from ledger.domain.json_values import Json
from ledger.domain.messages import Command, Event, Input, Model, unless_absent
from ledger.store.tokens import Token
from projections.systems import SYSTEM_IDS, SYSTEMS
from projections.views.base import Sheet, View
from projections.views.sessions import Session

A_POINT = "An entry's number, `session:N`, `day:N` on the game's clock, or an RFC 3339 time."
AT = f"{A_POINT} The view shows what was known then."


def any_of(models: Iterable[Any]) -> Any:
    return Union[tuple(dict.fromkeys(models))]  # noqa: UP007


def view_of_any_system(name: str) -> Any:
    views = [get_type_hints(system.views[name])["return"] for system in SYSTEMS.values() if name in system.views]
    return any_of(views or [View])


def _tagged(models: Iterable[Any]) -> Any:
    return Annotated[any_of(models), Field(discriminator="type")]


if TYPE_CHECKING:
    SystemId = str
    AnyCommand = Command
    AnyEvent = Event
    AnySheet = Sheet
    AnySettings = Input
else:
    SystemId = Literal[SYSTEM_IDS]
    AnyCommand = _tagged(each for system in SYSTEMS.values() for each in system.rules.commands.values())
    AnyEvent = _tagged(each for system in SYSTEMS.values() for each in system.rules.events.values())
    AnySheet = any_of([*(each for system in SYSTEMS.values() for each in system.sheet_models), Sheet])
    AnySettings = any_of(system.rules.settings_type for system in SYSTEMS.values())


class NewCampaign(Input):
    name: Name
    system: SystemId
    settings: AnyObject = Field({}, description="Those left out take their defaults.")


class NewFork(Input):
    at: int | Name = Field(description="An entry's number, `session:N` or an RFC 3339 time.")
    name: Name


class NewToken(Input):
    name: Name = Field(description="Tokens with one name and role are one person.")
    role: TokenRole
    characters: Few[CharacterId] = Field([], description="Those that a player may act for, besides any they create.")
    link: bool = Field(False, description="For a `reader` only: it also works as `?key=` on a `GET`.")


class TokenChange(Input):
    characters: Few[CharacterId] = Field(description="They replace those that the token lists.")


class Batch(Input):
    # Only the first bad command is described: every fault of a 1 MB body would take hundreds of MB.
    commands: list[AnyCommand] = Field(min_length=1, max_length=limits.COMMANDS_IN_A_BATCH, fail_fast=True)


class WriteOptions(Model):
    """An unknown one is refused: a misspelt `dry_run` must not store a command."""

    dry_run: bool = Field(False, description="Store nothing, and answer with what would change.")
    expect_head: int | None = Field(
        None, ge=0, lt=2**53, description="Refuse with 409 unless this is the latest entry."
    )


class Point(Model, extra="ignore"):
    at: str | None = Field(None, max_length=64, description=AT)


class Campaign(Model):
    id: str
    name: str
    system: SystemId
    settings: AnySettings
    clock: int = Field(description="The minutes of game time that have passed.")
    head: Head
    archived: bool = Field(description="Whether it is closed to commands and imports now.")
    damaged: Annotated[
        bool | None, Field(description="Only in a list: it cannot be folded, so the rest is from an earlier point.")
    ] = unless_absent()


class FoundedCampaign(Campaign):
    gm_token: str = Field(description="Shown only this once.")


class Campaigns(Model):
    campaigns: list[Campaign]
    next: str | None


class CreateCampaign(NewCampaign):
    type: Literal["create_campaign"]


class Fork(NewFork):
    type: Literal["fork"]


class Actor(Model):
    name: str
    role: Role


class Meta(Model, extra="allow"):
    dice: list[Roll]
    batch: int | None = unless_absent()


class Link(Model):
    number: EntryNumber
    session: int | None
    recorded_at: str
    previous: str
    digest: str
    hash: str
    summary: str


class Entry(Link):
    format: int
    actor: Actor
    secret: bool
    salt: str
    command: AnyCommand | CreateCampaign | Fork
    events: list[AnyEvent]
    meta: Meta
    voided_by: int | None
    revised_by: int | None
    hidden: bool = Field(description="Whether a reader gets a stub now.")
    summary_now: Annotated[str | None, Field(description="With `revised_by`: the version in force.")] = unless_absent()


class Stub(Link):
    """What stands for an entry that this viewer may not see. The chain can still be checked across it."""

    redacted: Literal[True]


class Entries(Model):
    entries: list[Entry | Stub]


class EntryPage(Entries):
    next: str | None = Field(description="The next page's URL, relative to this one.")


class Change(Model):
    subject: str = Field(description="A character's id, `party` or `scene`.")
    field: str
    was: Any = Field(alias="from")
    to: Any


class Preview(Model):
    events: list[AnyEvent]
    changes: list[Change]
    redacted: bool = Field(description="Whether it is kept from this viewer, and so left empty.")


class Sheets(View):
    characters: list[AnySheet]


class Diff(View):
    changes: list[Change]


class FieldChange(Model):
    entry: int
    was: Any = Field(alias="from")
    to: Any
    summary: str
    session: int | None
    time: str = Field(description="The command's `played_at`, or else when it was recorded.")
    comment: str | None


class History(View):
    changes: list[FieldChange]


class Sessions(View):
    sessions: list[Session]


class OneSession(Session, View):
    pass


class Step(Model):
    entry: Entry | Stub
    changes: list[Change]


class Replay(Model):
    steps: list[Step]
    next: str | None


class Verdict(Model):
    ok: bool
    entries: int
    first_bad: int | None


class IssuedToken(Token):
    token: str = Field(description="Shown only this once.")


class Tokens(Model):
    tokens: list[Token]


class Liveness(Model):
    ok: bool


class DiceNeeded(Model):
    """The table's faces that a command lacks, and where in it they belong."""

    character: str | None
    field: str
    sides: Sides
    count: int


class Problem(Model):
    type: str
    title: str
    status: int
    code: str = Field(description="Stable, for programs.")
    detail: str = Field(description="For people, in the language asked for.")
    soft: bool | None = unless_absent()
    index: int | None = unless_absent()
    conflicts: list[int] | None = unless_absent()
    causes: list[str] | None = unless_absent()
    line: int | None = unless_absent()
    needs: DiceNeeded | None = unless_absent()


def command_examples() -> dict[str, Json]:
    commands = {name: command for system in SYSTEMS.values() for name, command in system.rules.commands.items()}
    return {name: {"type": name, **command.example} for name, command in commands.items()}
