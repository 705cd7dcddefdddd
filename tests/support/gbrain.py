"""A stand-in for `gbrain call`, written from the manual and the source of garrytan/gbrain 0.60.

Run as a program, it takes the folder of its brain and then gbrain's own arguments.
"""

import fcntl
import json
import os
import re
import shlex
import signal
import sys
import uuid
from contextlib import contextmanager
from pathlib import Path

KILLED, SILENT = "killed", "silent"
PENDING = (10, {"error": "write_pending", "message": "The write is queued.", "state": "queued"})
LOCKED = (1, {"code": "pglite_busy", "message": "Another process has the brain open.", "retryable": True})
NO_BRAIN = (1, {"code": "no_brain", "message": "No brain configured.", "suggestion": "Run gbrain init."})
FAILED = (1, {"error": "storage_error", "message": "It was not saved.", "write_request": {"state": "failed"}})


class Brain:
    def __init__(self, folder):
        self._folder = Path(folder)
        self.command = shlex.join([sys.executable, "-IS", __file__, str(folder)])

    @contextmanager
    def alone(self):
        """A brain admits one process, and the broker's health check may come during any other call."""
        with (self._folder / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield

    def load(self, name, default):
        file = self._folder / f"{name}.json"
        return json.loads(file.read_text()) if file.exists() else default

    def save(self, name, value):
        (draft := self._folder / f"{name}.draft").write_text(json.dumps(value))
        draft.replace(draft.with_suffix(".json"))

    @property
    def pages(self):
        return {slug: page["content"] for slug, page in self.load("pages", {}).items()}

    def put(self, pages):
        stamp = f"2026-01-01T00:00:00.{uuid.uuid4().int % 10**6:06}Z"
        changed = {slug: {"content": content, "updated_at": stamp} for slug, content in pages.items()}
        self.save("pages", self.load("pages", {}) | changed)

    def fail(self, operation, *faults):
        self.save(f"faults of {operation}", faults)

    def call(self, operation, given):
        self.save("calls", [*self.load("calls", []), [operation, given, sorted(os.environ)]])
        if faults := self.load(f"faults of {operation}", []):
            self.fail(operation, *faults[1:])
            return faults[0]
        pages = self.load("pages", {})
        match operation:
            case "put_page":
                uuid.UUID(given["request_id"])
                if not re.fullmatch(r"\w[\w-]*(/\w[\w-]*)*", given["slug"]):
                    return 2, {"code": "invalid_params", "message": "Invalid page_slug"}
                if given["slug"] in pages and not given.get("force"):
                    return 1, {"error": "revision_required", "write_request": {"state": "conflict"}}
                self.put({given["slug"]: given["content"]})
                return 0, {"slug": given["slug"], "status": "created_or_updated", "state": "committed"}
            case "query":
                words = re.findall(r"\w{5,}", given["query"])
                found = [slug for slug, text in self.pages.items() if any(word in text for word in words)]
                hits = [
                    {"slug": s, "chunk_text": self.pages[s].split("---\n")[-1], "score": 1} for s in found
                ]
                return 0, hits[: given["limit"]]
            case "list_pages":
                rows = [
                    {"slug": s, "source_id": "default", "updated_at": pages[s]["updated_at"]}
                    for s in sorted(pages)
                ]
                return 0, rows[given.get("offset", 0) :][: given["limit"]]
            case "get_page" if content := self.pages.get(given["slug"]):
                front = dict(re.findall(r"^(visibility): (\w+)", content, re.MULTILINE))
                return 0, {"slug": given["slug"], "frontmatter": front, "content": content}
        return 1, {"code": "page_not_found", "message": "Page not found", "retryable": False}


if __name__ == "__main__":
    _, folder, command, operation, arguments = sys.argv
    assert command == "call"
    with (brain := Brain(folder)).alone():
        outcome = brain.call(operation, json.loads(arguments))
    if outcome == KILLED:
        os.kill(os.getpid(), signal.SIGKILL)
    if outcome != SILENT:
        print(json.dumps(outcome[1], indent=2))
        sys.exit(outcome[0])
