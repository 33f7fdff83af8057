"""Someone at the table, in a browser of their own."""

import os
import re
from contextlib import contextmanager

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.web.visitor import OWN_SCRIPT

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
LAPTOP = {"viewport": {"width": 1366, "height": 800}}
PATIENCE = int(
    os.environ.get("PATIENCE", 60_000)
)  # milliseconds; nothing waits this long unless it fails, or the machine is very busy
# Every test runs without what the oldest supported browser lacks.
AS_SAFARI_15 = "delete AbortSignal.timeout; delete HTMLFormElement.prototype.requestSubmit;"

expect.set_options(timeout=PATIENCE)


class Seat:
    def __init__(self, browser, server, device, **options):
        self.context = browser.new_context(base_url=server.url, **{"locale": "en-GB", **device, **options})
        self.context.set_default_timeout(PATIENCE)
        self.context.add_init_script(AS_SAFARI_15)
        self.page, self.taps, self._touches = self.context.new_page(), 0, device is PHONE
        self._errors, self._expected, self._addresses, self._origin = [], [], [], server.url
        self.page.on("console", lambda line: line.type == "error" and self._errors.append(line.text))
        self.page.on("pageerror", lambda error: self._errors.append(str(error)))
        self.page.on("request", lambda request: self._addresses.append(request.url))
        self.page.on("dialog", lambda question: question.accept())

    def follow(self, link):
        self.page.goto(link)
        self.page.wait_for_url(re.compile(r"/c/"))
        return self

    def sign_in(self, token):
        """Ends where an invitation's link would, without loading the page that it first opens."""
        joined = self.context.request.post("/join", data={"token": token}, headers=OWN_SCRIPT, fail_on_status_code=True)
        self.page.goto(joined.json()["next"])
        return self

    @property
    def dialog(self):
        return self.page.locator("dialog[open]")

    def tap(self, name, role="button", within=None):
        """By the name that a screen reader gives it, in the open dialog if there is one."""
        within = within or (self.dialog if self.dialog.count() else self.page)
        target = within.get_by_role(role, name=name, exact=isinstance(name, str)).first
        if self._touches:
            target.tap()
        else:
            target.click()
        self.taps += 1

    def open(self, name, role="button", within=None):
        self.tap(name, role, within or self.page)
        expect(self.dialog).to_have_count(1)

    def record(self, name, told=""):
        """Taps in a dialog, and waits until the command is recorded."""
        self.tap(name)
        self.is_told(told)

    def is_told(self, text):
        expect(self.dialog).to_have_count(0)
        expect(self.page.locator("#toast")).to_contain_text(text)
        self.page.locator("#toast [data-dismiss]").dispatch_event("click")
        expect(self.page.locator("body[data-refreshing]")).to_have_count(0)  # or the next tap may meet a moving page

    def sees(self, field, value, within=None):
        number = (within or self.page).get_by_role("link", name=re.compile(f"^{field}: ")).first
        expect(number).to_have_text(str(value))

    @contextmanager
    def in_taps(self, count):
        before = self.taps
        yield
        assert self.taps - before == count

    def expects(self, *failures):
        """Chromium logs every request that fails, also a refusal that the page goes on to handle."""
        self._expected += failures

    def check(self):
        violations = Axe().run(self.page).response["violations"]
        found = [(each["id"], each["nodes"][0]["html"], each["nodes"][0]["failureSummary"]) for each in violations]
        assert not found, (self.page.url, found)
        width = self.page.viewport_size["width"]
        assert self.page.evaluate("document.documentElement.scrollWidth") <= width, self.page.url
        assert self.overfull_buttons() == [], self.page.url

    def overfull_buttons(self):
        return self.page.locator("button:not(.unseen), .button").evaluate_all(
            "all => all.filter(each => each.scrollWidth > each.clientWidth).map(each => each.innerText)"
        )

    def leave(self):
        foreseen = [each for each in self._errors if each.startswith("Failed to load resource")]
        foreseen = [each for each in foreseen if any(failure in each for failure in self._expected)]
        unforeseen = [each for each in self._errors if each not in foreseen]
        assert not unforeseen, unforeseen
        assert [each for each in self._addresses if not each.startswith((self._origin, "data:"))] == []
