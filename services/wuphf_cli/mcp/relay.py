"""Passing one session's calls to the office, wherever that runs at the moment, each to take effect once."""

import asyncio
import json
import time
import uuid
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import httpx2
from pydantic import ValidationError

from wuphf_cli.home import Home
from wuphf_cli.shared.starter import Starter
from wuphf_domain.errors import (
    Conflict,
    Failure,
    Forbidden,
    KeyReused,
    OfficeError,
    Unauthenticated,
    Unavailable,
)
from wuphf_domain.ids import derive_id
from wuphf_domain.limits import REQUEST_BYTES, check_size
from wuphf_domain.office.clients import SESSION_HEADER, UNSETTLED
from wuphf_domain.office.steps import MCP_PATH

_PAUSE_SECONDS = 0.2


class Relay:
    def __init__(self, home: Home, starter: Starter, http: httpx2.AsyncClient, wait_seconds: float) -> None:
        self._home = home
        self._starter = starter
        self._http = http
        self._wait_seconds = wait_seconds
        self._session = uuid.uuid4().hex
        self._token: str | None = None
        # The calls that got no sure answer, with their keys: a model that makes one again means the same one.
        self._unsettled: dict[str, str] = {}
        # How many of this name's tokens had been revoked when the session got its own.
        self._revoked_before: int | None = None

    async def call(self, name: str, tool: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """The office's result for the client `name`."""
        request = {"name": tool, "arguments": arguments}
        message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": request}
        body = json.dumps(message, ensure_ascii=False).encode()
        check_size("The call", len(body), REQUEST_BYTES)
        what = derive_id(request)
        key = self._unsettled.pop(what, None) or uuid.uuid4().hex
        try:
            return await self._deliver(name, body, key)
        except (Unavailable, asyncio.CancelledError):
            self._unsettled[what] = key
            raise

    async def _deliver(self, name: str, body: bytes, key: str) -> dict[str, Any]:
        deadline = time.monotonic() + self._wait_seconds
        while True:
            try:
                answer = await self._post_call(self._starter.url(), name, body, key)
                break
            except Unavailable:
                if time.monotonic() >= deadline:
                    raise
            await asyncio.sleep(_PAUSE_SECONDS)
        if "error" in answer:
            raise OfficeError(f"The office failed: {answer['error']['message']}. See {self._home.logs}.")
        result: dict[str, Any] = answer["result"]
        if result.get("_meta", {}).get(UNSETTLED):
            raise Unavailable(
                f"The office is starting, or a part of it is down. {result['content'][0]['text']}"
            )
        return result

    async def _post_call(self, url: str, name: str, body: bytes, key: str) -> Any:
        if self._token:
            # If the office has lost its tokens, asking again brings this one back. If it is revoked, not.
            with suppress(Unauthenticated):
                return await self._post(url + MCP_PATH, self._token, body, key)
        self._token = await self._token_for(url, name)
        return await self._post(url + MCP_PATH, self._token, body, key)

    async def _token_for(self, url: str, name: str) -> str:
        """All sessions of one name ask under one key, so they share a token, and none is kept on disk."""
        body, revoked = json.dumps({"name": name}).encode(), self._revoked_before or 0
        while True:
            try:
                made = await self._post(
                    f"{url}/api/clients", self._home.owner_token(), body, f"wuphf mcp {name} {revoked}"
                )
            except Conflict as refusal:
                if refusal.message != KeyReused().message:
                    raise
                if revoked == self._revoked_before:
                    raise Forbidden(f"The owner has revoked the token of '{name}'.") from None
                revoked += 1
            else:
                self._revoked_before = revoked
                return str(made["token"])

    async def _post(self, url: str, token: str, body: bytes, key: str) -> Any:
        headers = {
            "Authorization": f"Bearer {token}",
            "Accept": "application/json, text/event-stream",
            "Content-Type": "application/json",
            "Idempotency-Key": key,
            SESSION_HEADER: self._session,
        }
        try:
            response = await self._http.post(url, content=body, headers=headers)
        except httpx2.TransportError:
            raise self._starter.still_starting() from None
        if response.is_success:
            return response.json()
        try:
            raise Failure.model_validate_json(response.content).as_error()
        except ValidationError:
            # As when the broker is stopped in the middle of a call.
            raise Unavailable(f"The office answered with the status {response.status_code}.") from None
