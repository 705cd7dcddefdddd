"""The office's tools, as one turn's token gives them.

The server keeps no state and answers in plain JSON, so a call is one POST. A general MCP client would spend
much of the time that a turn has before its first request on a handshake.
"""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import cache
from http import HTTPStatus
from typing import Any

import httpx2

from wuphf_domain.errors import Unavailable
from wuphf_providers.provider import TOOL_SECONDS, Assignment

# Loading the certificates would cost every turn tens of milliseconds.
certificates = cache(httpx2.create_ssl_context)
# How long a broker that is down is waited for. It starts again in a few seconds.
RESTART_SECONDS = 60.0
_PAUSE_SECONDS = 0.5


class CallFailed(Exception):
    """The message is for the model."""


class OfficeTools:
    def __init__(self, http: httpx2.AsyncClient, url: str) -> None:
        self._http = http
        self._url = url

    async def listed(self) -> list[dict[str, Any]]:
        try:
            return list((await self._request("tools/list", {}))["tools"])
        except CallFailed as error:
            raise Unavailable(f"The office's tools cannot be listed: {error}") from None

    async def call(self, name: str, arguments: dict[str, Any]) -> str:
        result = await self._request("tools/call", {"name": name, "arguments": arguments})
        text = "\n".join(block.get("text", f"[{block['type']}]") for block in result["content"])
        if result.get("isError"):
            raise CallFailed(text)
        return text

    async def _request(self, method: str, params: dict[str, Any]) -> dict[str, Any]:
        request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        # In ASCII, since a model may write half of a surrogate pair.
        response = await self._through_restarts(json.dumps(request))
        if response.status_code == HTTPStatus.REQUEST_ENTITY_TOO_LARGE:
            raise CallFailed("The arguments are too large.")
        with suppress(ValueError):
            match response.json():
                case {"jsonrpc": _, "result": dict(result)}:
                    return result
                case {"jsonrpc": _, "error": {"message": message}}:
                    raise CallFailed(message)
        raise Unavailable(f"The office's tools cannot be reached: they answered {response.status_code}.")

    async def _through_restarts(self, request: str) -> httpx2.Response:
        """The office knows a call that is repeated in one turn."""
        for _ in range(int(RESTART_SECONDS / _PAUSE_SECONDS) + 1):
            try:
                response = await self._http.post(self._url, content=request)
                if response.status_code != HTTPStatus.SERVICE_UNAVAILABLE:
                    return response
            except httpx2.ReadTimeout:
                raise CallFailed(f"The tool gave no answer in {TOOL_SECONDS} seconds.") from None
            except httpx2.TransportError:
                pass
            await asyncio.sleep(_PAUSE_SECONDS)
        raise Unavailable("The office's tools cannot be reached.")


@asynccontextmanager
async def office_tools(assignment: Assignment) -> AsyncIterator[OfficeTools]:
    async with httpx2.AsyncClient(
        headers={
            "Authorization": f"Bearer {assignment.token}",
            "Accept": "application/json, text/event-stream",
            "Content-Type": "application/json",
            "MCP-Protocol-Version": "2025-11-25",
        },
        timeout=httpx2.Timeout(TOOL_SECONDS, connect=10),
        verify=certificates(),
        # The token must not pass through a proxy.
        trust_env=False,
    ) as http:
        yield OfficeTools(http, assignment.mcp_url)


async def check_tools(assignment: Assignment) -> None:
    """Raises `Unavailable`."""
    async with office_tools(assignment) as tools:
        await tools.listed()
