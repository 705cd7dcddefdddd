"""A small OpenClaw gateway that can be made to fail. Its frames follow the real one's docs and answers."""

import base64
import hashlib
import json
import threading
import time
import uuid
from contextlib import contextmanager, suppress

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

TOKEN = "token-of-the-gateway"
_SHOWN_CHARACTERS = 8_000


class Refused(Exception):
    def __init__(self, code, message, cause="", pause=None, **details):
        self.error = {"code": code, "message": message, "details": {"code": cause, **details}}
        if pause:
            self.error |= {"retryable": True, "retryAfterMs": pause}


class Session:
    def __init__(self, gateway, key, label):
        self.key, self.label, self.rows, self.asked = key, label, [], []
        # From a message's text to its answer. With None, the run goes on until the test ends it.
        self.answer = lambda text: "Noted."
        self.running, self.runs, self.reads = None, {}, 0
        self.is_broken, self.pause_ms, self.refused_at = False, 250, []
        self._gateway = gateway

    def add(self, role, content, run=None, **more):
        record = {"id": uuid.uuid4().hex, "recordTimestampMs": int(time.time() * 1000), "runId": run}
        self.rows.append({"role": role, "content": content, "__openclaw": record, **more})
        self._gateway.announce("session.message", {"sessionKey": self.key, "message": self.rows[-1]})

    def say(self, text, why="stop"):
        self.add("assistant", [{"type": "text", "text": text}], self.running, stopReason=why)

    def finish(self, text="", error=""):
        if text:
            self.say(text)
        self.runs[self.running] = {"status": "error", "error": error} if error else {"status": "ok"}
        self.running = None
        self._gateway.announce("chat", {"sessionKey": self.key, "state": "error" if error else "final"})

    def take(self, text, run):
        """It remembers no key, as after a restart, so a repeat shows in `asked`."""
        # Read first, since a test that has seen the run begin may set the next answer.
        answer_to = self.answer
        self.asked.append(text)
        self.running = run
        self.add("user", text, idempotencyKey=f"{run}:user")
        if (answer := answer_to(text)) is not None:
            self.finish(answer)


class Gateway:
    def __init__(self):
        self.url, self.token, self.protocol = "", TOKEN, 4
        self.sessions, self.devices = {}, []
        self.is_paired = self.is_up = True
        # A method after which the socket is cut, once, before the answer.
        self.cuts_after = None
        self._sockets, self._subscribed = set(), set()

    def session(self, label=""):
        key = f"agent:main:{uuid.uuid4().hex[:8]}"
        return self.sessions.setdefault(key, Session(self, key, label))

    def cut(self):
        for socket in list(self._sockets):
            socket.close(1012)

    def announce(self, event, payload):
        for socket, key in list(self._subscribed):
            if key == payload["sessionKey"]:
                with suppress(ConnectionClosed):
                    socket.send(json.dumps({"type": "event", "event": event, "payload": payload}))

    def talk(self, socket):
        challenge = {"nonce": uuid.uuid4().hex, "ts": 1_700_000_000_000}
        self._sockets.add(socket)
        with suppress(ConnectionClosed):
            socket.send(json.dumps({"type": "event", "event": "connect.challenge", "payload": challenge}))
            for request in map(json.loads, socket):
                try:
                    result = {
                        "ok": True,
                        "payload": self._do(socket, challenge, request["method"], request["params"]),
                    }
                except Refused as refusal:
                    result = {"ok": False, "error": refusal.error}
                if request["method"] == self.cuts_after:
                    self.cuts_after = None
                    break
                socket.send(json.dumps({"type": "res", "id": request["id"], **result}))
        self._sockets.discard(socket)

    def _do(self, socket, challenge, method, params):
        key = params.get("key") or params.get("sessionKey")
        session = self.sessions.get(key)
        match method:
            case "connect":
                return self._admit(challenge, params)
            case "sessions.list":
                return {
                    "sessions": [{"key": each.key, "label": each.label} for each in self.sessions.values()]
                }
            case "sessions.describe":
                return {"session": session and {"key": key, "label": session.label}}
            case "sessions.messages.subscribe":
                self._subscribed.add((socket, key))
                return {"subscribed": True, "key": key}
            case "sessions.send" if session:
                session.take(params["message"], params["idempotencyKey"])
                return {"runId": params["idempotencyKey"], "status": "started"}
            case "sessions.send":
                raise Refused("INVALID_REQUEST", f"session not found: {key}")
            case "agent.wait":
                known = (each.runs.get(params["runId"]) for each in self.sessions.values())
                return next(filter(None, known), {"status": "timeout"})
            case "chat.message.get":
                rows = (row for row in session.rows if row["__openclaw"]["id"] == params["messageId"])
                return {"ok": True, "message": next(rows)}
            case "chat.history" if session and session.is_broken:
                session.refused_at.append(time.monotonic())
                raise Refused("UNAVAILABLE", "transcript is being rebuilt", pause=session.pause_ms)
            case "chat.history":
                if session:
                    session.reads += 1
                rows = session.rows[: len(session.rows) - params.get("offset", 0)] if session else []
                return {
                    "messages": list(map(_shown, rows[-params["limit"] :])),
                    "hasMore": len(rows) > params["limit"],
                    "nextOffset": params.get("offset", 0) + params["limit"],
                    "sessionInfo": {"hasActiveRun": bool(session and session.running)},
                }
        raise Refused("INVALID_REQUEST", f"unknown method: {method}")

    def _admit(self, challenge, params):
        client, device, token = params["client"], params["device"], params["auth"].get("token", "")
        if not self.is_up:
            raise Refused("UNAVAILABLE", "gateway starting; retry shortly")
        if not params["minProtocol"] <= self.protocol <= params["maxProtocol"]:
            raise Refused(
                "INVALID_REQUEST", "protocol mismatch", "PROTOCOL_MISMATCH", expectedProtocol=self.protocol
            )
        if token != self.token:
            raise Refused("INVALID_REQUEST", "unauthorized: gateway token mismatch", "AUTH_TOKEN_MISMATCH")
        public = base64.urlsafe_b64decode(device["publicKey"] + "==")
        signed = (
            *("v3", hashlib.sha256(public).hexdigest(), client["id"], client["mode"], params["role"]),
            *(",".join(params["scopes"]), str(challenge["ts"]), token, challenge["nonce"]),
            *(client["platform"], client["deviceFamily"]),
        )
        signature = base64.urlsafe_b64decode(device["signature"] + "==")
        Ed25519PublicKey.from_public_bytes(public).verify(signature, "|".join(signed).encode())
        self.devices.append(device["id"])
        if not self.is_paired:
            raise Refused("NOT_PAIRED", "pairing required", "PAIRING_REQUIRED", requestId="request-7")
        return {"type": "hello-ok", "protocol": self.protocol}


def _shown(row):
    if row["role"] != "assistant" or len(text := row["content"][0]["text"]) <= _SHOWN_CHARACTERS:
        return row
    cut = [{"type": "text", "text": text[:_SHOWN_CHARACTERS]}]
    return row | {"content": cut, "__openclaw": row["__openclaw"] | {"truncated": True}}


@contextmanager
def local_gateway(**options):
    gateway = Gateway()
    with serve(gateway.talk, "127.0.0.1", 0, close_timeout=1, **options) as server:
        gateway.url = f"ws://127.0.0.1:{server.socket.getsockname()[1]}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield gateway
        finally:
            gateway.cut()
