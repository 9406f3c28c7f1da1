"""Who may ask: this machine's own pages, or whoever has the token."""

import secrets
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_UPLOAD = 64 * 10**6
LOOPBACK = ("localhost", "127.0.0.1", "[::1]")
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob:; frame-ancestors 'none'; "
    "base-uri 'none'; form-action 'self'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def refusal(status: int, reason: str) -> Response:
    return JSONResponse({"error": reason}, status, {"Connection": "close"})


class Guard:
    def __init__(self, app: ASGIApp, token: str | None, address: str) -> None:
        self.app, self.token, self.hosts = app, token, (*LOOPBACK, address)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        await (self.answer_to(Request(scope)) or self.app)(scope, receive, with_headers)

    def answer_to(self, request: Request) -> Response | None:
        """None lets it through."""
        headers, host = request.headers, request.headers.get("host", "").lower()
        # A foreign name that resolves to this machine would let any web page read the library.
        if not self.token and host not in self.hosts and host.rpartition(":")[0] not in self.hosts:
            return refusal(403, "This server answers only to localhost.")
        foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if "origin" in headers and headers["origin"].lower().partition("://")[2] != host:
            return refusal(403, "Requests from other sites are refused.")
        if foreign and request.scope["path"] != "/":  # a shared link may come from anywhere
            return refusal(403, "Requests from other sites are refused.")
        if self.token and (answer := self.signing_in(request, self.token)):
            return answer
        if "transfer-encoding" in headers:
            return refusal(411, "An upload must state its length.")
        if int(headers.get("content-length", 0)) > MAX_UPLOAD:
            return refusal(413, f"An upload may have at most {MAX_UPLOAD // 10**6} MB.")
        return None

    def signing_in(self, request: Request, token: str) -> Response | None:
        """A token in the address moves into a cookie, so that links can be shared without it."""

        def is_right(given: str) -> bool:
            return secrets.compare_digest(given.encode(errors="replace"), token.encode())

        cookie = f"sceneseek-{request.scope['server'][1]}"
        if request.scope["path"] == "/" and is_right(request.query_params.get("token", "")):
            rest = urlsplit(str(request.url.remove_query_params("token"))).query
            response = RedirectResponse(f"/?{rest}".rstrip("?"))
            response.set_cookie(cookie, token, httponly=True, samesite="lax")
            return response
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        if is_right(bearer) or is_right(request.cookies.get(cookie, "")):
            return None
        return refusal(401, "Open /?token=YOUR_TOKEN, or send it as a bearer token.")
