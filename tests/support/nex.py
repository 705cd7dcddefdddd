"""A stand-in for Nex's developer API on loopback, written from its OpenAPI description."""

import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

KEY = "sk-nex-of-the-tests"
HANG_UP, EMPTY = "hang up", "empty"
# Less than a client asks for, which it must not take for the end.
_PAGE = 40
_NOTES, _INSIGHTS = 200, 100


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        nex, url = self.server, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        route = f"{self.command} {url.path.removeprefix('/api/developers')}"
        nex.asked.append(route)
        fault = nex.faults[route].pop(0) if nex.faults.get(route) else None
        if fault == HANG_UP:
            return
        if fault == EMPTY:
            self._send(200, None)
        elif isinstance(fault, tuple):
            self._send(*fault)
        elif (given := self.headers["Authorization"]) != f"Bearer {KEY}":
            self._fail(401, f"Invalid API key: {given}")
        elif fault:
            self._fail(fault, "Not now")
        elif (reply := nex.answer(route, json.loads(body) if body else dict(parse_qsl(url.query)))) is None:
            self._fail(404, "Not found")
        else:
            self._send(200, reply)

    do_POST = do_GET

    def _fail(self, status, message):
        self._send(status, {"code": status, "message": message})

    def _send(self, status, reply):
        body = b"" if reply is None else json.dumps(reply).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        if status == 429:
            self.send_header("Retry-After", self.server.retry_after)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class Nex(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/api/developers"
        self.texts, self.people, self.notes, self.insights, self.asked = [], [], [], [], []
        # By route, what its next requests meet: a status, one with its reply, HANG_UP or EMPTY.
        self.faults, self.retry_after = {}, "1"
        # Nex's guide for agents gives insights another form than its OpenAPI description does.
        self.follows_the_guide = False

    def answer(self, route, given):
        match route:
            case "POST /v1/context/text":
                self.texts.append(given["content"])
                return {"artifact_id": 32710180831586560 + len(self.texts)}
            case "POST /v1/context/ask":
                words = re.findall(r"\w{5,}", given["query"])
                return {"answer": " ".join(text for text in self.texts if any(w in text for w in words))}
            case "GET /v1/objects":
                return {"data": [{"id": "123", "slug": "person", "name": "Person", "name_plural": "People"}]}
            case "POST /v1/objects/person/records":
                limit, offset = min(given["limit"], _PAGE), given["offset"]
                page = self.people[offset : offset + limit]
                return {"data": page or None, "limit": limit, "offset": offset, "total": len(self.people)}
            case "GET /v1/notes":
                about = given.get("entity_id")
                return {
                    "data": [each for each in self.notes if about in (None, each.get("entity_id"))][:_NOTES]
                }
            case "GET /v1/insights":
                within = [
                    each for each in self.insights if given["from"] <= each["created_at"] <= given["to"]
                ]
                page = within[: min(int(given["limit"]), _INSIGHTS)]
                if self.follows_the_guide:
                    return {"insights": [{"content": i["content"], "target": {"hint": "Ana"}} for i in page]}
                return {"data": page}
        return None

    def add_person(self, first, last, **attributes):
        name = {"first_name": first, "last_name": last}
        self.people.append({"id": str(1000 + len(self.people)), "attributes": {"name": name, **attributes}})
        return self.people[-1]


@contextmanager
def local_nex():
    with Nex() as nex:
        threading.Thread(target=nex.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield nex
        finally:
            nex.shutdown()
