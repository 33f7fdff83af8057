"""Authentication for the pages: a cookie in place of a bearer token, and changes only from the site's own scripts."""

import orjson
from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError

from api.application.refusals import Forbidden
from api.http.auth import GuardedRoute, link_credentials
from api.http.bodies import Handler, JsonRoute
from api.web import cookies
from api.web.rendering import render
from ledger.domain.refusals import Refusal
from ledger.store.errors import RecordDamaged, Unavailable
from projections.i18n.translator import LANGUAGES

CAMPAIGN = "/c/{campaign_id}"
# Another site cannot send this without asking first, and nothing here answers that it may.
OWN_SCRIPT = "X-Ledger-Page"


class PublicRoute(JsonRoute):
    """A page that needs no cookie."""

    def get_route_handler(self) -> Handler:
        return _as_page(super().get_route_handler())


class PageRoute(GuardedRoute):
    """A page that needs a cookie. Opening it renews the campaign's."""

    caches_views = False  # its answers set cookies
    checks_filters = False  # a form's address fills in its fields

    def get_route_handler(self) -> Handler:
        handle = super().get_route_handler()

        async def handler(request: Request) -> Response:
            response, campaign_id = await handle(request), request.path_params.get("campaign_id")
            if campaign_id and request.state.caller.token and OWN_SCRIPT not in request.headers:
                name = cookies.token_cookie(campaign_id)
                cookies.set_cookie(request, response, name, request.cookies[name])
            return response

        return _as_page(handler)


class LinkRoute(GuardedRoute):
    """A page that needs a link token, and ignores cookies: it shows the same, whoever's browser opens it."""

    caches_views = False

    def get_route_handler(self) -> Handler:
        handle = super().get_route_handler()

        async def handler(request: Request) -> Response:
            request.state.credentials = link_credentials
            # A streaming program's browser has no language of its own to set.
            if (language := request.query_params.get("language")) in LANGUAGES:
                request.state.language = language
            return await handle(request)

        return _as_page(handler)


def page_router(prefix: str = CAMPAIGN) -> APIRouter:
    return APIRouter(prefix=prefix, route_class=PageRoute, include_in_schema=False)


def from_a_browser(request: Request) -> None:
    """Has the caller and the language read from cookies, and refuses a change that another site asks for."""
    request.state.credentials, request.state.from_a_browser = cookies.credentials_in, True
    if (language := request.cookies.get(cookies.LANGUAGE)) in LANGUAGES:
        request.state.language = language
    from_here = request.headers.get("sec-fetch-site", "same-origin") == "same-origin"
    if request.method != "GET" and not (from_here and OWN_SCRIPT in request.headers):
        raise Forbidden("cross_site")


def _as_page(handle: Handler) -> Handler:
    """A page that is refused explains itself as a page. A script gets the API's problem details."""

    async def handled(request: Request) -> Response:
        try:
            from_a_browser(request)
            return await handle(request)
        except (Refusal, RequestValidationError, Unavailable, RecordDamaged) as error:
            if request.method != "GET":
                raise
            return await run_in_threadpool(_error_page, request, error)

    return handled


def _error_page(request: Request, error: Exception) -> Response:
    handlers = request.app.exception_handlers
    explain = next(handlers[kind] for kind in type(error).__mro__ if kind in handlers)
    problem = orjson.loads(explain(request, error).body)
    return render(request, "error.html", problem["status"], problem=problem)
