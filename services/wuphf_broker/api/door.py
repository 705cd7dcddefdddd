"""What every request must pass before its body is read."""

import time
from collections.abc import Collection
from contextlib import ExitStack
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from wuphf_broker.api.errors import response_for
from wuphf_broker.parts import Parts
from wuphf_broker.sharing.gates import Gate
from wuphf_domain.errors import Forbidden, OfficeError
from wuphf_domain.limits import REQUEST_BYTES, check_size
from wuphf_domain.office.steps import MCP_PATH, TurnGrant
from wuphf_domain.sharing.rights import check_route
from wuphf_domain.text import one_line
from wuphf_domain.throttle import Throttle

_OPEN_PATHS = ("/api/health", "/api/ready", "/api/openapi.json")
# Anyone who reaches the office may call it.
_JOIN_PATH = "/api/join/"
_JOIN_BYTES = 4096
_GUESTS_A_SECOND, _GUESTS_AT_ONCE = 100, 64
_SAFETY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
}


class Door:
    """A route under /api needs a token unless it is named here, so none is left open by mistake."""

    def __init__(self, app: ASGIApp, hosts: Collection[str], throttle: Throttle | None) -> None:
        self._throttle = throttle
        self._for_guests = Throttle(_GUESTS_A_SECOND, _GUESTS_AT_ONCE)
        self._app = app
        self._hosts = hosts

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_SAFETY_HEADERS)
            await send(message)

        app = self._app
        if scope.get("path", "").startswith(_JOIN_PATH):
            app = RequestBodyLimitMiddleware(app, max_body_size=_JOIN_BYTES)
        with ExitStack() as inside:
            try:
                if scope["type"] == "http" and (caller := await self._admit(scope)):
                    throttle = self._for_guests if scope["state"]["guest"] else self._throttle
                    if throttle:
                        inside.enter_context(throttle.admitting(caller, time.monotonic()))
            except OfficeError as error:
                app = response_for(error)
            await app(scope, receive, send_safely)

    async def _admit(self, scope: Scope) -> str | None:
        """Who calls, if the route needs a token."""
        headers, path = Headers(scope=scope), scope["path"]
        parts: Parts = scope["app"].state.parts
        state, authorization = scope.setdefault("state", {}), headers.get("authorization", "")
        self._check_site(headers, gate := state.get("gate"))
        caller = state["guest"] = None
        cookie = (request := HTTPConnection(scope)).cookies.get(parts.guests.keys.cookie_name)
        if path.startswith(_JOIN_PATH):
            check_size("The request", int(headers.get("content-length", 0)), _JOIN_BYTES)
        elif path.startswith("/api/") and (
            gate or (cookie and not authorization and path not in _OPEN_PATHS)
        ):
            state["guest"] = guest = await parts.guests.holder_of(request)
            check_route(guest.role, scope["method"], path)
            state["actor"] = caller = guest.actor
        elif path == MCP_PATH:
            state["grant"] = grant = await parts.authority.agent(authorization)
            caller = f"agent {grant.agent}" if isinstance(grant, TurnGrant) else f"client {grant.name}"
        elif path == "/api/metrics":
            caller = parts.authority.reader_of_metrics(authorization)
        elif path.startswith("/api/") and path not in _OPEN_PATHS:
            state["actor"] = caller = parts.authority.person(authorization)
        check_size("The request", int(headers.get("content-length", 0)), REQUEST_BYTES)
        return caller

    def _check_site(self, headers: Headers, gate: Gate | None) -> None:
        """Another site in the owner's browser shows in Origin or, if it points its name at us, in Host."""
        host = headers.get("host", "").lower()
        if _name_in(host) not in (*self._hosts, *([urlsplit(gate.url).hostname] if gate else [])):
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
