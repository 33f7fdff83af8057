"""A campaign's tokens."""

from typing import Annotated

from fastapi import Body, Response
from fastapi.concurrency import run_in_threadpool

from api.http.answers import answer
from api.http.door import CAMPAIGN, AsGm, ThisServer, guarded_router
from api.http.schemas import IssuedToken, NewToken, Tokens
from api.service import tokens

router = guarded_router(f"{CAMPAIGN}/tokens", tags=["Tokens"])


@router.post("", status_code=201, response_model=IssuedToken)
def create_token(
    visit: AsGm,
    token: Annotated[NewToken, Body(examples=[{"name": "antonio", "role": "player", "characters": ["antonio"]}])],
) -> Response:
    return answer(tokens.invite(visit, token.name, token.role, token.characters), 201)


@router.get("", response_model=Tokens)
def list_tokens(visit: AsGm) -> Response:
    """Those that are not revoked."""
    return answer({"tokens": tokens.listed(visit)})


@router.delete("/{token_id}", status_code=204)
async def revoke_token(server: ThisServer, visit: AsGm, token_id: str) -> None:
    """It also ends that token's open streams."""
    await run_in_threadpool(tokens.revoke, visit, token_id)
    server.followers.poke(visit.campaign.id)
