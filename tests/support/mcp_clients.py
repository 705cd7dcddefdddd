"""The real `mcp` client, over stdio through `wuphf mcp` or straight over HTTP."""

import os
from contextlib import asynccontextmanager, contextmanager

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from mcp.types import Implementation

from tests.support.office import WUPHF
from wuphf_cli.fetching.cache import cache_folder
from wuphf_cli.home import Home
from wuphf_cli.servers.nats import NATS
from wuphf_cli.supervision.supervisor import end_leftovers


def over_stdio(home, environment, *flags, called="Test Client", mode="auto"):
    arguments = ["mcp", "--home", str(home), *flags]
    server = StdioServerParameters(command=str(WUPHF), args=arguments, env=environment)
    return Client(server, client_info=Implementation(name=called, version="1"), mode=mode)


@asynccontextmanager
async def over_http(office, token):
    headers = {"Authorization": f"Bearer {token}"}
    async with (
        httpx2.AsyncClient(headers=headers, timeout=60, trust_env=False) as http,
        Client(streamable_http_client(f"{office.url}/api/mcp", http_client=http)) as client,
    ):
        yield client


async def answer(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content[0].text
    return result.content[0].text


async def refusal(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error, result.content[0].text
    return result.content[0].text


@contextmanager
def unopened_home(folder, outside):
    """A home in which no office has run, and the environment of a user whose clients will start one."""
    home = Home.at(folder / "an office")
    NATS.fetch()
    with outside.for_one_office() as servers:
        try:
            yield (
                home,
                servers
                | {
                    "PATH": os.environ["PATH"],
                    "HOME": str(folder),
                    "WUPHF_CACHE_DIR": str(cache_folder()),
                    "WUPHF_PROVIDER": "none",
                    "WUPHF_START_WAIT_SECONDS": "120",
                },
            )
        finally:
            home.stop_shared()
            end_leftovers(home.ledger)
