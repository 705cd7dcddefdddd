"""The files of the wiki as a command finds them and leaves them."""

from collections import defaultdict
from datetime import datetime
from typing import NamedTuple, Protocol

from wuphf_domain.memory.rows import as_line
from wuphf_domain.payloads import Value
from wuphf_domain.text import decode, with_lines
from wuphf_domain.wiki.writes import FileChange, WikiWork, WikiWrite


class Files(Protocol):
    def version(self, path: str) -> str | None: ...
    def content(self, path: str) -> bytes | None: ...


class Outcome(NamedTuple):
    commit_message: str
    # For the sender. It goes into a trailer, so it holds ids and counts, and no text.
    result: dict[str, str]


class Edits:
    """Changes are gathered here. The wiki is not touched."""

    def __init__(self, wiki: Files, actor: str, now: datetime) -> None:
        self.actor, self.now = actor, now
        self._wiki = wiki
        # None for one that is removed.
        self._files: dict[str, bytes | None] = {}
        self._new_lines: dict[str, list[str]] = defaultdict(list)

    def has(self, path: str) -> bool:
        if path in self._new_lines:
            return True
        return (self._files[path] if path in self._files else self._wiki.version(path)) is not None

    def content(self, path: str) -> bytes | None:
        content = self._files[path] if path in self._files else self._wiki.content(path)
        return with_lines(content or b"", self._new_lines[path]) if path in self._new_lines else content

    def text(self, path: str) -> str:
        return decode(self.content(path) or b"")

    def put(self, path: str, content: str | bytes | None) -> None:
        self._files[path] = content.encode() if isinstance(content, str) else content

    def append(self, path: str, *rows: Value) -> None:
        self._new_lines[path] += map(as_line, rows)

    def as_write(self, work: WikiWork, outcome: Outcome) -> tuple[WikiWrite, dict[str, str]]:
        contents = {path: self.content(path) for path in (*self._files, *self._new_lines)}
        changes = tuple(
            FileChange(
                path=path,
                content=content or b"",
                mode="delete" if content is None else "replace",
                expected_version=self._wiki.version(path),
            )
            for path, content in contents.items()
            if content != self._wiki.content(path)
        )
        write = WikiWrite(
            author=work.author,
            message=outcome.commit_message,
            changes=changes,
            request_digest=work.request_digest,
        )
        return write, outcome.result
