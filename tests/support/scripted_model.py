"""A model server on loopback that says what a test has scripted, in OpenAI's dialect or in Anthropic's."""

import json
import threading
import uuid
from collections import deque
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Say:
    text: str
    is_cut_short: bool = False


class Use:
    def __init__(self, tool, **arguments):
        self.tool, self.arguments = tool, arguments


@dataclass
class Fail:
    status: int
    message: str = "scripted failure"


@dataclass
class Hold:
    """Keeps the request waiting until the test releases it."""

    then: Say | Use
    reached: threading.Event = field(default_factory=threading.Event)
    released: threading.Event = field(default_factory=threading.Event)


class ScriptedModel:
    def __init__(self):
        self.url = ""
        self.requests = []
        self._steps = deque()
        # By asker, a function from a question's data to a step. Services ask in no fixed order.
        self.answering = {}
        self.questions = []

    def will(self, *steps):
        """One step for each request. Forgets the requests so far."""
        self.requests, self._steps = [], deque(steps)

    def step_for(self, request):
        if "response_format" in request:
            asker, data = (
                request["response_format"]["json_schema"]["name"],
                request["messages"][-1]["content"],
            )
            self.questions.append((asker, data))
            step = self.answering.get(asker, lambda _: Say("[]"))(data)
        else:
            self.requests.append(request)
            step = self._steps.popleft() if self._steps else Fail(400, "the script has ended")
        if isinstance(step, Hold):
            step.reached.set()
            step.released.wait()
            return step.then
        return step


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        step = self.server.model.step_for(request)
        if isinstance(step, Fail):
            error = {"type": "error", "error": {"type": "invalid_request_error", "message": step.message}}
            self._send(step.status, "application/json", json.dumps(error))
        elif self.path.endswith("/chat/completions"):
            self._send(200, "application/json", json.dumps(_completion(step, request)))
        else:
            events = (
                f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in _message_events(step, request)
            )
            self._send(200, "text/event-stream", "".join(events))

    def _send(self, status, kind, body):
        # A test may have killed the caller.
        with suppress(ConnectionError):
            self.send_response(status)
            self.send_header("Content-Type", kind)
            self.end_headers()
            self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


def _completion(step, request):
    if isinstance(step, Say):
        message, reason = {"content": step.text}, "length" if step.is_cut_short else "stop"
    else:
        function = {"name": step.tool, "arguments": json.dumps(step.arguments)}
        call = {"id": uuid.uuid4().hex, "type": "function", "function": function}
        message, reason = {"tool_calls": [call]}, "tool_calls"
    return {
        "id": uuid.uuid4().hex,
        "object": "chat.completion",
        "created": 1,
        "model": request["model"],
        "choices": [{"index": 0, "message": {"role": "assistant", **message}, "finish_reason": reason}],
        "usage": {"prompt_tokens": 100, "completion_tokens": 7, "total_tokens": 107},
    }


def _message_events(step, request):
    if isinstance(step, Say):
        block, delta, reason = (
            {"type": "text", "text": ""},
            {"type": "text_delta", "text": step.text},
            "end_turn",
        )
    else:
        # Tools with a capital are the CLI's own.
        name = step.tool if step.tool[0].isupper() else f"mcp__office__{step.tool}"
        block = {"type": "tool_use", "id": f"toolu_{uuid.uuid4().hex}", "name": name}
        delta, reason = {"type": "input_json_delta", "partial_json": json.dumps(step.arguments)}, "tool_use"
    message = {"id": f"msg_{uuid.uuid4().hex}", "type": "message", "role": "assistant", "content": []}
    usage = {"input_tokens": 100, "output_tokens": 1}
    yield {"type": "message_start", "message": message | {"model": request["model"], "usage": usage}}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    yield {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": {"output_tokens": 7}}
    yield {"type": "message_stop"}


@contextmanager
def scripted_model():
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.model = ScriptedModel()
        server.model.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server.model
        finally:
            server.shutdown()
