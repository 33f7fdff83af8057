"""The geometry of charts. `templates/parts/charts.html` draws them as SVG."""

import math
from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

import orjson

WIDTH, HEIGHT = 320, 150
LEFT, RIGHT, TOP, BOTTOM = 34, 310, 10, 126
_MOST_LABELS = 12
_WIDTH_OF_A_LETTER = 6


class Tick(NamedTuple):
    at: float
    label: str


class Reading(NamedTuple):
    sessions_begun: int
    place: int
    entry: int | None  # None for the value that a period begins with
    value: float | None  # None where there is nothing to show


class Series(NamedTuple):
    label: str
    readings: Sequence[Reading]


class Line(NamedTuple):
    label: str
    path: str
    first: Reading
    last: Reading
    lowest: Reading
    highest: Reading


class LineChart(NamedTuple):
    lines: list[Line]
    across: list[Tick]
    up: list[Tick]
    points: str  # a JSON array of each one's two coordinates and its entry


class Bar(NamedTuple):
    label: str
    value: float
    expected: float | None = None


class Column(NamedTuple):
    bar: Bar
    left: float
    width: float
    top: float
    height: float
    expected_at: float | None


class BarChart(NamedTuple):
    columns: list[Column]
    across: list[Tick]
    up: list[Tick]


class _Scale:
    """From 0, or below it, to a round number, in at most four steps."""

    def __init__(self, values: Sequence[float]) -> None:
        lowest, highest = min([0, *values]), max([1, *values])
        rough = max(1, (highest - lowest) / 4)
        power = 10 ** math.floor(math.log10(rough))
        self._step: int = next(power * each for each in (1, 2, 5, 10) if power * each >= rough)
        self._low, self._high = math.floor(lowest / self._step), math.ceil(highest / self._step)

    def __call__(self, value: float) -> float:
        share: float = (value / self._step - self._low) / (self._high - self._low)
        return round(BOTTOM - (BOTTOM - TOP) * share, 1)

    def ticks(self) -> list[Tick]:
        values = (step * self._step for step in range(self._low, self._high + 1))
        return [Tick(self(each), f"{each // 1000}k" if self._step >= 1000 and each else str(each)) for each in values]


def line_chart(series: Sequence[Series], sessions: range) -> LineChart:
    """Values hold until the next reading, so the lines are steps. A series with no values is left out.

    Each game session gets an equal stretch, over which its readings are spread evenly, so that thousands of entries
    that changed nothing take no room.
    """
    values = {reading.value for each in series for reading in each.readings if reading.value is not None}
    scale, stretch = _Scale(list(values)), (RIGHT - LEFT) / max(1, len(sessions))
    up, across = {value: scale(value) for value in values}, dict[int, float]()
    stretches = {place: max(0, begun - sessions.start) for each in series for begun, place, _, _ in each.readings}
    for index, together in groupby(sorted(stretches), key=stretches.__getitem__):
        within = list(together)
        for rank, place in enumerate(within):
            across[place] = round(10 * (LEFT + stretch * (index + rank / len(within)))) / 10
    lines, points = [], list[tuple[float, float, int]]()
    for label, readings in series:
        if known := [each for each in readings if each.value is not None]:
            path, held = "", None
            for _, place, entry, value in readings:
                if value is None:
                    path += f"H{across[place]}" if held is not None else ""
                else:
                    x, y = across[place], up[value]
                    path += f"M{x} {y}" if held is None else f"H{x}V{y}"
                    if entry:
                        points.append((x, y, entry))
                held = value
            path += f"H{RIGHT}" if held is not None else ""
            by_value = attrgetter("value")
            lines.append(Line(label, path, known[0], known[-1], min(known, key=by_value), max(known, key=by_value)))
    labels = _MOST_LABELS if sessions.stop <= 100 else _MOST_LABELS // 2  # or three digits would run together
    marked = range(0, len(sessions), math.ceil(len(sessions) / labels) or 1)
    ticks = [Tick(LEFT + stretch * (index + 0.5), str(sessions[index])) for index in marked]
    return LineChart(lines, ticks, scale.ticks(), orjson.dumps(points).decode())


def bar_chart(bars: Sequence[Bar]) -> BarChart:
    scale = _Scale([value for bar in bars for value in (bar.value, bar.expected or 0)])
    slot = (RIGHT - LEFT) / max(1, len(bars))
    columns = [
        Column(
            bar,
            left=round(LEFT + slot * (index + 0.15), 1),
            width=round(slot * 0.7, 1),
            top=min(scale(bar.value), scale(0)),
            height=round(abs(scale(bar.value) - scale(0)), 1),
            expected_at=None if bar.expected is None else scale(bar.expected),
        )
        for index, bar in enumerate(bars)
    ]
    labelled = columns[:: math.ceil(len(columns) / _MOST_LABELS) or 1]
    room = max(3, (RIGHT - LEFT) // max(1, len(labelled)) // _WIDTH_OF_A_LETTER)
    across = [
        Tick(each.left + each.width / 2, each.bar.label[:room] if len(each.bar.label) > 6 else each.bar.label)
        for each in labelled
    ]
    return BarChart(columns, across, scale.ticks())
