"""A campaign in memory, for tests that read given, when, then."""

from datetime import UTC, datetime
from random import Random
from uuid import uuid4

import pytest

from ledger.core.draft import Draft
from ledger.core.entry import Actor
from ledger.core.export import Head, export_lines
from ledger.core.folding import state_at
from ledger.core.paths import split_path, value_at
from ledger.core.record import EmptyRecord
from ledger.core.refusals import Refusal, SoftRefusal
from ledger.core.standing import Standing
from projections.narration import explanation, summary
from projections.systems import SYSTEMS
from projections.visibility import Gate, Viewer
from projections.words import LANGUAGES

GM = Actor("gm", "gm")
PLAYER = Actor("ola", "player")


def command(type, /, **fields):
    """The type may leave out its system's prefix."""
    return {"type": type, **fields}


class Table:
    """Every entry and refusal that passes through is also told in both languages, so a broken phrase fails a test."""

    def __init__(self, system="caerbannog", seed=0, **settings):
        self.presentation = SYSTEMS[system]
        self.rules = self.presentation.rules
        empty = EmptyRecord(self.rules)
        self.draft = Draft(empty, empty.checkpoint(0), lambda: datetime(2026, 3, 14, tzinfo=UTC), Random(seed))
        self.draft.found(GM, str(uuid4()), {"name": "Test", "system": system, "settings": settings})

    @property
    def state(self):
        return self.draft.state

    @property
    def entries(self):
        return self.draft.pending

    def in_full(self, sent):
        prefixed = f"{self.rules.id}.{sent['type']}"
        sent = {**sent, "type": prefixed if prefixed in self.rules.commands else sent["type"]}
        return {**sent, "command": self.in_full(sent["command"])} if sent["type"] == "amend" else sent

    def send(self, sent, by=GM):
        try:
            entry = self.draft.give(by, self.in_full(sent))
        except Refusal as refusal:
            for language in LANGUAGES:
                explanation(self.gate(language=language).speaker, refusal)
            raise
        assert all(summary(self.presentation, self.gate(language=each).speaker, entry) for each in LANGUAGES)
        return entry

    def given(self, *commands):
        for each in commands:
            self.send(each)
        return self

    def when(self, type, /, **fields):
        return self.send(command(type, **fields))

    def refuses(self, code, type, /, **fields):
        """Checks that the command is refused with this code and changes nothing. Returns the refusal."""
        before = self.state
        with pytest.raises(Refusal) as refused:
            self.when(type, **fields)
        assert refused.value.code == code
        assert self.state is before
        return refused.value

    def objects(self, code, type, /, **fields):
        """Checks that a soft rule refuses the command and that an override passes it. Returns that entry."""
        assert isinstance(self.refuses(code, type, **fields), SoftRefusal)
        return self.when(type, **fields, override="The game master says so")

    def export(self, until=None):
        entries = self.entries[:until]
        head = Head(number=entries[-1].number, hash=entries[-1].hash)
        return b"".join(export_lines(self.state.id, head, (entry.stored for entry in entries)))

    def gate(self, actor=GM, language="en"):
        def standing():
            return Standing(self.draft.references(0, self.state.number))

        return Gate(self.presentation, Viewer(actor), language, self.draft, self.state, standing)

    def sheet(self, character, field=None, *, at=None, actor=GM):
        state = self.state if at is None else state_at(self.draft, at)
        sheet = self.gate(actor).sheet(state, state.character(character))
        return sheet if field is None else value_at(sheet, split_path(field))

    def view(self, name, field=None, *, actor=GM):
        view = self.gate(actor).view(name, self.state)
        return view if field is None else value_at(view, split_path(field))

    def summary(self, entry, language="en"):
        return self.gate(language=language).summary(entry)


def events(entry, type):
    """The entry's events of one type, which may leave out its system's prefix."""
    return [event for event in entry.events if type in (event["type"], event["type"].partition(".")[2])]


def the(entry, type):
    [event] = events(entry, type)
    return event


def kinds(entry):
    """The types of the entry's events, in order and without prefixes."""
    return [event["type"].rpartition(".")[2] for event in entry.events]
