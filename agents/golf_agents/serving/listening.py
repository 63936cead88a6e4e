"""Runs a web app. Its port is opened first, so that a failure is a clear error and port 0 is known."""

import socket
from asyncio import CancelledError

import uvicorn
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from golf_env import GolfError

GRACE = 2
"""Seconds that open requests get when the server is told to stop."""


def listen(host: str, port: int) -> socket.socket:
    """Port 0 takes any free one."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, TypeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise GolfError(f"cannot listen on {host} port {port}: {cause}; change --host or --port") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Or each answer's body waits for an ACK.
    return listener


def url_of(host: str, listener: socket.socket) -> str:
    """Where a program on this machine reaches the server."""
    name = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://{f'[{name}]' if ':' in name else name}:{listener.getsockname()[1]}"


def run_app(app: ASGIApp, listener: socket.socket) -> None:
    """Serves until a signal comes. A client that stalls cannot hold that up."""

    async def until_stopped(scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await app(scope, receive, send)
        except CancelledError:
            await JSONResponse({"error": "the server is stopping"}, 503)(scope, receive, send)

    config = uvicorn.Config(
        until_stopped, log_level="warning", ws="none", lifespan="off", timeout_graceful_shutdown=GRACE
    )
    uvicorn.Server(config).run([listener])
