"""The HTTP interface."""

import asyncio
import json
import logging
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from typing import Any, Literal

from fastapi import FastAPI, Request, Response
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import RedirectResponse
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from golf_agents.answer import Answer
from golf_agents.console import say
from golf_agents.serving.batching import Lanes
from golf_agents.serving.roster import Roster, decode
from golf_agents.user_code import BotCodeError
from golf_env import GolfError
from golf_env.rules.loading import short_form
from golf_env.views.schema import ViewForm

MAX_BODY_BYTES = 1 << 20

EXAMPLE = {
    "rules": "classic6",
    "seat": 0,
    "hands": [["J", None, None, "8", None, None], [None, "5", None, None, "A", None]],
    "discards": ["3"],
}


class Failure(BaseModel):
    error: str = Field(description="The field at fault, the cause and the fix.")


class Health(BaseModel):
    status: Literal["ok"] = "ok"


class ServedBot(BaseModel):
    name: str = Field(description="What a request puts in `bot`.")
    rules: str | dict[str, Any] | None = Field(description="Its rules for a view that states none.")


def make_app(roster: Roster, origins: Sequence[str] = ()) -> FastAPI:
    """`origins` are the sites whose pages may call it from a browser."""
    app = FastAPI(
        title="Golf bots", summary="Send a view, get a move.", version=version("golf-env"), redoc_url=None
    )
    if origins:
        app.add_middleware(
            CORSMiddleware, allow_origins=origins, allow_methods=["GET", "POST"], allow_headers=["*"]
        )
    lanes = Lanes(roster.bots)
    failures = {400: "Not JSON", 413: "Too large", 422: "A wrong view, or rules that the bot cannot play"}
    body = {"schema": {"$ref": "#/components/schemas/View"}, "example": EXAMPLE}

    # The route reads its own body, so that the cap comes first and errors read as they do on the pipe.
    @app.post(
        "/v1/move",
        response_model=Answer,
        responses={status: {"model": Failure, "description": cause} for status, cause in failures.items()},
        openapi_extra={"requestBody": {"required": True, "content": {"application/json": body}}},
    )
    async def move(request: Request) -> Response:
        """The bot's move for a view. The server keeps nothing between requests."""
        sent = await _read_json(request)
        try:
            asked = roster.read(sent)
            return _json(asked.reply(await asyncio.wrap_future(lanes.ask(asked))))
        except BotCodeError as error:
            say(f"error: {error}", err=True)
            return _json({"error": f"bot: {asked.bot} failed to move; the server's log has the cause"}, 422)
        except GolfError as error:
            return _json({"error": str(error)}, 422)
        except Exception:  # Starlette's own answer would lack the CORS headers.
            logging.getLogger(__name__).exception("could not answer a view")
            return _json({"error": "golf-env failed on this view; the server's log has the cause"}, 500)

    @app.get("/v1/bots")
    async def bots() -> list[ServedBot]:
        """The bots that were named at start. The first answers requests that name none."""
        return [
            ServedBot(name=name, rules=None if bot.own_rules is None else short_form(bot.own_rules))
            for name, bot in roster.bots.items()
        ]

    @app.get("/health")
    async def health() -> Health:
        return Health()

    @app.get("/", include_in_schema=False)
    async def home() -> Response:
        return RedirectResponse("docs")

    @app.exception_handler(HTTPException)
    async def refuse(_request: Request, error: HTTPException) -> Response:
        return _json({"error": error.detail}, error.status_code, error.headers)

    app.openapi()["components"]["schemas"].update(_view_schemas(roster))
    return app


async def _read_json(request: Request) -> Any:
    too_large = HTTPException(413, f"view: the body is over the limit of {MAX_BODY_BYTES >> 20} MiB")
    if int(request.headers.get("content-length", 0)) > MAX_BODY_BYTES:
        raise too_large
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > MAX_BODY_BYTES:
                raise too_large
        return decode(bytes(body))
    except ClientDisconnect:
        raise HTTPException(400, "view: the connection closed before it ended") from None
    except GolfError as error:
        raise HTTPException(400, str(error)) from None


def _json(content: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    """In ASCII, since an error may quote text that UTF-8 cannot hold."""
    return Response(json.dumps(content), status, headers, "application/json")


def _view_schemas(roster: Roster) -> dict[str, Any]:
    view = ViewForm.model_json_schema(ref_template="#/components/schemas/{model}")
    view["properties"]["bot"] = {"enum": [*roster.bots, None], "default": next(iter(roster.bots))}
    view["properties"]["difficulty"]["default"] = roster.difficulty
    return {**view.pop("$defs"), "View": view}
