"""A small MCP server that is served as the office's is: stateless, in plain JSON, behind a bearer token."""

import asyncio
import socket
import threading
from contextlib import asynccontextmanager, contextmanager

import uvicorn
from mcp import types
from mcp.server import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route

from tests.support.waiting import wait_for

TOKEN = "token-of-this-turn"
_TOOLS = [
    types.Tool(
        name=name,
        description=description,
        input_schema={
            "type": "object",
            "properties": {"content": {"type": "string"}},
            "required": ["content"],
        },
    )
    for name, description in (("team_broadcast", "Post a message."), ("team_wiki_search", "Search the wiki."))
]


class ToolServer:
    def __init__(self):
        self.url = ""
        self.reset()
        server = Server("office", on_list_tools=self._list, on_call_tool=self._call)
        self.manager = StreamableHTTPSessionManager(server, stateless=True, json_response=True)

    def reset(self):
        self.calls = []
        self.token = TOKEN
        self.seconds_to_answer = 0
        # So many requests are answered as by a broker that is starting.
        self.outages = 0

    async def __call__(self, scope, receive, send):
        if self.outages:
            self.outages -= 1
            await JSONResponse({"error": "starting"}, 503)(scope, receive, send)
        elif dict(scope["headers"]).get(b"authorization") != f"Bearer {self.token}".encode():
            await JSONResponse({"error": "unknown token"}, 401)(scope, receive, send)
        else:
            await self.manager.handle_request(scope, receive, send)

    async def _list(self, *_):
        return types.ListToolsResult(tools=_TOOLS)

    async def _call(self, _, call):
        self.calls.append((call.name, call.arguments))
        await asyncio.sleep(self.seconds_to_answer)
        content = (call.arguments or {}).get("content")
        text = f"Done with {content}" if content else "Give some content"
        return types.CallToolResult(content=[types.TextContent(text=text)], is_error=not content)


@contextmanager
def tool_server():
    tools = ToolServer()

    @asynccontextmanager
    async def lifespan(_):
        async with tools.manager.run():
            yield

    app = Starlette(routes=[Route("/mcp", tools)], lifespan=lifespan)
    server = uvicorn.Server(uvicorn.Config(app, log_level="critical", timeout_graceful_shutdown=1))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        tools.url = f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        wait_for(lambda: server.started, "tool server")
        try:
            yield tools
        finally:
            server.should_exit = True
            thread.join()
