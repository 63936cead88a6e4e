"""Keeps other websites away from the match. A browser lets any page send requests to a local server."""

from ipaddress import ip_address
from urllib.parse import urlsplit

from fastapi import Request

MAX_BODY_BYTES = 4096

HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def refusal(request: Request, bound_to: str) -> tuple[int, str] | None:
    """The status and the reason, if a request must be refused. `bound_to` is the server's `--host`."""
    headers = request.headers
    host = headers.get("host", "")
    if not _is_ours(host, bound_to):
        return 403, "this server does not answer to that host name; use the address that it printed"
    opens_page = request.method == "GET" and headers.get("sec-fetch-dest") == "document"
    from_elsewhere = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
    if (from_elsewhere and not opens_page) or headers.get("origin") not in (None, f"http://{host}"):
        return 403, "requests from other sites are refused"
    length = headers.get("content-length", "0")
    if "transfer-encoding" in headers or not length.isdecimal() or int(length) > MAX_BODY_BYTES:
        return 413, f"a request must state its length, of at most {MAX_BODY_BYTES} bytes"
    return None


def is_loopback(name: str) -> bool:
    return name == "localhost" or (_is_address(name) and ip_address(name).is_loopback)


def _is_ours(host: str, bound_to: str) -> bool:
    """Another site can point its own name at this machine, but cannot make a browser send an address."""
    try:
        name = urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return False
    return is_loopback(name) or name == bound_to.lower() or (_is_address(name) and not is_loopback(bound_to))


def _is_address(name: str) -> bool:
    try:
        ip_address(name)
    except ValueError:
        return False
    return True
