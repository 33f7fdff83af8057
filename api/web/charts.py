"""The geometry of charts. `templates/parts/charts.html` draws them as SVG."""

import math
from collections.abc import Sequence
from typing import NamedTuple

WIDTH, HEIGHT = 320, 150
LEFT, RIGHT, TOP, BOTTOM = 34, 310, 10, 126
_MOST_LABELS = 12


class Tick(NamedTuple):
    at: float
    label: str


class Series(NamedTuple):
    label: str
    values: Sequence[int | None]  # None where there is nothing to show


class Line(NamedTuple):
    label: str
    path: str
    first: int
    last: int
    lowest: int
    highest: int


class LineChart(NamedTuple):
    lines: list[Line]
    across: list[Tick]
    up: list[Tick]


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


def line_chart(points: Sequence[int], series: Sequence[Series]) -> LineChart:
    """Values hold until the next point, so the lines are steps. A series with no values is left out."""
    scale = _Scale([value for each in series for value in each.values if value is not None])
    span = max(1, points[-1] - points[0])
    places = [round(LEFT + (RIGHT - LEFT) * (point - points[0]) / span, 1) for point in points]
    lines = []
    for label, values in series:
        if known := [value for value in values if value is not None]:
            path, held = "", None
            for place, value in zip(places, values, strict=True):
                if value != held:
                    path += f"H{place}" if held is not None else ""
                    path += "" if value is None else f"M{place} {scale(value)}" if held is None else f"V{scale(value)}"
                held = value
            path += f"H{RIGHT}" if held is not None else ""
            lines.append(Line(label, path, known[0], known[-1], min(known), max(known)))
    marked = sorted({0, len(points) // 2, len(points) - 1})
    return LineChart(lines, [Tick(places[index], f"#{points[index]}") for index in marked], scale.ticks())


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
    return BarChart(columns, [Tick(each.left + each.width / 2, each.bar.label) for each in labelled], scale.ticks())
