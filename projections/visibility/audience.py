"""Audiences: who may see an entry or an item. It is always judged at the head, also for the past."""

from collections.abc import Hashable, Iterable, Iterator
from itertools import filterfalse
from typing import NamedTuple
from weakref import WeakKeyDictionary

from ledger.chain.entry import Actor, Entry
from ledger.domain.characters import BaseCharacter
from ledger.domain.memo import Memo
from ledger.domain.mentions import mentions
from ledger.domain.messages import Event
from ledger.domain.shared.calls import CallEvent
from ledger.domain.shared.characters import CharacterAdjusted, Created
from ledger.domain.state import AnyCampaign
from ledger.history.effective import EffectiveHistory, Item, as_given, as_inserted, reach, versions_in
from ledger.history.folding import state_at
from ledger.history.references import Reference
from ledger.history.stream import EventStream, entries_among, entry_at
from projections.presentation import Presentation

# An audience is one of these two, or `player:NAME` for the game masters and that player.
TABLE, GM = "table", "gm"

_ALWAYS_TOLD = ("progress", "xp")


class Viewer(NamedTuple):
    actor: Actor
    characters: tuple[str, ...] = ()

    @property
    def is_gm(self) -> bool:
        return self.actor.role in ("admin", "gm")

    def owns(self, character: BaseCharacter) -> bool:
        is_owner = self.actor.role == "player" and character.owner == self.actor.name
        return is_owner or character.id in self.characters

    def is_among(self, audience: str) -> bool:
        return audience == TABLE or self.is_gm or GM != audience == _own_audience(self.actor)


THE_WHOLE_TABLE = Viewer(Actor("", "reader"))


def narrowest(audiences: Iterable[str]) -> str:
    """Those who are in all of them."""
    found = TABLE
    for audience in audiences:
        if audience != TABLE:
            found = audience if found in (TABLE, audience) else GM
            if found == GM:
                break
    return found


class _Judged(NamedTuple):
    """What a correction's own content and the plain entries that it names allow, and what that depended on."""

    audience: str
    beneath: list[Reference]  # the references that it names
    known_at: int
    settings: object
    kinds: dict[str, str | None]
    calls: set[int]  # whose answers it names, and their amends


# A void can name a whole import, which is too much to read for each request. A reference lives only as long as the
# history that it was read from.
_JUDGED: WeakKeyDictionary[Reference, _Judged] = WeakKeyDictionary()
_BY_CONTENT = Memo[Hashable, str]()


class Audiences:
    def __init__(self, presentation: Presentation, history: EffectiveHistory, head: AnyCampaign) -> None:
        self.presentation, self.history, self.head = presentation, history, head
        self._settings = presentation.secrets.settings_read(head)
        self._kinds: dict[str, str | None] = {}
        self._of_corrections: dict[int, str] = {}
        self._last_item: tuple[Item | None, str] = None, TABLE

    def kind_of(self, character_id: str) -> str | None:
        if character_id not in self._kinds:
            self._kinds[character_id] = self.head.roster.kind_of(character_id)
        return self._kinds[character_id]

    def is_non_player(self, character_id: str) -> bool:
        return self.kind_of(character_id) not in ("player", None)

    def of_entry(self, entry: Entry, given: Item | None = None) -> str:
        """Who gets the entry as it was written. The others get a stub. Whoever has it `as_given` can pass that."""
        if not entry.corrects:
            return self._of_plain(given or as_given(self.history.system, entry))
        # A correction is hidden with anything that it names. A loop, not recursion: voids can nest to any depth.
        known, waiting = self._of_corrections, list(self.history.stream.references(entry.number - 1, entry.number))
        while entry.number not in known:
            judged = self._judged(correction := waiting[-1])
            if unknown := [each for each in judged.beneath if each.number not in known]:
                waiting += unknown
                continue
            showing_through = (self._secrets_beneath(each, correction.number) for each in correction.revises)
            beneath = (known[each.number] for each in judged.beneath)
            own = judged.audience, self._secrecy(correction.outline, correction.amends)
            known[waiting.pop().number] = narrowest((*own, *beneath, *showing_through))
        return known[entry.number]

    def of_item(self, item: Item) -> str:
        """Who may see what is in force at its place."""
        if self._last_item[0] is not item:
            entry = item.entry
            if item.events is entry.events and not self.history.references_to(entry.number):
                audience = self._by_content(item) if _is_open(entry) else self._of_plain(item)
            else:
                # What an insert puts in the past is judged by itself, whatever later entries it revises.
                first = self.of_entry(entry) if entry.is_played else self._by_content(as_inserted(item.system, entry))
                audience = narrowest((self._of_outcome(item), first, self._by_content(item)))
            self._last_item = item, audience
        return self._last_item[1]

    def of_event(self, item: Item, event: Event) -> str:
        """An item that is hidden only for its numbers, such as a Rest, still gave its XP in plain sight."""
        return self._of_outcome(item) if self.is_always_told(event.type) else self.of_item(item)

    def of_its_existence(self, entry: Entry) -> str:
        """Who may know what kind of thing happened, whatever numbers it holds."""
        return self._secrecy(entry, entry.command.get("entry") if entry.type == "amend" else None)

    def harmless_events(self, entry: Entry) -> Iterator[Event]:
        """Those of an entry, and of all that it revises, whose sentences give away no hidden number."""
        for version in (
            versions_in(self.history.system, entry) if entry.corrects else [as_given(self.history.system, entry)]
        ):
            given = entry if version.place == entry.number else entry_at(self.history.stream, version.place)
            if narrowest((self._secrecy(given), self._secrets_beneath(version.place, entry.number + 1))) == TABLE:
                for event in version.parsed_events():
                    is_harmless = self.is_always_told(event.type) or self.presentation.secrets.is_harmless(event)
                    if is_harmless and not any(map(self.is_non_player, mentions(event))):
                        yield event

    def is_always_told(self, event_type: str) -> bool:
        return self.presentation.words.events[event_type].recap in _ALWAYS_TOLD

    def _of_plain(self, item: Item) -> str:
        entry, references = item.entry, self.history.references_to(item.entry.number)
        secrecy = TABLE if _is_open(entry) and not references else self._secrecy(entry)
        if secrecy == GM or self._by_content(item) == GM:
            return GM
        for each in references:
            if entry.number in each.voids or entry.number in each.revises:
                return narrowest((secrecy, self._as_it_stood(item)))
        return secrecy

    def _as_it_stood(self, item: Item) -> str:
        """The ids in one that is out of force can have passed to others, so it is judged by their holders then."""
        nobody = self.history.system.blank({})._replace(settings=self.head.settings)
        if _BY_CONTENT.get((item.fingerprint(), self._settings), lambda: self._judge_content(item, nobody)) == TABLE:
            return TABLE
        then = state_at(self.history.stream, item.entry.number)
        return self._judge_content(item, then._replace(settings=self.head.settings))

    def _of_outcome(self, item: Item) -> str:
        revised = filter(None, (item.entry.number, item.command.get("call")))
        beneath = (self._secrets_beneath(number, self.head.number + 1) for number in revised)
        return narrowest((self._secrecy(item.entry), *beneath))

    def _secrecy(self, entry: Entry, amends: int | None = None) -> str:
        sources = self.history.secret_sources(entry, amends)
        return narrowest(_own_audience(each.author) for each in sources) if sources else TABLE

    def _secrets_beneath(self, number: int, before: int) -> str:
        """A secret amend or reroll of an entry shows through in its later revisions, until it is voided."""
        return narrowest(
            self._secrecy(each.outline, each.amends)
            for each in self.history.references_to(number)
            if number in (each.amends, each.rerolls)
            and each.number < before <= (self.history.voided_by(each.number) or before)
        )

    def _by_content(self, item: Item) -> str:
        depends_on = item.fingerprint(), self._settings, tuple(map(self.kind_of, item.characters()))
        return _BY_CONTENT.get(depends_on, lambda: self._judge_content(item, self.head))

    def _judge_content(self, item: Item, state: AnyCampaign) -> str:
        secrets = self.presentation.secrets
        for event in item.parsed_events():
            if isinstance(event, Created | CharacterAdjusted):
                if event.kind != "player":
                    return GM
                if (holder := state.roster.find(event.character)) and holder.kind != "player":
                    return GM
            if secrets.hides_event(state, event):
                return GM
            if isinstance(event, CallEvent) and secrets.hides_command(state, item.system.read_command(event.command)):
                return GM
        if item.command.get("type") not in item.system.deciders:
            return TABLE
        command = item.parsed_command()
        return GM if command is None or secrets.hides_command(state, command) else TABLE

    def _judged(self, correction: Reference) -> _Judged:
        judged, stream, head = _JUDGED.get(correction), self.history.stream, self.head
        if not (judged and judged.settings == self._settings and self._still_holds(correction, judged)):
            found = stream.references(correction.first_named - 1, correction.number - 1)
            beneath = [each for each in found if each.corrects and correction.names(each.number)]
            plain = entries_among(
                stream, filterfalse({each.number for each in beneath}.__contains__, correction.named())
            )
            has_content = correction.revises or correction.outline.type != "void"
            own = versions_in(stream.system, entry_at(stream, correction.number)) if has_content else []
            kinds: dict[str, str | None] = {}
            calls: set[int] = set()

            def judge(item: Item, is_plain: bool) -> str:
                kinds.update((each, self.kind_of(each)) for each in item.characters())
                calls.update(each.number for each in self.history.calls_behind(item.entry))
                return (
                    self._of_plain(item) if is_plain else narrowest((self._by_content(item), self._as_it_stood(item)))
                )

            audience = narrowest(judge(item, False) for item in own)
            if audience != GM:
                audience = narrowest(judge(as_given(stream.system, each), True) for each in plain)
            judged = _Judged(audience, beneath, head.number, self._settings, kinds, calls)
        judged = _JUDGED[correction] = judged._replace(known_at=head.number)
        return judged

    def _still_holds(self, correction: Reference, judged: _Judged) -> bool:
        if judged.known_at > self.head.number or any(self.kind_of(id) != kind for id, kind in judged.kinds.items()):
            return False
        since = self.history.stream.references(judged.known_at, self.head.number)
        disclosed = [number for each in since if not each.corrects for number in each.named()]
        return not any(correction.names(number) or number in judged.calls for number in disclosed)


def first_reclassified(
    presentation: Presentation, stream: EventStream, earlier: AnyCampaign, later: AnyCampaign
) -> int:
    """The first place whose audience may differ between two heads, corrections aside."""
    changed_sides = later.roster.has_changed_sides_since(earlier.roster)
    if changed_sides or presentation.secrets.settings_read(earlier) != presentation.secrets.settings_read(later):
        return 1
    disclosures = (each for each in stream.references(earlier.number, later.number) if not each.corrects)
    return min((reach(stream, each) for each in disclosures), default=later.number + 1)


def _is_open(entry: Entry) -> bool:
    """Whether it is no secret, unless a later entry makes it one."""
    return not entry.asks_secrecy and entry.follows_call is None


def _own_audience(actor: Actor) -> str:
    return f"player:{actor.name}" if actor.role == "player" else GM
