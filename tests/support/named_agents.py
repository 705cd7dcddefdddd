"""Agents that call the memory's tools one at a time, as a test tells them to."""

import asyncio
import uuid
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

from pydantic import SecretStr

from wuphf_bus.bus import connect
from wuphf_bus.clients import ClientTokens
from wuphf_bus.settings import BusSettings, Settings


class _Keyed(Settings):
    secret_key: SecretStr


def on_bus(office, action):
    async def run():
        async with connect(BusSettings.load(office.home).nats_url, "test") as bus:
            return await action(bus)

    # In a browser test, Playwright holds this thread's event loop.
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, run()).result()


class Agent:
    """Under a member's name too, which the API gives to no client."""

    def __init__(self, office, name):
        async def make_token(bus):
            tokens = await ClientTokens.open(bus, _Keyed.load(office.home).secret_key)
            return (await tokens.make(name, uuid.uuid4().hex, datetime.now(UTC))).token

        self.name, self._office, self._token = name, office, on_bus(office, make_token)

    def does(self, tool, **arguments):
        return self._call(tool, arguments, is_error=False)

    def is_refused(self, tool, **arguments):
        return self._call(tool, arguments, is_error=True)

    def _call(self, tool, arguments, is_error):
        call = {
            "jsonrpc": "2.0",
            "id": 1,
            "method": "tools/call",
            "params": {"name": tool, "arguments": arguments},
        }
        headers = {"Authorization": f"Bearer {self._token}", "Accept": "application/json, text/event-stream"}
        result = self._office.api.post("/mcp", json=call, headers=headers).json()["result"]
        assert result.get("isError", False) == is_error, result
        return result["content"][0]["text"]
