"""Charts of the party over the campaign, or over one game session. They are drawn from the series."""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from fastapi import Response

from api.application import asking, sessions
from api.application.asking import SeriesOptions
from api.web.auth import page_router
from api.web.charts import LineChart, Reading, Series, line_chart
from api.web.page import AnyonesPage, Page
from api.web.routes.chronicle import Bound, Words
from ledger.domain.json_values import Json
from ledger.domain.paths import leaves
from projections.read_models.series import PARTY
from projections.views.series import Course

router = page_router()

_POINTS = 128  # about one for each width of a line. Thinning keeps the lowest and the highest
_FEWEST_POINTS = 48  # of a line that is drawn from samples, which a long campaign needs in order to be quick
_MOST_LINES = 6
_MEMBERS_ON_A_PAGE = 6
# A chart's title, which is a field's label, and the paths of the sheet that it draws.
_CHARTS = {
    "health": "health.*.current",
    "counters": "counters.*.current",
    "fate_points": "fate_points",
    "attributes": "attributes.*",
    "xp": "xp",
    "progress": "progress",
    "money": "money",
    "social_caps": "social.*.max",
}


class _Wanted(NamedTuple):
    subject: str
    title: str
    path: str


@router.get("/charts")
def charts(page: AnyonesPage, session: Bound = None, character: Words = "") -> Response:
    everyone = [each for each in page.sheets if each["kind"] == "player" or page.is_gm]
    party = [each for each in everyone if each["kind"] == "player"]
    members = [each for each in everyone if each["id"] == character] or party[:_MEMBERS_ON_A_PAGE]
    wanted = [each for sheet in members for each in _wanted(page, sheet)]
    if members and not character and "progress" in (page.view("party") or {}):
        wanted.append(_Wanted(PARTY, page.labels.path("progress"), "progress.total"))
    if session:
        sessions.one(page.context, session)  # refuses one that has not been played
    shown = range(session or 1, (session or page.context.head.position.sessions) + 1)
    fields = [(each.subject, each.path) for each in wanted]
    courses = asking.several_series(page.context, fields, SeriesOptions(limit=_POINTS, session=session), _FEWEST_POINTS)
    lines: dict[tuple[str, str], list[Series]] = {}
    for each, course in zip(wanted, courses, strict=True):
        label = page.labels.path(each.path.removesuffix(".max"))
        lines.setdefault(each[:2], []).append(Series(label, list(_readings(course))))
    drawn: dict[str, dict[str, LineChart]] = {}
    for (subject, title), series in lines.items():
        if (chart := line_chart(series, shown)).lines:
            drawn.setdefault(subject, {})[title] = chart
    return page.render("charts.html", session=session, character=character, everyone=everyone, subjects=drawn)


def _wanted(page: Page, sheet: Json) -> Iterator[_Wanted]:
    paths = [path for path, value in leaves(sheet).items() if value is not None]
    for title, pattern in _CHARTS.items():
        for index, path in enumerate(each for each in paths if fnmatchcase(each, pattern)):
            number = f" {index // _MOST_LINES + 1}" if index >= _MOST_LINES else ""
            yield _Wanted(sheet["id"], page.labels.field(title) + number, path)


def _readings(course: Course) -> Iterator[Reading]:
    if course.before is not None:
        yield Reading(0, 0, None, float(course.before))
    yield from (
        Reading(each.row.sessions_begun, each.place, each.entry, None if value is None else float(value))
        for each, value in course.steps
    )
