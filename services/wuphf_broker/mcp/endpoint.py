"""The MCP server. It keeps no session: the token on each request says whose turn it is."""

from functools import partial
from typing import Any

from mcp import types
from mcp.server import Server, ServerRequestContext
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from pydantic import ValidationError
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from wuphf_broker.mcp.tool import Call, Result, Tool
from wuphf_broker.mcp.tools import TOOLS
from wuphf_broker.parts import Parts
from wuphf_bus.faults import patiently
from wuphf_domain.errors import Forbidden, OfficeError, invalid
from wuphf_domain.limits import REQUEST_BYTES
from wuphf_domain.office.steps import ToolCalled, TurnGrant
from wuphf_domain.text import mend, one_line

Context = ServerRequestContext[Any, Any]

# Told that a server is down, as OpenSearch is after every start, a model would answer from nothing.
# Clients give a call a minute, and one try may take a third of that.
_PATIENCE_SECONDS = 35


class _Lean(GenerateJsonSchema):
    """Without what costs tokens and tells a model nothing."""

    def field_title_should_be_set(self, schema: object) -> bool:
        return False

    def nullable_schema(self, schema: core_schema.NullableSchema) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])


def _described(tool: type[Tool]) -> types.Tool:
    schema = tool.model_json_schema(schema_generator=_Lean)
    del schema["title"]
    return types.Tool(name=tool.NAME, description=schema.pop("description"), input_schema=schema)


def create_endpoint(parts: Parts) -> StreamableHTTPSessionManager:
    descriptions = {name: _described(tool) for name, tool in TOOLS.items()}

    async def list_tools(context: Context, _: types.PaginatedRequestParams | None) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[descriptions[name] for name in _grant(context).tools])

    async def call_tool(context: Context, request: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            ok, text = await _call(parts, _grant(context), request)
        except OfficeError as error:
            ok, text = False, error.message
        return types.CallToolResult(content=[types.TextContent(text=mend(text))], is_error=not ok)

    server = Server("wuphf-office", on_list_tools=list_tools, on_call_tool=call_tool)
    return StreamableHTTPSessionManager(
        server, stateless=True, json_response=True, max_request_body_size=REQUEST_BYTES
    )


async def _call(parts: Parts, grant: TurnGrant, request: types.CallToolRequestParams) -> tuple[bool, str]:
    call = Call(grant, parts)
    try:
        ok, result = True, await patiently(partial(_parsed(grant, request).run, call), _PATIENCE_SECONDS)
    except OfficeError as error:
        ok, result = False, Result(error.message, error.message)
    step = ToolCalled(
        agent=grant.agent,
        turn_id=grant.turn.id,
        channel=grant.turn.wake.channel,
        tool=one_line(request.name, 64),
        ok=ok,
        summary=one_line(result.summary, 300),
        path=result.path,
        seen=result.seen,
        posted_in=result.posted_in,
    )
    await parts.bus.append(step, call.origin)
    return ok, result.text


def _parsed(grant: TurnGrant, request: types.CallToolRequestParams) -> Tool:
    """The MCP library checks neither that a tool was listed nor its arguments."""
    if request.name not in grant.tools:
        raise Forbidden(f"There is no tool '{one_line(request.name, 64)}'. Yours: {', '.join(grant.tools)}.")
    try:
        return TOOLS[request.name].model_validate(request.arguments or {})
    except ValidationError as error:
        raise invalid(error.errors()) from None


def _grant(context: Context) -> TurnGrant:
    assert context.request is not None, "MCP is served over HTTP only"
    grant: TurnGrant = context.request.state.grant
    return grant
