"""Signing in and out, and the list of campaigns."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import Field

from api.application import admin_sessions, campaigns, membership
from api.application.auth import ADMIN, Caller, authenticate
from api.application.context import RequestContext
from api.http.auth import AsAdmin, ThisServer
from api.http.languages import language_of
from api.http.responses import answer
from api.web import cookies
from api.web.auth import PublicRoute, page_router
from api.web.controls import Controls
from api.web.rendering import Theme, link, render
from ledger.domain.messages import Input
from ledger.domain.refusals import Refusal
from projections.i18n.labels import Labels
from projections.i18n.translator import Language, Translator
from projections.systems import SYSTEMS

public = APIRouter(route_class=PublicRoute, include_in_schema=False)
router = page_router("")

_CAMPAIGNS_ON_A_PAGE = 50


class SignIn(Input):
    token: str = Field(max_length=1_000)
    replace: bool = False


class SignOut(Input):
    campaign: str | None = Field(None, max_length=64)


class Preferences(Input):
    language: Language | None = None
    theme: Theme | None = None


@public.get("/")
def home(
    request: Request,
    server: ThisServer,
    after: Annotated[str, Query(pattern="^[0-9A-Za-z_-]{0,64}$")] = "",
    archived: bool = False,
) -> Response:
    service, is_host = server.service, cookies.is_host(request)
    more = None
    if is_host:
        found = campaigns.listed(service, ADMIN, after, _CAMPAIGNS_ON_A_PAGE + 1, archived)
        if len(found) > _CAMPAIGNS_ON_A_PAGE:
            found.pop()
            more = found[-1]["id"]
    else:
        found = [
            campaigns.as_listed(RequestContext.to(each.campaign, service, Caller(each)))
            for each in cookies.campaign_tokens(request)
        ]
    return render(request, "home.html", campaigns=found, more=more, is_host=is_host, archived=archived, systems=SYSTEMS)


@public.get("/join")
def joining(request: Request) -> Response:
    """A link's token follows a `#`, which browsers do not send, so it reaches no log. A script posts it."""
    return render(request, "join.html")


@public.post("/join")
def join(request: Request, server: ThisServer, sign_in: SignIn) -> Response:
    service, secret = server.service, sign_in.token.rpartition("#")[2].strip()
    welcome = admin_sessions.follow_link(service, secret)
    caller = ADMIN if welcome else authenticate(service, secret, server.admin_hash)
    if caller.token is None:
        campaign_id = welcome and welcome.campaign_id
        response = answer({"next": link("c", campaign_id) if campaign_id else "/"})
        cookies.set_cookie(request, response, cookies.HOST, admin_sessions.remember_browser(service, server.admin_hash))
        return response
    token, cookie = caller.token, cookies.token_cookie(caller.token.campaign)
    held = cookies.token_in(request, cookie)
    # A game master who tries a player's link would otherwise lock themselves out.
    if held and held.role == "gm" != token.role and not sign_in.replace:
        raise Refusal("would_replace_gm", name=token.name)
    own = membership.membership(RequestContext.to(token.campaign, service, caller)).characters
    response = answer({"next": link("c", token.campaign, *(("characters", own[0]) if own else ()))})
    cookies.set_cookie(request, response, cookie, secret)
    return response


@public.post("/leave")
def leave(request: Request, server: ThisServer, sign_out: SignOut) -> Response:
    response = answer({"next": "/"})
    if sign_out.campaign and cookies.token_in(request, cookie := cookies.token_cookie(sign_out.campaign)):
        response.delete_cookie(cookie)
    elif secret := request.cookies.get(cookies.HOST):
        admin_sessions.forget_browser(server.service, secret)
        response.delete_cookie(cookies.HOST)
    return response


@public.post("/preferences")
def prefer(request: Request, preferences: Preferences) -> Response:
    response = answer({})
    for name, value in ((cookies.LANGUAGE, preferences.language), (cookies.THEME, preferences.theme)):
        if value:
            cookies.set_cookie(request, response, name, value)
    return response


@router.get("/new")
def new_campaign(request: Request, admin: AsAdmin) -> Response:
    settings = {
        name: Controls(Labels(Translator(system.words, language_of(request)))).of_new_settings(
            system.rules.settings_type
        )
        for name, system in SYSTEMS.items()
    }
    return render(request, "new_campaign.html", systems=SYSTEMS, settings=settings)
