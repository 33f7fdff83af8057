"""Routes that call their endpoint themselves. FastAPI takes longer to solve its parameters than it takes to answer."""

from collections.abc import Callable
from typing import Annotated, Any, get_type_hints

from fastapi import Request, Response, params
from fastapi.exceptions import RequestValidationError
from pydantic import TypeAdapter, ValidationError

from api.http.bodies import Handler, JsonRoute, json_body


class DirectRoute(JsonRoute):
    """For an async endpoint that returns a response. FastAPI still documents it from its signature.

    It takes the `request`, its path's parameters as text, and at most one model each as its `Query` and its `Body`.
    """

    def get_route_handler(self) -> Handler:
        if self.dependant.dependencies:
            raise TypeError(f"{self.path} is a direct route, and would never run its dependencies")
        endpoint, hints = self.endpoint, get_type_hints(self.endpoint, include_extras=True)
        sources = {type(hint.__metadata__[-1]): name for name, hint in hints.items() if hasattr(hint, "__metadata__")}
        query, body = sources.get(params.Query), sources.get(params.Body)
        read_query, read_body = (
            _reader(hints.get(name or ""), part) for name, part in ((query, "query"), (body, "body"))
        )
        no_query = {query: read_query({})} if query else {}

        async def handler(request: Request) -> Response:
            arguments = request.path_params | no_query
            if body:
                arguments[body] = read_body(await json_body(request))
            if query and request.scope["query_string"]:
                arguments[query] = read_query(dict(request.query_params))
            response: Response = await endpoint(request, **arguments)
            return response

        return handler


def _reader(hint: Any, part: str) -> Callable[[Any], Any]:
    """Validates one part of a request, and reports its faults as FastAPI does."""
    kind, *metadata = (hint.__origin__, *hint.__metadata__[:-1]) if hint else (Any,)
    validate = TypeAdapter[Any](Annotated[kind, *metadata] if metadata else kind).validator.validate_python

    def read(value: Any) -> Any:
        try:
            return validate(value, from_attributes=True)
        except ValidationError as error:
            faults = error.errors(include_url=False)
            raise RequestValidationError([each | {"loc": (part, *each["loc"])} for each in faults]) from None

    return read
