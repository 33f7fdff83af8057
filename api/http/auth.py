"""The path of every request that needs a token: authentication, the rate limit, and only then the cache or the body."""

import re
from contextlib import nullcontext
from functools import partial
from typing import Annotated, Any, get_type_hints

from fastapi import APIRouter, Depends, Path, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.types import Receive, Scope, Send

from api.application.auth import Caller, Credentials, authenticate, authenticate_link
from api.application.context import RequestContext
from api.http.bodies import Handler, JsonRoute
from api.http.catching_up import once_caught_up
from api.http.direct import DirectRoute
from api.http.filters import Filters
from api.http.languages import language_of
from api.http.link_keys import link_key
from api.http.responses import View
from api.http.server import Server, server_of
from api.http.view_cache import ViewKey
from ledger.domain.refusals import Malformed, Refusal

CAMPAIGN = "/v1/campaigns/{campaign_id}"
_NUL_IN_A_QUERY = re.compile(rb"\0|%00")


class GuardedRoute(JsonRoute):
    """A route that needs a caller. If its endpoint is declared to return a `View` of a campaign, that is cached."""

    caches_views = checks_filters = True
    confirms_caller = False  # whether its endpoint does that, so that a cached token will do to let a request in

    def get_route_handler(self) -> Handler:
        handle = super().get_route_handler()
        is_view = self.caches_views and get_type_hints(self.endpoint).get("return") is View
        check_filters = Filters(self).refuse_others if self.checks_filters else lambda _: None

        async def write(request: Request) -> Response:
            server = server_of(request)
            try:
                await _authenticate(request, server, from_cache=self.confirms_caller)
                check_filters(request)
                return await handle(request)
            except (Refusal, RequestValidationError):
                # A revoked token is told that, and nothing else.
                if (context := getattr(request.state, "context", None)) and context.caller.to_confirm:
                    await server.readers.brief(context.confirm_caller)
                raise

        async def read(request: Request) -> Response:
            server, campaign_id = server_of(request), request.path_params.get("campaign_id")
            limit = server.read_limit(campaign_id) if campaign_id else nullcontext()
            async with limit:
                await _authenticate(request, server, is_view=is_view)
            check_filters(request)
            key = _view_key(request) if is_view and campaign_id else None
            if key and "no-cache" not in request.headers.get("cache-control", "") and (hit := server.views.get(key)):
                return hit

            async def attempt() -> Response:
                async with limit:
                    return await handle(request)

            response = await once_caught_up(attempt)
            if is_view and campaign_id and isinstance(response, View) and (key := key or _view_key(request)):
                server.views.put(key, response)
            return response

        return read if self.methods == {"GET"} else write


class GuardedDirectRoute(GuardedRoute, DirectRoute):
    """The same guard, around a direct call of the endpoint. It is for the routes that a table calls most."""

    def get_route_handler(self) -> Handler:
        self._handler = super().get_route_handler()
        return self._handler

    async def handle(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Runs the handler without the exit stacks that FastAPI puts around one: it has no dependencies to close."""
        if scope["method"] in (self.methods or ()):
            response = await self._handler(Request(scope, receive, send))
            await response(scope, receive, send)
        else:
            await super().handle(scope, receive, send)


class CommandRoute(GuardedDirectRoute):
    """A command's token is checked by the statement that stores its entry, so one round trip does for both."""

    confirms_caller = True


def guarded_router(prefix: str = "", route_class: type[GuardedRoute] = GuardedRoute, **options: Any) -> APIRouter:
    return APIRouter(
        prefix=prefix, route_class=route_class, generate_unique_id_function=lambda route: route.name, **options
    )


def context_of(request: Request) -> RequestContext:
    context: RequestContext = request.scope["state"]["context"]
    return context


async def _authenticate(request: Request, server: Server, *, is_view: bool = False, from_cache: bool = False) -> None:
    """Sets the request's caller and context, and a view's head if that is cached."""
    scope = request.scope
    state, campaign_id = scope.setdefault("state", {}), scope["path_params"].get("campaign_id")
    if "\0" in scope["path"] or _NUL_IN_A_QUERY.search(scope["query_string"]):
        raise Malformed("nul_in_address")
    credentials, language = state.get("credentials", _bearer_credentials)(request, server), language_of(request)

    def look_up() -> None:
        caller = state["caller"] = credentials.look_up()
        if campaign_id:
            # Only a read is sure to be safe to run again, so only a read gives up its thread to wait for a projection.
            context = state["context"] = RequestContext.to(
                campaign_id, server.service, caller, language, may_wait=scope["method"] != "GET"
            )
            if is_view:
                context.move_to(context.stream.cached_head(caller.last_entry))

    if from_cache and (context := RequestContext.from_caches(campaign_id, server.service, credentials, language)):
        state["caller"], state["context"] = context.caller, context
    else:
        await server.readers.brief(look_up)
    token = state["caller"].token
    server.rate_limit.count(token.id if token else "admin")


def _view_key(request: Request) -> ViewKey | None:
    context, scope = context_of(request), request.scope
    if not context.has_head:
        return None
    head_hash, viewer = context.head.position.hash, context.caller.viewer
    return ViewKey(head_hash, viewer, context.language, scope["path"], scope["query_string"], link_key(request))


def link_credentials(request: Request, server: Server) -> Credentials:
    return Credentials(partial(authenticate_link, server.service, link_key(request)))


def _bearer_credentials(request: Request, server: Server) -> Credentials:
    """Where credentials are read from, unless the pages have put their own way into `request.state.credentials`."""
    scheme, _, given = request.headers.get("authorization", "").partition(" ")
    if not scheme and link_key(request):
        return link_credentials(request, server)
    secret = given.strip() if scheme.lower() == "bearer" else None
    return Credentials(partial(authenticate, server.service, secret, server.admin_hash), secret)


async def _server(request: Request) -> Server:
    return server_of(request)


async def _admin(request: Request) -> Caller:
    caller: Caller = request.state.caller
    caller.require_admin()
    return caller


async def _context(request: Request, campaign_id: Annotated[str, Path()]) -> RequestContext:
    return context_of(request)


async def _gm_context(context: Annotated[RequestContext, Depends(_context)]) -> RequestContext:
    context.require_gm()
    return context


ThisServer = Annotated[Server, Depends(_server)]
AsAdmin = Annotated[Caller, Depends(_admin)]
AsAnyone = Annotated[RequestContext, Depends(_context)]
AsGm = Annotated[RequestContext, Depends(_gm_context)]
