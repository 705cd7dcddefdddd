"""One and Composio on loopback: One from the source of its command, Composio from the models of its SDK.

Lists come two to a page, and events newest first. Both have a mailbox, and one thing to listen to.
"""

import json
import re
import threading
import uuid
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

KEY = "dummy-key-of-the-tests"
PAGE = 2


@dataclass
class Asked:
    method: str
    path: str
    query: dict
    headers: dict
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


@dataclass
class Trouble:
    """In place of the next answer to a path that holds `at`. With no status, the connection is dropped."""

    at: str
    status: int | None = None
    body: object = ""
    headers: dict = field(default_factory=dict)
    lasts: bool = False
    reached: threading.Event = field(default_factory=threading.Event)
    until: threading.Event | None = None


class StandIn:
    def __init__(self):
        self.asked, self.troubles, self.events, self.listeners = [], [], [], {}
        self.apps = ["slack", "github", "gmail"]
        self.reply = {"id": "sent-1"}

    @property
    def calls(self):
        """Every request that would have reached an app, whatever came of it."""
        return [each for each in self.asked if self.EXECUTE in each.path]

    def fail(self, at, status=None, body="", **more):
        self.troubles.append(trouble := Trouble(at, status, body, **more))
        return trouble

    def happen(self, payload, at=None):
        for listener in self.listeners:
            self.events.insert(0, self.event(listener, payload, (at or datetime.now(UTC)).isoformat()))

    def answer(self, asked):
        self.asked.append(asked)
        for trouble in [each for each in self.troubles if each.at in asked.path]:
            if not trouble.lasts:
                self.troubles.remove(trouble)
            trouble.reached.set()
            if trouble.until:
                trouble.until.wait()
            return trouble.status, trouble.body, trouble.headers
        if asked.headers.get(self.KEY_HEADER) != KEY:
            return 401, self.error(401, f"Invalid API key: {asked.headers.get(self.KEY_HEADER)}"), {}
        found = self.route(asked, f"{asked.method} {asked.path.removeprefix(self.ROOT)}")
        return (404, self.error(404, "Not found"), {}) if found is None else (200, found, {})


class One(StandIn):
    NAME, ROOT, KEY_HEADER, EXECUTE, EVENTS = "one", "/v1", "x-one-secret", "/passthrough/", "/relay/events"
    SEND, READ, EVENT = "conn_mod_def::send", "conn_mod_def::list", "issues"
    READ_ARGUMENTS = {"path_variables": {"userId": "me"}}  # noqa: RUF012
    ACTIONS = (
        {
            "_id": SEND,
            "title": "Send Email",
            "method": "POST",
            "path": "/gmail/send-email",
            "tags": ["custom"],
        },
        {
            "_id": READ,
            "title": "List Messages",
            "method": "GET",
            "path": "gmail/v1/users/{{userId}}/messages",
        },
    )

    def route(self, asked, line):
        if line == "GET /vault/connections":
            rows = [
                {
                    "id": f"id-{app}",
                    "platform": app,
                    "key": f"live::{app}::default::1",
                    "state": "operational",
                }
                for app in self.apps
            ]
            return self._page(asked, rows)
        if line.startswith("GET /available-actions/search/"):
            found = self.ACTIONS if line.endswith("/gmail") else ()
            return [{"systemId": a["_id"], **{k: a[k] for k in ("title", "method", "path")}} for a in found]
        if line == "GET /knowledge":
            more = {"knowledge": "Takes to, subject and body.", "connectionPlatform": "gmail"}
            return {"rows": [each | more for each in self.ACTIONS if [each["_id"]] == asked.query["_id"]]}
        if self.EXECUTE in line:
            return self.reply
        if line == "GET /webhooks/relay/event-types":
            return [self.EVENT] if asked.query["platform"] == ["github"] else []
        if line == "POST /webhooks/relay":
            relay = {"id": str(uuid.uuid4()), "connectionId": "id-github", "active": False, "actions": []}
            self.listeners[relay["id"]] = relay
            return relay
        if line == "GET /webhooks/relay/events":
            after = datetime.fromisoformat(asked.query["after"][0])
            return self._page(
                asked, [e for e in self.events if datetime.fromisoformat(e["createdAt"]) > after]
            )
        if found := re.fullmatch("POST /webhooks/relay/(.+)/activate", line):
            self.listeners[found[1]]["active"] = True
            return self.listeners[found[1]]
        return self.listeners.pop(line.removeprefix("DELETE /webhooks/relay/"), None)

    def event(self, listener, payload, at):
        kind = self.EVENT if self.listeners[listener]["active"] else None
        source = {"connectionId": "id-github", "platform": "github", "eventType": kind}
        return {"id": str(uuid.uuid4()), **source, "payload": payload, "timestamp": at, "createdAt": at}

    def sent(self):
        return [
            {k: v for k, v in each.json.items() if k != "connectionKey"} for each in self.calls if each.body
        ]

    def error(self, status, message):
        return {"message": message, "status": status}

    def _page(self, asked, rows):
        page = int(asked.query["page"][0])
        shown = rows[(page - 1) * PAGE : page * PAGE]
        return {"rows": shown, "total": len(rows), "pages": -(-len(rows) // PAGE), "page": page}


class Composio(StandIn):
    NAME, ROOT, KEY_HEADER, EXECUTE, EVENTS = (
        "composio",
        "/api/v3.1",
        "x-api-key",
        "/execute/",
        "/trigger/logs",
    )
    SEND, READ, EVENT = "GMAIL_SEND_EMAIL", "GMAIL_FETCH_EMAILS", "GITHUB_ISSUE_ADDED_EVENT"
    READ_ARGUMENTS = {"data": {"max_results": 1}}  # noqa: RUF012

    def route(self, asked, line):
        tools = {
            self.SEND: self._tool(self.SEND, "Send Email", ["openWorldHint"], ["to"]),
            self.READ: self._tool(self.READ, "Fetch emails", ["readOnlyHint"], []),
        }
        if line == "GET /connected_accounts":
            return self._page(asked, list(map(self._account, self.apps)))
        if line == "GET /tools":
            return self._page(asked, list(tools.values()) if asked.query["toolkit_slug"] == ["gmail"] else [])
        if line.startswith("GET /tools/"):
            return tools.get(line.removeprefix("GET /tools/"))
        if self.EXECUTE in line:
            return {"data": self.reply, "error": None, "successful": True, "log_id": "log_1"}
        if line == "GET /triggers_types":
            texts = dict.fromkeys(("name", "description", "instructions", "version"), "")
            kind = {"slug": self.EVENT, "config": {}, "payload": {}, "type": "webhook", **texts}
            is_github = asked.query["toolkit_slugs"] == ["github"]
            return self._page(asked, [kind | {"toolkit": self._toolkit("github")}] if is_github else [])
        if line == f"POST /trigger_instances/{self.EVENT}/upsert":
            made = {"trigger_id": f"ti_{uuid.uuid4().hex[:12]}"}
            self.listeners[made["trigger_id"]] = made
            return made
        if line == "POST /internal/trigger/logs":
            since, start = asked.json["from"] / 1000, int(asked.json.get("cursor", 0))
            logs = [e for e in self.events if datetime.fromisoformat(e["createdAt"]).timestamp() >= since]
            cursor = str(start + PAGE) if start + PAGE < len(logs) else None
            return {"data": logs[start : start + PAGE], "nextCursor": cursor}
        return self.listeners.pop(line.removeprefix("DELETE /trigger_instances/manage/"), None)

    def event(self, listener, payload, at):
        both = {"id": str(uuid.uuid4()), "type": "trigger", "clientId": "c", "connectionId": "ca_github"}
        meta = {"provider": "github", "createdAt": at, "updatedAt": at, "triggerNanoId": listener}
        meta |= {"triggerName": self.EVENT, "triggerClientPayload": json.dumps(payload)}
        return both | {
            "appName": "github",
            "entityId": "ana",
            "status": "success",
            "createdAt": at,
            "meta": both | meta,
        }

    def sent(self):
        return [each.json["arguments"] for each in self.calls if each.path.endswith(self.SEND)]

    def error(self, status, message):
        return {"error": {"message": message, "code": 1, "slug": "Error", "status": status}}

    def _account(self, app):
        scheme = {"id": "ac_1", "auth_scheme": "OAUTH2", "is_composio_managed": True, "is_disabled": False}
        state = {"authScheme": "OAUTH2", "val": {"status": "ACTIVE", "access_token": "token-of-the-app"}}
        dates = dict.fromkeys(("created_at", "updated_at"), "2026-01-01T00:00:00Z")
        standing = {
            "status": "ACTIVE",
            "is_disabled": False,
            "auth_config": scheme,
            "state": state,
            "data": {},
        }
        return {"id": f"ca_{app}", "toolkit": {"slug": app}, "user_id": "ana", **standing, **dates}

    def _toolkit(self, slug):
        return {"slug": slug, "name": slug, "logo": ""}

    def _tool(self, slug, name, tags, required):
        versions = {"version": "20260101_00", "available_versions": ["20260101_00"], "is_deprecated": False}
        return versions | {
            "slug": slug,
            "name": name,
            "description": "Takes to, subject and body.",
            "toolkit": self._toolkit("gmail"),
            "input_parameters": {"type": "object", "required": required},
            "output_parameters": {},
            "no_auth": False,
            "scopes": [],
            "tags": tags,
            "deprecated": versions | {"displayName": name, "toolkit": {"logo": ""}},
        }

    def _page(self, asked, items):
        start = int(asked.query.get("cursor", [0])[0])
        counts = {
            "total_items": len(items),
            "total_pages": -(-len(items) // PAGE),
            "current_page": 1 + start // PAGE,
        }
        cursor = str(start + PAGE) if start + PAGE < len(items) else None
        return {"items": items[start : start + PAGE], "next_cursor": cursor, **counts}


class _Handler(BaseHTTPRequestHandler):
    def respond(self):
        address, headers = urlsplit(self.path), {name.lower(): value for name, value in self.headers.items()}
        sent = self.rfile.read(int(headers.get("content-length", 0)))
        asked = Asked(self.command, address.path, parse_qs(address.query), headers, sent)
        status, body, more = self.server.stand_in.answer(asked)
        if status is None:
            return
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in {
                "Content-Type": "application/json",
                "Content-Length": len(data),
                **more,
            }.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(data)

    do_GET = do_POST = do_DELETE = respond

    def log_message(self, *_):
        pass


@contextmanager
def stand_in(kind):
    """Its `settings` point an office at it."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.stand_in = provider = kind()
        provider.url = f"http://127.0.0.1:{server.server_port}"
        provider.settings = {f"{kind.NAME}_base_url": provider.url, f"{kind.NAME}_api_key": KEY}
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield provider
        finally:
            server.shutdown()
