"""The MCP server. It keeps no connection's state: the token on each request says who calls."""

import uuid
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from typing import Any

from mcp import types
from mcp.server import Server, ServerRequestContext
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.types import Receive, Scope, Send

from wuphf_broker.mcp.callers import Caller, InTurn, Outside
from wuphf_broker.mcp.descriptions import described
from wuphf_broker.mcp.dm_tools import without_skills
from wuphf_broker.mcp.runner_tools import ServerCall
from wuphf_broker.mcp.tool import Call, Result, Tool
from wuphf_broker.mcp.tools import CLIENT_TOOLS, DM_TOOLS, TOOLS
from wuphf_broker.parts import Parts
from wuphf_bus.clients import Sessions
from wuphf_bus.faults import patiently
from wuphf_domain.errors import Forbidden, OfficeError, Unavailable, validated
from wuphf_domain.ids import derive_id
from wuphf_domain.limits import REQUEST_BYTES
from wuphf_domain.masking import mask
from wuphf_domain.office.clients import SERVER_NAME, SESSION_HEADER, UNSETTLED, Client
from wuphf_domain.office.steps import ServerTool, ToolCalled, TurnGrant, is_from_outside
from wuphf_domain.other_memories.clients import INSTRUCTIONS_WITH, is_offered
from wuphf_domain.text import mend, one_line

Context = ServerRequestContext[Any, Any]

# Told that a server is down, as OpenSearch is after every start, a model would answer from nothing.
# Clients give a call a minute, and one try may take a third of that.
_PATIENCE_SECONDS = 35


class Endpoint:
    def __init__(self, parts: Parts, sessions: Sessions) -> None:
        self._parts = parts
        self._sessions = sessions
        every_tool = (
            *CLIENT_TOOLS.values(),
            *TOOLS.values(),
            *DM_TOOLS.values(),
            *without_skills(()).values(),
        )
        self._described = {tool: types.Tool.model_validate(described(tool)) for tool in every_tool}
        # A member has its instructions in its prompt, and would pay for these on every request.
        self._for_members = self._server(None)
        self._for_clients = {memory: self._server(text) for memory, text in INSTRUCTIONS_WITH.items()}

    @asynccontextmanager
    async def run(self) -> AsyncIterator[None]:
        async with AsyncExitStack() as running:
            for server in (self._for_members, *self._for_clients.values()):
                await running.enter_async_context(server.run())
            yield

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        server, state = self._for_members, scope["state"]
        if isinstance(state["grant"], Client):
            state["memory"] = (await self._parts.config.current()).memory
            server = self._for_clients[state["memory"]]
        await server.handle_request(scope, receive, send)

    def _server(self, instructions: str | None) -> StreamableHTTPSessionManager:
        server = Server(
            SERVER_NAME, instructions=instructions, on_list_tools=self._list, on_call_tool=self._answer
        )
        return StreamableHTTPSessionManager(
            server, stateless=True, json_response=True, max_request_body_size=REQUEST_BYTES
        )

    async def _list(self, context: Context, _: types.PaginatedRequestParams | None) -> types.ListToolsResult:
        caller = self._caller(context)
        own = [self._described[tool] for tool in _tools(caller).values()]
        return types.ListToolsResult(
            tools=[*own, *(types.Tool(**dict(tool)) for tool in _server_tools(caller))]
        )

    async def _answer(self, context: Context, request: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            text = await _run(Call(self._caller(context), self._parts), request)
        except OfficeError as error:
            return types.CallToolResult(
                content=[types.TextContent(text=mend(error.message))],
                is_error=True,
                _meta={UNSETTLED: True} if isinstance(error, Unavailable) else None,
            )
        return types.CallToolResult(content=[types.TextContent(text=mend(text))])

    def _caller(self, context: Context) -> Caller:
        assert context.request is not None, "MCP is served over HTTP only"
        grant: TurnGrant | Client = context.request.state.grant
        if isinstance(grant, TurnGrant):
            return InTurn(grant)
        headers = context.request.headers
        session_id = derive_id(grant.id, headers.get(SESSION_HEADER))
        call_id = derive_id(session_id, headers.get("Idempotency-Key") or uuid.uuid4().hex)
        return Outside(grant.name, self._sessions, session_id, call_id, context.request.state.memory)


async def _run(call: Call, request: types.CallToolRequestParams) -> str:
    try:
        result = await patiently(partial(_parsed(call.caller, request).run, call), _PATIENCE_SECONDS)
    except OfficeError as error:
        await _record(call, request.name, Result(error.message, error.message), ok=False)
        raise
    await _record(call, request.name, result, ok=True)
    return result.text


async def _record(call: Call, tool: str, result: Result, *, ok: bool) -> None:
    step = ToolCalled(
        agent=call.actor,
        turn_id=call.caller.conversation_id,
        channel=call.caller.channel,
        tool=one_line(tool, 64),
        ok=ok,
        summary=one_line(mask(result.summary).text, 300),
        path=result.path,
        seen=result.seen,
        posted=result.posted,
        woke_someone=result.woke_someone,
        skill=result.skill,
        gave_outside_text=result.is_from_outside or is_from_outside(tool, result.text),
    )
    await call.caller.record(call.parts, step)


def _tools(caller: Caller) -> dict[str, type[Tool]]:
    if isinstance(caller, Outside):
        return {name: tool for name, tool in CLIENT_TOOLS.items() if is_offered(name, caller.memory)}
    known = DM_TOOLS | without_skills(caller.grant.tools) if caller.grant.is_dm else TOOLS
    return {name: known[name] for name in caller.grant.tools}


def _server_tools(caller: Caller) -> Sequence[ServerTool]:
    return caller.grant.server_tools if isinstance(caller, InTurn) else ()


def _parsed(caller: Caller, request: types.CallToolRequestParams) -> Tool:
    """The MCP library checks neither that a tool was listed nor its arguments."""
    if any(tool.name == request.name for tool in _server_tools(caller)):
        return ServerCall(tool=request.name, arguments=request.arguments or {})
    if request.name not in (allowed := _tools(caller)):
        raise Forbidden(f"There is no tool '{one_line(request.name, 64)}'. Yours: {', '.join(allowed)}.")
    return validated(allowed[request.name], request.arguments or {})
