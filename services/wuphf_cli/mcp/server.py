"""The MCP server on stdio. The handshake and the list of tools need no office; calls are passed to one."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from typing import Any

import httpx2
from mcp import types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server

from wuphf_cli.choices import last_config
from wuphf_cli.home import Home
from wuphf_cli.mcp.relay import Relay
from wuphf_cli.shared.starter import Starter
from wuphf_config.pack_files import built_in_names
from wuphf_domain.errors import OfficeError, Unavailable
from wuphf_domain.office.clients import SERVER_NAME, name_from
from wuphf_domain.other_memories.clients import INSTRUCTIONS_WITH, is_offered

Context = ServerRequestContext[Any, Any]

_CALL_SECONDS = 90


async def serve(
    home: Home, starter: Starter, name: str | None, wait_seconds: float, described: Callable[[], str]
) -> None:
    """Until the client closes stdin. `described` waits for the list of tools, as JSON."""

    async def tools_then_office() -> str:
        tools = await asyncio.to_thread(described)
        # Only now, since a client gives the list a few seconds, and an office that starts takes every core.
        # If it cannot start, the first call says why.
        with suppress(OfficeError):
            starter.url()
        return tools

    async def list_tools(_: Context, __: types.PaginatedRequestParams | None) -> types.ListToolsResult:
        every_tool = types.ListToolsResult.model_validate_json(await asyncio.shield(listing)).tools
        memory = _memory_of(home)
        return types.ListToolsResult(tools=[tool for tool in every_tool if is_offered(tool.name, memory)])

    async def call_tool(context: Context, request: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            result = await relay.call(name or _own_name(context), request.name, request.arguments or {})
        except Unavailable as fault:
            return _failed(f"{fault.message} Make the same call again shortly: it takes effect only once.")
        except OfficeError as error:
            return _failed(error.message)
        return types.CallToolResult.model_validate(result)

    server = Server(
        SERVER_NAME,
        version=version("wuphf"),
        instructions=INSTRUCTIONS_WITH[_memory_of(home)],
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
    # A proxy named in the environment must not be handed the token.
    async with httpx2.AsyncClient(timeout=_CALL_SECONDS, trust_env=False) as http, stdio_server() as streams:
        relay, listing = Relay(home, starter, http, wait_seconds), asyncio.create_task(tools_then_office())
        incoming, outgoing = streams
        await server.run(incoming, outgoing, server.create_initialization_options())


def _memory_of(home: Home) -> str:
    """If the settings cannot be read, the first call says why."""
    with suppress(OfficeError, OSError):
        return last_config(home.path).memory
    return "markdown"


def _own_name(context: Context) -> str:
    """From `initialize` or, in the revisions that have none, from the request itself."""
    introduction = context.session.client_params
    return name_from(introduction.client_info.name if introduction else "", built_in_names())


def _failed(text: str) -> types.CallToolResult:
    return types.CallToolResult(content=[types.TextContent(text=text)], is_error=True)
