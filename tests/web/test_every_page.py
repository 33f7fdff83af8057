"""Each kind of page, in a real browser: accessible, within the screen, and with a quiet console."""

import re
from itertools import cycle

import pytest

from tests.web.campaigns import played
from tests.web.seats import LAPTOP, PHONE

# An evening's own test checks the rest.
PAGES = {
    "caerbannog": (
        *("characters/hero", "characters/foe", "new-character", "commands", "commands/caerbannog.attack", "progress"),
        *("chronicle", "entries/10", "entries/10/correct", "sessions/1/recap", "charts", "dice", "import", "campaign"),
    ),
    "planefate": ("", "characters/hero", "new-character"),
    "freeform": ("", "characters/hero", "new-character"),
}


@pytest.mark.parametrize("system", PAGES)
def test_pages_pass_axe(server, sit, system):
    gm = played(server, system)
    seats = cycle((sit(PHONE, gm, locale="pl-PL", color_scheme="dark"), sit(LAPTOP, gm)))
    for address, seat in zip(PAGES[system], seats, strict=False):
        assert seat.page.goto(f"/c/{gm.id}/{address}".rstrip("/")).ok
        seat.check()


@pytest.mark.parametrize("system", PAGES)
def test_polish_words_fit_their_buttons_at_every_width(server, sit, system):
    gm = played(server, system)
    seat = sit(LAPTOP, gm, locale="pl-PL")
    for address in ("", "/characters/hero"):
        seat.page.goto(f"/c/{gm.id}{address}")
        for width in (320, 480, 768, 1024, 1280, 1920):
            seat.page.set_viewport_size({"width": width, "height": 800})
            assert seat.overfull_buttons() == [], (address, width)


def test_a_sheet_prints_on_one_page(server, sit):
    gm = played(server, "caerbannog")
    gm.batch([{"type": "gain_item", "character": "hero", "item": "ladder", "id": f"ladder-{n}"} for n in range(12)])
    page = sit(LAPTOP, gm, locale="pl-PL").page
    page.goto(f"/c/{gm.id}/characters/hero")
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper))) == 1


def test_the_api_reference_works_under_its_content_security_policy_and_loads_nothing_from_another_host(sit):
    page = sit(LAPTOP).page
    assert "default-src 'none'" in page.goto("/docs").headers["content-security-policy"]
    assert page.get_by_role("heading", name="Campaign Ledger").first.text_content()
    page.get_by_text("/healthz").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    page.locator(".live-responses-table").get_by_text('"ok"').wait_for()
