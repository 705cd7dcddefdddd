"""Telegram's Bot API on loopback, written from its documentation, and the people who use the bot."""

import json
import re
import threading
import time
from collections import defaultdict
from contextlib import contextmanager, suppress
from html.parser import HTMLParser
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from urllib.parse import parse_qsl

TOKEN = "7000000001:AA" + "t0kEn" * 7
BOT = {"id": 7000000001, "is_bot": True, "first_name": "Office", "username": "office_bot"}
DROPPED = (None, b"")
EMPTY = (200, b"")
_TAGS = {"b", "strong", "i", "em", "u", "ins", "s", "strike", "del", "a", "code", "pre", "blockquote"}


def error(code, description, **parameters):
    more = {"parameters": parameters} if parameters else {}
    return code, json.dumps({"ok": False, "error_code": code, "description": description} | more).encode()


def too_many(seconds):
    return error(429, f"Too Many Requests: retry after {seconds}", retry_after=seconds)


class _Entities(HTMLParser):
    def __init__(self):
        super().__init__()
        self.text, self.open = "", []

    def handle_starttag(self, tag, _):
        if tag not in _TAGS or {"code", "pre"} & {*self.open} or (self.open and tag in ("code", "pre")):
            raise ValueError(f'Unsupported start tag "{tag}"')
        self.open.append(tag)

    def handle_endtag(self, tag):
        if self.open[-1:] != [tag]:
            raise ValueError(f'Unmatched end tag "{tag}"')
        self.open.pop()

    def handle_data(self, data):
        self.text += data


def as_read(html):
    """What a person sees. It raises for what Telegram would refuse."""
    if re.search("<(?!/?[a-z])|&(?!lt;|gt;|amp;|quot;|#)", html):
        raise ValueError("A < or an & is not escaped")
    parser = _Entities()
    parser.feed(html)
    parser.close()
    if parser.open:
        raise ValueError(f'Can\'t find end tag corresponding to start tag "{parser.open[-1]}"')
    return parser.text


class Chat:
    def __init__(self, telegram, kind, **names):
        self._telegram = telegram
        self.id = next(telegram.ids) * (1 if kind == "private" else -1)
        self.kind, self.names = kind, names
        # What the bot has said, as people see it.
        self.got, self.typing = [], 0
        self.refusal = None
        telegram.chats[self.id] = self

    @property
    def json(self):
        return {"id": self.id, "type": self.kind, **self.names}

    def message(self, sender, **fields):
        numbered = {"message_id": next(self._telegram.ids), "date": int(time.time())}
        return numbered | {"chat": self.json, "from": sender} | fields

    def says(self, sender, text=None, **fields):
        self._telegram.publish(message=self.message(sender, **({"text": text} if text else {}), **fields))

    def bot_becomes(self, status, by):
        words = "blocked by the user" if self.kind == "private" else f"kicked from the {self.kind} chat"
        self.refusal = error(403, f"Forbidden: bot was {words}") if status == "kicked" else None
        standing = {"user": BOT, "status": status, "until_date": 0}
        change = {"old_chat_member": {"user": BOT, "status": "left"}, "new_chat_member": standing}
        self._telegram.publish(my_chat_member={"chat": self.json, "from": by, "date": 1} | change)

    def upgraded(self, by=None):
        """With nobody, its notices have expired unread."""
        new = Chat(self._telegram, "supergroup", **self.names)
        upgrade = "Bad Request: group chat was upgraded to a supergroup chat"
        self.refusal = error(400, upgrade, migrate_to_chat_id=new.id)
        if by:
            self.says(by, migrate_to_chat_id=new.id)
            new.says(by, migrate_from_chat_id=self.id)
        return new


class Telegram:
    def __init__(self):
        self.ids, self.update_ids, self.chats = count(1000), count(500_000), {}
        # By method: answers to give instead, once each; and one to give until it is taken away.
        self.next_faults, self.lasting_faults = defaultdict(list), {}
        self.calls, self.unconfirmed = [], []
        self._news, self._polls = threading.Condition(), 0

    def person(self, name, **more):
        return {"id": next(self.ids), "is_bot": False, "first_name": name, **more}

    def group(self, title="Team"):
        return Chat(self, "group", title=title)

    def private(self, person):
        return Chat(self, "private", first_name=person["first_name"])

    def publish(self, **update):
        with self._news:
            self.unconfirmed.append({"update_id": next(self.update_ids), **update})
            self._news.notify_all()

    def fail(self, method, *answers):
        with self._news:
            self.next_faults[method] += answers
            self._news.notify_all()

    @contextmanager
    def failing(self, method, answer):
        with self._news:
            self.lasting_faults[method] = answer
            self._news.notify_all()
        try:
            yield
        finally:
            del self.lasting_faults[method]

    def answer(self, token, method, asked):
        with self._news:
            self.calls.append((method, asked, time.monotonic()))
            if token != TOKEN:
                return error(401, "Unauthorized")
            if method == "getUpdates":
                return self._updates(asked)
            if method == "getMe":
                return self._fault(method) or _ok(BOT | {"can_read_all_group_messages": False})
            return self._fault(method) or self._to_chat(method, asked)

    def _fault(self, method):
        return (
            self.next_faults[method].pop(0) if self.next_faults[method] else self.lasting_faults.get(method)
        )

    def _updates(self, asked):
        self._polls = mine = self._polls + 1
        self._news.notify_all()
        offset, end = int(asked.get("offset", 0)), time.monotonic() + int(asked.get("timeout", 0))
        while mine == self._polls:
            if fault := self._fault("getUpdates"):
                return fault
            self.unconfirmed = [each for each in self.unconfirmed if each["update_id"] >= offset]
            if self.unconfirmed or time.monotonic() >= end:
                return _ok(self.unconfirmed[: int(asked.get("limit", 100))])
            self._news.wait(end - time.monotonic())
        return RIVAL

    def _to_chat(self, method, asked):
        if (chat := self.chats.get(int(asked["chat_id"]))) is None:
            return error(400, "Bad Request: chat not found")
        if chat.refusal:
            return chat.refusal
        if method == "sendChatAction":
            chat.typing += 1
            return _ok(True)
        try:
            text = as_read(asked["text"]) if asked.get("parse_mode") == "HTML" else asked["text"]
        except ValueError as problem:
            return error(400, f"Bad Request: can't parse entities: {problem}")
        if len(text.encode("utf-16-le")) > 2 * 4096:
            return error(400, "Bad Request: message is too long")
        chat.got.append(text)
        return _ok(chat.message(BOT, text=text))


RIVAL = error(
    409, "Conflict: terminated by other getUpdates request; make sure that only one bot instance is running"
)


def _ok(result):
    return 200, json.dumps({"ok": True, "result": result}).encode()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        token, _, method = self.path.removeprefix("/bot").partition("/")
        asked = dict(parse_qsl(self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()))
        status, body = self.server.telegram.answer(token, method, asked)
        with suppress(ConnectionError):
            if status:
                self.send_response(status)
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def local_telegram():
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.telegram = telegram = Telegram()
        telegram.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield telegram
        finally:
            server.shutdown()
