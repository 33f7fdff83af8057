"""The result of reading a file: its commands, skipped records and remarks."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from hashlib import sha256
from typing import Any, NamedTuple

import orjson

from api.adapters.imports.limits import MOST_NAMES, MOST_RECORDS
from api.adapters.imports.options import Format, ImportOptions
from api.adapters.imports.values import as_heard, tidy
from api.application.refusals import TooLarge
from ledger.chain.entry import origin_key
from ledger.domain import limits
from ledger.domain.dice import Sides
from ledger.domain.json_values import Json
from ledger.domain.shared.imports import can_show, throws_in
from ledger.store.spool import Spool

ROWS_IN_A_SHEET = 10**8  # A workbook's lines are its rows, numbered on from sheet to sheet in such steps.

_LENGTHS = {
    "label": limits.NAME_LENGTH,
    "total": limits.NAME_LENGTH,
    "expression": limits.REMARK_LENGTH,
    "comment": limits.REMARK_LENGTH,
    "text": limits.TEXT_LENGTH,
}


class Die(NamedTuple):
    """One thrown die. Its sides are None if the file does not tell them."""

    sides: Sides | None
    face: int


class FoundRoll(NamedTuple):
    """A roll as the file gives it."""

    expression: str = ""
    total: int | str | None = None
    dice: Sequence[Die] = ()


class Found(NamedTuple):
    """A command, and the line that its record starts on."""

    line: int
    command: Json  # with no character yet; `origin.name` says whose it is
    former_keys: Sequence[str]


class OriginKeys(Collection[str]):
    """Records' keys as the read model of origins has them. Each is made on demand, since a file has very many."""

    def __init__(self, file_format: str, *keys: Collection[str]) -> None:
        self._prefix, self._keys = origin_key({"format": file_format, "key": ""}), keys

    def __iter__(self) -> Iterator[str]:
        return (self._prefix + key for keys in self._keys for key in keys)

    def __len__(self) -> int:
        return sum(map(len, self._keys))

    def __contains__(self, origin: Any) -> bool:
        return origin.startswith(self._prefix) and any(origin.removeprefix(self._prefix) in each for each in self._keys)


class Reading:
    """What has been read from one file. The commands wait on disk."""

    def __init__(self, options: ImportOptions, spool: Spool) -> None:
        self.options = options
        self.format: Format = options.format or "rolls-csv"
        self.encoding = ""
        self.sheets: list[str] = []  # of a workbook
        self.columns: dict[str, str] = {}
        self.skips = defaultdict[str, list[int]](list)
        self.remarks = defaultdict[str, list[int]](list)
        self.named_openly: dict[str, bool] = {}  # whether any record that the source left open has this name
        self.speakers: set[str] = set()  # the names on anything but a status message
        self._spool, self._records = spool, 0
        self._repeats, self._former_keys = Counter[str](), Counter[str]()

    @property
    def all_secret(self) -> bool:
        return self.format == "foundry-text" if self.options.secret is None else self.options.secret

    def place(self, line: int) -> tuple[str | None, int]:
        """A line's sheet, if the file is a workbook, and its number there."""
        sheet, row = divmod(line, ROWS_IN_A_SHEET)
        return (self.sheets[sheet], row) if self.sheets else (None, line)

    def skip(self, code: str, line: int) -> None:
        self._count_a_record()
        self.skips[code].append(line)

    def remark(self, code: str, line: int | None = None) -> None:
        lines = self.remarks[code]
        if line and line not in lines[-1:]:
            lines.append(line)

    def add(
        self,
        line: int,
        key: str,
        name: str,
        command: Json,
        details: Json,
        time: int = 0,
        *,
        former_keys: Sequence[str] = (),
        is_status: bool = False,
    ) -> None:
        """Adds a command without its empty fields. A key that is taken gets a count: equal rows are two rolls."""
        self._count_a_record()
        first_key = key
        while key in self._spool:
            self._repeats[first_key] += 1
            key = f"{first_key}#{self._repeats[first_key] + 1}"
        name = self.cut(name, limits.NAME_LENGTH, line)
        self._note_name(name, is_open=not command.get("secret"), is_status=is_status)
        self._former_keys.update(former_keys)
        command = _filled(command | {"secret": command.get("secret") or self.all_secret or None})
        for field, length in _LENGTHS.items():
            if isinstance(command.get(field), str):
                command[field] = self.cut(command[field], length, line)
        command["origin"] = _filled({"format": self.format, "key": key, "name": name, **details})
        self._spool.add(key, time, orjson.dumps([line, command, former_keys]))

    def take_back(self, key: str, code: str) -> None:
        """Skips what was added under this key after all."""
        for each in (key, *(f"{key}#{count + 2}" for count in range(self._repeats.pop(key, 0)))):
            if record := self._spool.pop(each):
                self.skips[code].append(_found(record).line)

    def roll(self, line: int, found: FoundRoll) -> Json:
        """The command for a roll. It has `sides` only where the expression does not tell them."""
        command: Json = {"type": "import_roll", "expression": found.expression, "total": found.total}
        faces = [die.face for die in found.dice]
        if len(faces) > limits.DICE_IN_A_ROLL or any(abs(face) > limits.NUMBER for face in faces):
            self.remark("too_many_dice", line)
            return command
        sides = [die.sides if die.sides and can_show(die.sides, die.face) else None for die in found.dice]
        told = [throw.sides for throw in throws_in(found.expression, faces) for _ in range(throw.number)]
        if told and all(each in (None, same) for each, same in zip(sides, told, strict=True)):
            return command | {"dice": faces}
        if None in sides:
            self.remark("die_unknown", line)
        return command | {"dice": faces, "sides": sides}

    def cut(self, text: str, length: int, line: int) -> str:
        if len(text) <= length:
            return text
        self.remark("cut_short", line)
        return text[: length - 1] + "…"

    def has(self, key: str) -> bool:
        return key in self._spool

    def keys(self) -> "OriginKeys":
        """Every key that one of its records has, or may once have had."""
        former = set(self._former_keys)
        for key, count in self._former_keys.items():
            former.update(f"{key}#{each + 2}" for each in range(count + self._repeats[key]))
        return OriginKeys(self.format, self._spool, {key for key in former if key not in self._spool})

    def in_order(self) -> Iterator[Found]:
        return map(_found, self._spool.contents())

    def _note_name(self, name: str, is_open: bool, is_status: bool) -> None:
        heard = as_heard(name)
        if not is_status:
            self.speakers.add(heard)
        self.named_openly[heard] = is_open or self.named_openly.get(heard, False)
        if len(self.named_openly) > MOST_NAMES:
            raise TooLarge("too_many_names", limit=MOST_NAMES)

    def _count_a_record(self) -> None:
        self._records += 1
        if self._records > MOST_RECORDS:
            raise TooLarge("too_many_records", limit=MOST_RECORDS)


def hashed(*tidied: object) -> str:
    """The key of a record that has no id of its own. Keys are stored, so what goes in must never change."""
    return sha256(orjson.dumps(tidied)).hexdigest()[:24]


def own_key(given: object) -> str:
    """The source's own id, or nothing if it has none."""
    key = tidy(str(given)) if isinstance(given, str | int) else ""
    return key if len(key) <= limits.ID_LENGTH else hashed(key)


def _found(record: bytes) -> Found:
    return Found(*orjson.loads(record))


def _filled(fields: Json) -> Json:
    return {field: value for field, value in fields.items() if value not in (None, "", [], {})}
