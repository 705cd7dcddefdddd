"""What every request must pass before its body is read."""

from collections.abc import Collection
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from wuphf_broker.api.errors import response_for
from wuphf_broker.parts import Parts
from wuphf_domain.errors import Forbidden, OfficeError
from wuphf_domain.limits import REQUEST_BYTES, check_size
from wuphf_domain.office.steps import MCP_PATH
from wuphf_domain.text import one_line

_OPEN_PATHS = ("/api/health", "/api/openapi.json")
_SAFETY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
}


class Door:
    """A route under /api needs a token unless it is named here, so none is left open by mistake."""

    def __init__(self, app: ASGIApp, hosts: Collection[str]) -> None:
        self._app = app
        self._hosts = hosts

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_SAFETY_HEADERS)
            await send(message)

        app = self._app
        if scope["type"] == "http":
            try:
                await self._admit(scope)
            except OfficeError as error:
                app = response_for(error)
        await app(scope, receive, send_safely)

    async def _admit(self, scope: Scope) -> None:
        headers, path = Headers(scope=scope), scope["path"]
        self._check_site(headers)
        parts: Parts = scope["app"].state.parts
        state, authorization = scope.setdefault("state", {}), headers.get("authorization", "")
        if path == MCP_PATH:
            state["grant"] = await parts.authority.agent(authorization)
        elif path.startswith("/api/") and path not in _OPEN_PATHS:
            state["actor"] = parts.authority.person(authorization)
        check_size("The request", int(headers.get("content-length", 0)), REQUEST_BYTES)

    def _check_site(self, headers: Headers) -> None:
        """Another site in the owner's browser shows in Origin or, if it points its name at us, in Host."""
        host = headers.get("host", "").lower()
        if _name_in(host) not in self._hosts:
            raise Forbidden(
                f"The office does not answer to the Host '{one_line(host, 80)}'. "
                "Use localhost, or name it in WUPHF_ALLOWED_HOSTS."
            )
        origin = headers.get("origin")
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            raise Forbidden(f"The Origin '{one_line(origin, 80)}' is not the office's own page.")


def _name_in(host: str) -> str | None:
    try:
        return urlsplit(f"//{host}").hostname
    except ValueError:
        return None
