"""The owner's own MCP servers. The runner is their client, so their keys reach no model or CLI."""

import asyncio
import json
import re
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from string import Template
from typing import Self

import httpx2
from mcp import Client, StdioServerParameters, types
from mcp.client.streamable_http import streamable_http_client

from wuphf_agent_runner.parts import Parts
from wuphf_agent_runner.scene import Scene
from wuphf_bus.wakefulness import timeout_awake
from wuphf_domain.errors import Invalid, OfficeError
from wuphf_domain.masking import without
from wuphf_domain.office.config import McpServer
from wuphf_domain.office.steps import SERVER_SEPARATOR, ServerTool
from wuphf_domain.text import one_line
from wuphf_domain.work.errands import CallServer, ServerAnswer

_START_SECONDS, _CALL_SECONDS = 60, 600
_MOST_TOOLS = 60
# Models take names of 64 characters, and a runtime puts its own prefix before ours.
_NAME_CHARACTERS = 50
_ANSWER_CHARACTERS = 32_000

_Ready = asyncio.Future[tuple[Client, list[types.Tool]]]


class Servers:
    def __init__(self, secrets: Mapping[str, str]) -> None:
        self.notes: list[str] = []
        self._secrets = secrets
        self._tools: dict[str, tuple[Client, types.Tool]] = {}

    @classmethod
    @asynccontextmanager
    async def open(cls, parts: Parts, scene: Scene) -> AsyncIterator[Self]:
        """One that does not start is left out, and the agent is told."""
        secrets = await parts.vault.all()
        servers = cls({name: secret for name, secret in secrets.items() if name.isidentifier()})
        ready: dict[str, _Ready] = {name: asyncio.Future() for name in scene.post.member.mcp_servers}
        # Each in a task of its own, since a client that fails cancels the task that opened it.
        holding = [
            asyncio.create_task(servers._hold(scene.config.mcp_servers.get(name), ready[name]))
            for name in ready
        ]
        try:
            await asyncio.wait(ready.values(), timeout=_START_SECONDS)
            for name, outcome in ready.items():
                servers._admit(name, outcome)
            yield servers
        finally:
            for task in holding:
                task.cancel()
            await asyncio.wait(holding)

    @property
    def tools(self) -> tuple[ServerTool, ...]:
        return tuple(
            ServerTool(name=name, description=tool.description or "", input_schema=tool.input_schema)
            for name, (_, tool) in sorted(self._tools.items())
        )

    async def call(self, errand: CallServer) -> ServerAnswer:
        client, tool = self._tools[errand.tool]
        try:
            async with timeout_awake(_CALL_SECONDS):
                result = await client.call_tool(tool.name, errand.arguments)
        except Exception as error:
            raise OfficeError(
                f"The server failed: {self._cause(error)}. It may have acted all the same."
            ) from None
        pieces = [
            each.text if isinstance(each, types.TextContent) else f"[{each.type}]" for each in result.content
        ]
        text = without("\n".join(pieces) or json.dumps(result.structured_content), self._secrets)
        if len(text) > _ANSWER_CHARACTERS:
            text = f"{text[:_ANSWER_CHARACTERS]}\n[Cut here. Ask for less.]"
        if result.is_error:
            raise Invalid(text)
        return ServerAnswer(text=text)

    def _admit(self, server: str, outcome: _Ready) -> None:
        if error := outcome.exception() if outcome.done() else TimeoutError():
            self.notes.append(
                f"The MCP server {server} is not available ({self._cause(error)}). Tell the owner."
            )
            return
        client, tools = outcome.result()
        for tool in tools:
            name = re.sub(r"[^\w-]", "_", f"{server}{SERVER_SEPARATOR}{tool.name}", flags=re.ASCII)
            if len(name) <= _NAME_CHARACTERS and name not in self._tools and len(self._tools) < _MOST_TOOLS:
                self._tools[name] = (client, tool)
            else:
                self.notes.append(f"{one_line(name, 80)} is left out: too many tools, or too long a name.")

    async def _hold(self, server: McpServer | None, ready: _Ready) -> None:
        try:
            if server is None:
                raise Invalid("it is not among the mcp_servers in config.json")
            async with AsyncExitStack() as stack:
                client, tools, cursor = await self._connect(stack, server), list[types.Tool](), None
                while len(tools) <= _MOST_TOOLS:
                    page = await client.list_tools(cursor=cursor)
                    tools += page.tools
                    if not (cursor := page.next_cursor):
                        break
                ready.set_result((client, tools))
                await asyncio.Future()
        except Exception as error:
            if not ready.done():
                ready.set_exception(error)

    async def _connect(self, stack: AsyncExitStack, server: McpServer) -> Client:
        def filled(text: str) -> str:
            return Template(text).safe_substitute(self._secrets)

        if server.command:
            environment = {name: filled(value) for name, value in server.env.items()}
            program = StdioServerParameters(command=server.command, args=list(server.args), env=environment)
            return await stack.enter_async_context(Client(program))
        headers = {name: filled(value) for name, value in server.headers.items()}
        http = await stack.enter_async_context(httpx2.AsyncClient(headers=headers, timeout=_CALL_SECONDS))
        return await stack.enter_async_context(
            Client(streamable_http_client(filled(server.url), http_client=http))
        )

    def _cause(self, error: BaseException) -> str:
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        return one_line(without(str(error) or type(error).__name__, self._secrets))
