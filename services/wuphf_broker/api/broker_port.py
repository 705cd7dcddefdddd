"""The routes with no `/api` before them, for scripts that were written for the original.

It only respells a request. The same app then admits and answers it.
"""

import json
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from urllib.parse import parse_qsl, urlencode

from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from wuphf_broker.api.errors import response_for
from wuphf_domain.errors import NotFound
from wuphf_domain.limits import REQUEST_BYTES
from wuphf_domain.moving.calls import Fields, translation_of

_PREFIX = "/api"
_TOKEN_ROUTES = ("/web-token", "/api-token")
_NO_TOKEN = NotFound(
    "No route hands out the token. It is in the file `token` in the office's home, "
    "and in WUPHF_BROKER_TOKEN_FILE if that is set."
)
# What `curl -d` says unless it is told otherwise. The original never looked.
_UNDECLARED = (None, "application/x-www-form-urlencoded")


class WithoutPrefix:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = (
            scope["path"].removeprefix(_PREFIX) if scope["path"].startswith(f"{_PREFIX}/") else scope["path"]
        )
        if path in _TOKEN_ROUTES:
            await response_for(_NO_TOKEN)(scope, receive, send)
            return
        call = translation_of(scope["method"], path)
        scope = {**scope, "path": _PREFIX + call.path, "raw_path": None}
        headers = MutableHeaders(scope=scope)
        # Latin-1 both ways keeps every byte. What is empty is left out, as the original took it.
        given = parse_qsl(scope["query_string"].decode("latin-1"), encoding="latin-1")
        if token := dict(given).get("token"):
            headers.setdefault("authorization", f"Bearer {token}")
        query = [(call.renamed.get(name, name), value) for name, value in given if name != "token"]
        query += [(name, value) for name, value in call.defaults.items() if name not in dict(query)]
        scope["query_string"] = urlencode(query, encoding="latin-1").encode()
        if "authorization" in headers and headers.get("content-type") in _UNDECLARED:
            headers["content-type"] = "application/json"
        await self._app(
            scope,
            _receiving(receive, call.body) if call.body else receive,
            _sending(send, call.answer) if call.answer else send,
        )


def _receiving(receive: Receive, respell: Callable[[Fields], Fields]) -> Receive:
    """Nothing is read before the app asks, which it does only for a request that it has admitted."""

    async def receive_respelt() -> Message:
        body = bytearray()
        while (message := await receive())["type"] == "http.request":
            body += message.get("body", b"")
            if len(body) > REQUEST_BYTES:
                return {**message, "body": bytes(body)}
            if not message.get("more_body"):
                return {**message, "body": _respelt(bytes(body), respell)}
        return message

    return receive_respelt


def _sending(send: Send, respell: Callable[[Fields], Fields]) -> Send:
    """For a route that answers in one piece."""
    is_found = False

    async def send_respelt(message: Message) -> None:
        nonlocal is_found
        if message["type"] == "http.response.start":
            is_found = message["status"] == HTTPStatus.OK
            del MutableHeaders(scope=message)["content-length"]
        elif is_found:
            message = {**message, "body": _respelt(message.get("body", b""), respell)}
        await send(message)

    return send_respelt


def _respelt(body: bytes, respell: Callable[[Fields], Fields]) -> bytes:
    """What is not a JSON object is the app's to refuse."""
    with suppress(ValueError, RecursionError):
        if isinstance(fields := json.loads(body), dict):
            return json.dumps(respell(fields), ensure_ascii=False).encode()
    return body
