"""What stands before every route: who may ask, how much they may send, and safe headers."""

import binascii
import secrets
from base64 import b64decode
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LARGEST_BODY = 1 << 20
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; img-src data:; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
}


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


class Guard:
    """Without a token only a loopback Host is served, so that no web page can rebind its name."""

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self.app, self.token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        received = 0

        async def limited() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > LARGEST_BODY:
                raise HTTPException(413, f"A request's body can have {LARGEST_BODY:,} bytes.")
            return message

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        answer = self._refusal(Headers(scope=scope)) or self.app
        return await answer(scope, limited, with_headers)

    def _refusal(self, headers: Headers) -> Response | None:
        if self.token is None:
            if is_loopback(_host_name(headers.get("host", ""))):
                return None
            return JSONResponse({"detail": "Without a token, only localhost is served."}, 400)
        if secrets.compare_digest(_offered(headers.get("authorization", "")), self.token.encode()):
            return None
        detail = "Give the token as a bearer token or, in a browser, as the password."
        return JSONResponse(
            {"detail": detail}, 401, {"WWW-Authenticate": 'Basic realm="aftertaste"'}
        )


def _host_name(header: str) -> str:
    try:
        return urlsplit(f"//{header}").hostname or ""
    except ValueError:
        return ""


def _offered(authorization: str) -> bytes:
    scheme, _, value = authorization.encode("latin-1").partition(b" ")
    try:
        return b64decode(value).partition(b":")[2] if scheme.lower() == b"basic" else value
    except binascii.Error:
        return b""
