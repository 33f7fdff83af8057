"""The dice statistics as they are served: the same figures for everything, for each source and for each character."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Annotated

import orjson
from pydantic import Field

from ledger.domain.dice import Sides, faces_of
from ledger.domain.messages import Model, unless_absent
from projections.read_models.dice import FIGURES, NOBODY, NON_PLAYERS, Count, Dice, range_width
from projections.reader import Reader
from projections.views.base import View
from projections.views.rolls import SOURCES, RollSource
from projections.views.statistics.measures import Fairness, Luck, fairness, luck, mean_of, total_of

_MOST_FACES_LISTED = 100


class DieFigures(Model):
    sides: Sides
    count: int
    faces: dict[str, int] = Field(
        description="How often each came up. Above 100 sides, only those that did, until 100 are thrown."
    )
    ranges: Annotated[dict[str, int] | None, Field(description="Above 100 sides: the same for ranges of faces.")] = (
        unless_absent()
    )
    mean: float
    expected_mean: float
    fairness: Fairness


class Criticals(Model):
    success: int
    failure: int


class Figures(Model):
    rolls: int = Field(description="Tests, free rolls and imported rolls, also those whose faces are unknown.")
    criticals: Criticals
    luck: Luck
    dice: list[DieFigures]


class SourceFigures(Figures):
    source: RollSource


class CharacterFigures(Figures):
    character: str
    name: str


class DiceStatistics(Figures, View):
    sources: list[SourceFigures]
    characters: list[CharacterFigures] = Field(description="The player characters who have rolled.")
    non_players: Figures = Field(description="All other characters together.")
    unattributed: Figures = Field(description="Rolls that name no character.")


class _Counts:
    def __init__(self) -> None:
        self.criticals, self.sums = Counter[str](), Counter[Sides]()
        self.dice, self.single_faces = (defaultdict[Sides, Counter[int]](Counter) for _ in range(2))

    def add(self, count: Count) -> None:
        if count.figure == "rolls":
            self.criticals[count.value] += count.amount
            return
        sides: Sides = "F" if count.sides == "F" else int(count.sides)
        if count.figure == "sum":
            self.sums[sides] += count.amount
        elif len(faces_of(sides)) > 1:  # A one-sided die is a constant, and a forged export's may have no sides.
            (self.dice if count.figure == "faces" else self.single_faces)[sides][int(count.value)] += count.amount

    def figures(self) -> Figures:
        dice = {sides: self.dice[sides] for sides in sorted(self.dice, key=lambda sides: 0 if sides == "F" else sides)}
        return Figures(
            rolls=self.criticals.total(),
            criticals=Criticals(success=self.criticals["success"], failure=self.criticals["failure"]),
            luck=luck(dice, self.sums),
            dice=[self._die_figures(sides, counts) for sides, counts in dice.items()],
        )

    def _die_figures(self, sides: Sides, counts: Counter[int]) -> DieFigures:
        possible, width = faces_of(sides), 1 if sides == "F" else range_width(sides)
        faces = {face: counts[face] for face in possible} if width == 1 else self.single_faces[sides]
        ranges = {f"{first}-{min(first + width, possible.stop) - 1}": counts[first] for first in possible[::width]}
        return DieFigures(
            sides=sides,
            count=counts.total(),
            faces={str(face): faces[face] for face in sorted(faces)},
            ranges=ranges if width > 1 else None,
            mean=round(self.sums.get(sides, total_of(counts)) / counts.total(), 3),
            expected_mean=mean_of(sides),
            fairness=fairness(sides, counts, width),
        )


def report(reader: Reader, character: str | None, source: RollSource | None) -> DiceStatistics:
    """With a character or a source, every figure is about those rolls alone."""
    everything, by_source, by_whom = _Counts(), defaultdict[str, _Counts](_Counts), defaultdict[str, _Counts](_Counts)
    head, counts = reader.head, reader.totals(Dice, FIGURES)
    for count in (*counts, *_single_faces(reader, counts)):
        if character in (None, count.roller) and source in (None, count.source):
            for group in (everything, by_source[count.source], by_whom[count.roller]):
                group.add(count)
    rollers = sorted(filter(None, map(head.roster.find, by_whom)), key=lambda each: each.ordinal)
    return DiceStatistics(
        entry=head.number,
        **vars(everything.figures()),
        sources=[
            SourceFigures(source=each, **vars(by_source[each].figures())) for each in SOURCES if each in by_source
        ],
        characters=[
            CharacterFigures(character=each.id, name=each.name, **vars(by_whom[each.id].figures())) for each in rollers
        ],
        non_players=by_whom[NON_PLAYERS].figures(),
        unattributed=by_whom[NOBODY].figures(),
    )


def _single_faces(reader: Reader, counts: list[Count]) -> Iterator[Count]:
    """Of the large dice that have been thrown so seldom that each face can be listed."""
    large, thrown = {each.sides for each in counts if each.figure == "sum"}, Counter[str]()
    for count in counts:
        thrown[count.sides] += count.amount * (count.figure == "faces")
    for _, _, throw in reader.rows(Dice, [sides for sides in large if thrown[sides] <= _MOST_FACES_LISTED]):
        for face in orjson.loads(throw.faces):
            yield Count("single", throw.roller, throw.source, throw.sides, str(face), 1)
