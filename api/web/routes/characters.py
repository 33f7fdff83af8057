"""Sheets, the reasons for their numbers, the chances of a test, and new characters."""

from fractions import Fraction
from typing import Annotated

from fastapi import Body, Query, Response

from api.http.answers import answer
from api.http.door import AsAnyone
from api.http.routes.views import At
from api.service import views
from api.service.commands import preview
from api.service.deciding import Order
from api.service.odds import odds
from api.service.refusals import NotFound
from api.service.visits import Visit
from api.web.command_forms import controls_for, leaves
from api.web.door import page_router
from api.web.page import AnyonesPage
from ledger.core import limits
from ledger.core.canonical import Json
from ledger.core.refusals import Malformed, Refusal
from projections.odds import OddsQuery

router = page_router()

_REASONS = 8
_AWARDS, _AWARDED = 12, "caerbannog.progress_awarded"
_DIFFICULTIES = range(-3, 10)


@router.get("/characters/{character_id}")
def character_sheet(page: AnyonesPage, character_id: str, at: At = None) -> Response:
    sheet = views.sheet(page.visit, character_id, at or str(page.head))
    past = sheet["entry"] if at else None
    return page.render(
        "sheet.html",
        sheet=sheet,
        values=leaves(sheet),
        at=past,
        acts=page.acts_for(character_id) and not past,
        party=page.view("party", past),
        scene=page.view("scene", past),
        feed=[] if past else page.latest(5),
    )


@router.get("/characters/{character_id}/why")
def reasons(
    page: AnyonesPage, character_id: str, field: Annotated[str, Query(max_length=limits.REMARK_LENGTH)], at: At = None
) -> Response:
    changes = views.history(page.visit, character_id, field, at, latest=_REASONS + 1)["changes"]
    earlier = changes.pop(0)["entry"] if len(changes) > _REASONS else None
    return page.render("why.html", character=character_id, field=field, changes=changes[::-1], earlier=earlier, at=at)


@router.get("/progress")
def progress(page: AnyonesPage) -> Response:
    """Why a Rest would give what it would."""
    party = page.view("party")
    if not party or "progress" not in party:
        raise NotFound("no_such_view", view="progress", system=page.visit.presentation.name)
    return page.render("caerbannog/progress.html", party=party, awards=page.latest(_AWARDS, type=_AWARDED))


@router.get("/new-character")
def new_character(page: AnyonesPage) -> Response:
    page.require_writer()
    controls = controls_for(page, page.command_type("create_character"), {})
    return page.render("new_character.html", named={each.name: each for each in controls})


@router.post("/chances")
def chances(visit: AsAnyone, sent: Annotated[Json, Body()]) -> Response:
    """For a test as its dialog stands: the chance at each difficulty, and the dice to throw."""
    test = vars(visit.presentation.rules.read_command(sent))
    if not (test.get("character") and (skill := test.get("skill") or test.get("attribute"))):
        raise Malformed("bad_request")
    query = OddsQuery(
        skill=skill,
        difficulty=0,
        advantages=min(limits.NUMBER, _total(test, "advantages", "bonus_dice", "invoke", "helper")),
        disadvantages=_total(test, "disadvantages", "penalty_dice"),
        **{field: test[field] for field in ("bonus", "momentum", "perk") if field in test},
    )
    results = {int(result): Fraction(each) for result, each in odds(visit, test["character"], query)["results"].items()}
    asked = {str(each): each for each in _DIFFICULTIES} | {"chosen": test.get("difficulty")}
    percents = {name: _percent(results, difficulty) for name, difficulty in asked.items() if difficulty is not None}
    return answer({"chances": percents, "dice": _dice_for(visit, sent)})


def _total(test: Json, *fields: str) -> int:
    """A helper counts as one, and so does each aspect."""
    given = (test.get(field) or 0 for field in fields)
    return sum(each if isinstance(each, int) else len(each) if isinstance(each, list) else 1 for each in given)


def _percent(results: dict[int, Fraction], difficulty: int) -> str:
    """Only what is certain, or impossible, is shown as such."""
    chance = sum(each for result, each in results.items() if result >= difficulty)
    rounded = round(100 * chance)
    return "<1%" if rounded == 0 < chance else ">99%" if rounded == 100 and chance < 1 else f"{rounded}%"


def _dice_for(visit: Visit, sent: Json) -> Json | None:
    """The rules are offered no dice, and their refusal says which they want."""
    try:
        preview(visit, Order([sent | {"dice": []}]))
    except Refusal as refusal:
        if refusal.code == "wrong_number_of_dice":
            return {"sides": refusal.facts["sides"], "count": refusal.facts["count"]}
    return None
