"""Serves the page, and the match behind it. The cards stay here: the page gets only scenes."""

import mimetypes
import socket
import threading
import webbrowser
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles

from golf_agents.console import say
from golf_agents.play.guard import HEADERS, is_loopback, refusal
from golf_agents.play.room import Place, Room, StaleError, State
from golf_agents.play.scene import Hint, Review
from golf_agents.serving.listening import listen, run_app, url_of
from golf_env import GolfError

USUAL_PORT = 8018
PAGE = Path(__file__).parent / "page"


class Step(Place):
    step: int


class Move(Step):
    move: str


class NewMatch(Place):
    rules: str
    players: int
    deals: int | None
    difficulty: str | float


def build_app(room: Room, host: str = "127.0.0.1") -> FastAPI:
    app = FastAPI(openapi_url=None)

    @app.middleware("http")
    async def guard(request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
        refused = refusal(request, host)
        response = _error(*refused) if refused else await answer(request)
        response.headers.update(HEADERS)
        return response

    @app.exception_handler(GolfError)
    def refuse(_request: Request, error: GolfError) -> Response:
        return _error(409 if isinstance(error, StaleError) else 400, str(error))

    @app.exception_handler(RequestValidationError)
    def refuse_malformed(_request: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        return _error(422, f"{first['loc'][-1]}: {first['msg']}")

    @app.get("/api/state")
    def state() -> State:
        return room.state()

    @app.post("/api/move")
    def move(body: Move) -> State:
        return room.play(body, body.move)

    @app.post("/api/advance")
    def advance(body: Step) -> State:
        return room.advance(body)

    @app.post("/api/hint")
    def hint(body: Step) -> Hint:
        return room.hint(body)

    @app.post("/api/review")
    def review(body: Step) -> Review:
        return room.review(body)

    @app.get("/api/record")
    def record(match: str | None = None) -> Response:
        name, content = room.record(Place(match=match))
        headers = {"Content-Disposition": f'attachment; filename="{name}"'}
        return Response(content, headers=headers, media_type="application/jsonl")

    @app.post("/api/match")
    def new_match(body: NewMatch) -> State:
        return room.start(body, body.rules, body.players, body.deals, body.difficulty)

    # Windows may have registered another type for scripts, and browsers then refuse them as modules.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/", StaticFiles(directory=PAGE, html=True))
    return app


def serve(room: Room, host: str, port: int | None, *, open_browser: bool) -> None:
    """Serves until Ctrl-C."""
    with _listen(host, port) as listener:
        url = f"{url_of(host, listener)}/"
        say(f"The table is at {url} (Ctrl-C stops it)")
        if not is_loopback(host):
            say("Other devices can use this machine's address, and anyone there can play your hand.")
        if open_browser:
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        with suppress(KeyboardInterrupt):
            run_app(build_app(room, host), listener)


def _listen(host: str, port: int | None) -> socket.socket:
    """Without a port, takes the usual one, or any free one while that is busy."""
    if port is None:
        with suppress(GolfError):
            return listen(host, USUAL_PORT)
    return listen(host, port or 0)


def _error(status: int, message: str) -> Response:
    return JSONResponse({"error": message}, status)
