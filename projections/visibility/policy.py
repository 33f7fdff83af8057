"""The visibility policy. Everything is folded first; only then does it build what one viewer may see."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

import orjson

from ledger.chain.entry import CHAIN_FIELDS, Entry
from ledger.domain.characters import BaseCharacter
from ledger.domain.json_values import Json
from ledger.domain.memo import Memo
from ledger.domain.mentions import mentions
from ledger.domain.messages import Command, Event
from ledger.domain.refusals import Malformed, Refusal
from ledger.domain.shared.calls import Answer, command_behind
from ledger.domain.state import AnyCampaign, OpenCall
from ledger.history.corrections.latest_test import back_to_the_test
from ledger.history.effective import EffectiveHistory, Item, as_given
from ledger.history.stream import EventStream, entry_at
from projections.i18n.narration import sentence, summary, summary_as_given, summary_in_force, translator_for
from projections.i18n.translator import Language
from projections.presentation import Presentation
from projections.views.base import Sheet
from projections.visibility.audience import TABLE, Audiences, Viewer

_STUB_FIELDS = ("number", "session", "recorded_at", *CHAIN_FIELDS)
# These say only what a player's own request, or a status that all can see, already tells.
_TELL_NOTHING = frozenset(("unknown_character", "character_gone", "not_active", "not_in_this_system"))
_ABOUT_THE_DICE = frozenset(("wrong_number_of_dice", "no_such_face", "die_missing", "expression_needs_dice"))


EntriesNaming = Callable[[str, int, int], Iterable[int]]  # a character's id and a range, to the entries' numbers


class VisibilityPolicy:
    """One viewer's sight of a campaign. Who may see something is judged at `head`, also for a view of the past."""

    def __init__(
        self,
        presentation: Presentation,
        viewer: Viewer,
        language: Language,
        stream: EventStream,
        head: AnyCampaign,
        entries_naming: EntriesNaming,
    ) -> None:
        self._entries_naming, self._known = entries_naming, dict[tuple[str, int], bool]()
        self.presentation, self.viewer, self.stream, self.head = presentation, viewer, stream, head
        self.translator = translator_for(presentation, language, head)
        self.history = EffectiveHistory(stream, head.number)
        self.audiences = Audiences(presentation, self.history, head)
        self._sentences: Memo[bytes, str] = Memo(longest=512, most=512)
        self.is_non_player = self.audiences.is_non_player

    def for_viewer(self, viewer: Viewer) -> "VisibilityPolicy":
        language = self.translator.language
        return VisibilityPolicy(self.presentation, viewer, language, self.stream, self.head, self._entries_naming)

    def knows(self, character: BaseCharacter) -> bool:
        """A non-player character who was created in secret does not exist until that is revealed, or they appear."""
        if self.viewer.is_gm or not (created_by := character.secret_entry):
            return True
        if self.viewer.owns(character):
            return True
        if (key := (character.id, created_by)) not in self._known:
            # Once their creation is voided, the id can pass to another.
            until = self.history.voided_by(created_by) or self.head.number
            naming = (entry_at(self.stream, each) for each in self._entries_naming(character.id, created_by, until))
            is_secret = self.history.is_secret(entry_at(self.stream, created_by))
            has_changed_sides = until == self.head.number and self.audiences.kind_of(character.id) == "player"
            self._known[key] = not is_secret or has_changed_sides or not all(map(self.hides, naming))
        return self._known[key]

    def knows_of(self, state: AnyCampaign, character_id: str) -> bool:
        character = state.roster.find(character_id)
        return character is not None and self.knows(character)

    def known_state(self) -> AnyCampaign:
        """The head, with as much of the party as this viewer may reckon with."""
        state = self.head
        for member in () if self.viewer.is_gm else state.party():
            if (known := self.as_known(member)) and known is not member:
                state = state.with_character(known)
        return state

    def sheet(self, state: AnyCampaign, character: BaseCharacter) -> Json:
        return self.masked(character.id, character.kind, self.presentation.sheet_as_json(state, character))

    def masked(self, character_id: str, kind: str, sheet: Json) -> Json:
        """For any part of a sheet, from a time when the character was of this kind."""
        if self.viewer.is_gm:
            return sheet
        if kind != "player" or self.is_non_player(character_id):
            return {field: sheet[field] for field in Sheet.model_fields if field in sheet}
        return self.presentation.secrets.mask_sheet(self.head, sheet)

    def as_known(self, character: BaseCharacter) -> BaseCharacter | None:
        """As much of a character as this viewer may reckon with, or None if their numbers are secret."""
        if self.viewer.is_gm:
            return character
        if character.kind != "player" or self.is_non_player(character.id):
            return None
        known: BaseCharacter = self.presentation.secrets.mask_character(self.head, character)
        return known

    def view(self, name: str, state: AnyCampaign) -> Json:
        if self.viewer.is_gm:
            return self.presentation.views[name](state).as_json()
        for member in state.party() if state is not self.head else ():
            if self.is_non_player(member.id):
                state = state.with_character(member.but(kind="npc"))
        view = self.presentation.secrets.mask_view(self.head, name, self.presentation.views[name](state).as_json())
        return _without(view, lambda id: not self.knows_of(state, id)) if name == "scene" else view

    def entry(self, entry: Entry) -> Json:
        """An entry as it is served: whole, or as a stub."""
        given = None if entry.corrects else as_given(self.history.system, entry)
        audience, translator = self.audiences.of_entry(entry, given), self.translator
        if not self.viewer.is_among(audience):
            stub = {field: getattr(entry, field) for field in _STUB_FIELDS}
            return stub | {"summary": translator.say("redacted"), "redacted": True}
        served = entry.as_json() | {
            "summary": summary_as_given(self.presentation, translator, given)
            if given
            else summary(self.presentation, translator, entry),
            "hidden": audience != TABLE,
            "voided_by": self.history.voided_by(entry.number),
            "revised_by": self.history.revised_by(entry.number),
        }
        if served["revised_by"] and (item := self.history.item(entry)):
            now = (
                summary_in_force(self.presentation, translator, item) if self.sees(item) else translator.say("redacted")
            )
            served["summary_now"] = now
        return served

    def summary(self, entry: Entry) -> str:
        return self.translator.say("redacted") if self.hides(entry) else self._summary(entry)

    def reason(self, entry: Entry) -> str:
        """Why a visible value changed. An entry that is hidden only for its numbers, such as a Rest, tells the rest."""
        if not self.hides(entry):
            return self._summary(entry)
        if not self.viewer.is_among(self.audiences.of_its_existence(entry)):
            return self.translator.say("redacted")
        told = (sentence(self.presentation, self.translator, each) for each in self.audiences.harmless_events(entry))
        line = "; ".join(filter(None, told))
        if entry.corrects:
            return self.translator.say("corrected_in_part", line=line) if line else self.translator.say("corrected")
        return line or self.translator.say("redacted")

    def hides(self, entry: Entry) -> bool:
        return not (self.viewer.is_gm or self.viewer.is_among(self.audiences.of_entry(entry)))

    def sees(self, item: Item) -> bool:
        return self.viewer.is_gm or self.viewer.is_among(self.audiences.of_item(item))

    def events(self, item: Item) -> Iterator[Event]:
        """Those of an item in force that the viewer may know of."""
        for event in item.parsed_events():
            if self.viewer.is_gm or self.viewer.is_among(self.audiences.of_event(item, event)):
                yield event

    def refusal(self, refusal: Refusal, command: Command) -> Refusal:
        if self.viewer.is_gm or isinstance(refusal, Malformed):
            return refusal
        if refusal.code in ("call_not_open", "server_dice_only"):
            return refusal
        is_hidden_call = self._answers_a_hidden_call(command)
        withheld, command = self.withholds(command), self._in_effect(command)
        guesses = self.presentation.secrets.guesses_at_a_secret(self.head, command)
        if guesses or self._answers_a_secret(command) or refusal.code == "conflicts":
            return Refusal("refused")
        if refusal.code in _TELL_NOTHING and not is_hidden_call:
            return refusal
        # Getting as far as the dice would tell that a helper or a patient passed the checks before them.
        bystanders = set(mentions(command)) - {part.character for part in command.parts()}
        about = {refusal.facts.get("character") or "", *(bystanders if refusal.code in _ABOUT_THE_DICE else ())}
        about_secrets = withheld and refusal.code not in _ABOUT_THE_DICE
        return Refusal("refused") if about_secrets or any(map(self.is_non_player, about)) else refusal

    def withholds(self, command: Command) -> bool:
        """Whether previews of this command could be used to feel out something hidden."""
        if self.viewer.is_gm:
            return False
        if self._answers_a_hidden_call(command):
            return True
        command = self._in_effect(command)
        return self.presentation.secrets.hides_command(self.head, command) or self._answers_a_secret(command)

    def may_turn_on_secrets(self, command: Command) -> bool:
        in_effect = self._in_effect(command)
        strangers = in_effect.answers_latest_test or any(map(self.is_non_player, mentions(in_effect)))
        return not self.viewer.is_gm and (strangers or self.withholds(command))

    def hides_call(self, call: OpenCall) -> bool:
        item = None if self.viewer.is_gm else self.history.item(entry_at(self.stream, call.entry))
        return item is not None and not self.sees(item)

    def _summary(self, entry: Entry) -> str:
        """A long list of entries has the same events again and again, and each is worded once."""
        events = as_given(self.history.system, entry).events
        told = (self._sentences.get(orjson.dumps(each), partial(self._sentence, each)) for each in events)
        return summary(self.presentation, self.translator, entry, list(filter(None, told)))

    def _sentence(self, event: Json) -> str:
        return sentence(self.presentation, self.translator, *self.history.system.read_events([event]))

    def _answers_a_hidden_call(self, command: Command) -> bool:
        call = self.head.open_call(command.call) if isinstance(command, Answer) else None
        return call is not None and self.hides_call(call)

    def _in_effect(self, command: Command) -> Command:
        return command_behind(self.presentation.rules, self.head, command)

    def _answers_a_secret(self, command: Command) -> bool:
        since = back_to_the_test(self.history, vars(command).get("character")) if command.answers_latest_test else []
        return any(self.hides(each.entry) for each in since)


def _without(scene: Json, is_unknown: Callable[[str], bool]) -> Json:
    """A scene with no trace of these characters. Only ids are looked at, since an aspect may be spelled like one."""
    kept = dict(scene)
    for field, value in scene.items():
        if field in ("combat", "challenge") and value:
            kept[field] = _without(value, is_unknown)
        elif field in ("order", "participants"):
            kept[field] = [each for each in value if not is_unknown(each)]
        elif field in ("sides", "discovered"):
            kept[field] = {id: each for id, each in value.items() if not is_unknown(id)}
        elif field in ("due", "traps"):
            kept[field] = [each for each in value if not (each["character"] and is_unknown(each["character"]))]
        elif field == "turn" and value and is_unknown(value):
            kept[field] = None
    return kept
