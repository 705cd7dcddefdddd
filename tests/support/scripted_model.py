"""A model server on loopback that says what a test has scripted: chat completions, Responses or Messages."""

import json
import threading
import time
from collections import deque
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from tests.support import model_dialects as dialects
from tests.support.model_dialects import offered
from tests.support.model_steps import Drip, Fail, Garble, Hold, Say, Use

__all__ = ["Drip", "Fail", "Garble", "Hold", "Say", "ScriptedModel", "Use", "offered", "scripted_model"]


class Request(dict):
    """The body. Its `headers` are looked up in any case, and `at` is by `time.perf_counter`."""

    def __init__(self, raw, path, headers):
        self.at = time.perf_counter()
        super().__init__(json.loads(raw))
        self.size, self.path, self.headers = len(raw), path, headers


class ScriptedModel:
    def __init__(self):
        self.url = ""
        self.requests = []
        self._steps = deque()
        # A function from a request to a step, used instead of the queue. It may be called concurrently.
        self.acting = None
        # By asker, a function from a question's data to a step. Services ask in no fixed order.
        # Only chat completions name the asker: in the other dialects, a question is one more request.
        self.answering = {}
        self.questions = []

    def will(self, *steps):
        """One step for each request. Forgets the requests so far."""
        self.requests, self._steps = [], deque(steps)

    def asked_by(self, asker):
        return [data for name, data in self.questions if name == asker]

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
            step = self.acting(request) if self.acting else self._next()
        if isinstance(step, Hold):
            step.reached.set()
            step.released.wait()
            return step.then
        return step

    def _next(self):
        try:
            return self._steps.popleft()
        except IndexError:
            return Fail(400, "the script has ended")


class _Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def do_POST(self):
        path = urlsplit(self.path).path
        if not path.endswith(("/chat/completions", "/responses", "/messages")):
            self.send_error(404)
            return
        request = Request(self.rfile.read(int(self.headers["Content-Length"])), path, self.headers)
        step = self.server.model.step_for(request)
        # A test may have killed the caller.
        with suppress(ConnectionError):
            self._answer(step, request)

    def _answer(self, step, request):
        is_chat = request.path.endswith("/chat/completions")
        if isinstance(step, Fail):
            error = {"type": "invalid_request_error", "message": step.message} | step.details
            body = json.dumps({"type": "error", "error": error})
            self._send(step.status, "application/json", [body], step.headers)
        elif isinstance(step, Garble):
            self._send(200, step.content_type, [step.body], step.headers)
        elif not request.get("stream"):
            whole = dialects.completion if is_chat else dialects.message
            self._send(200, "application/json", [json.dumps(whole(step, request))])
        elif is_chat:
            chunks = (f"data: {json.dumps(chunk)}\n\n" for chunk in dialects.completion_chunks(step, request))
            self._send(200, "text/event-stream", chunks)
            self.wfile.write(b"data: [DONE]\n\n")
        else:
            events = (
                dialects.response_events if request.path.endswith("/responses") else dialects.message_events
            )
            named = (
                f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events(step, request)
            )
            self._send(200, "text/event-stream", named)

    def _send(self, status, kind, pieces, headers=None):
        self.send_response(status)
        for name, value in ({"Content-Type": kind} | (headers or {})).items():
            self.send_header(name, value)
        self.end_headers()
        for piece in pieces:
            self.wfile.write(piece.encode())

    def log_message(self, *_):
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 64


@contextmanager
def scripted_model():
    with _Server(("127.0.0.1", 0), _Handler) as server:
        server.model = ScriptedModel()
        server.model.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield server.model
        finally:
            server.shutdown()
