"""Stylesheets, scripts and the icon. Their address changes with their content, so browsers keep them for good."""

from functools import cache
from hashlib import sha256
from pathlib import Path

from starlette.responses import Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

_FOLDER = Path(__file__).with_name("static")


@cache
def address() -> str:
    content = b"".join(file.read_bytes() for file in sorted(_FOLDER.rglob("*")) if file.is_file())
    return f"/static/{sha256(content).hexdigest()[:10]}"


class Assets(StaticFiles):
    def __init__(self) -> None:
        super().__init__(directory=_FOLDER)

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers["Cache-Control"] = "public, max-age=31536000, immutable"
        if path.endswith(".js"):
            response.headers["Content-Type"] = "text/javascript"  # Windows can map .js to a type that modules refuse.
        return response
