"""A write is a list of file changes that land in one commit, or not at all."""

import hashlib
from typing import Literal, assert_never

from pydantic import Field

from wuphf_domain.errors import Conflict, Invalid
from wuphf_domain.limits import FILE_BYTES, check_size
from wuphf_domain.payloads import Binary, Payload, Value
from wuphf_domain.text import STAND_IN, Actor, is_garbled
from wuphf_domain.wiki.paths import check_page_path

PageMode = Literal["create", "replace", "append_section"]
# "keep" adds a file unless it is there, which makes artifacts and imports safe to repeat.
Mode = Literal[PageMode, "keep", "delete"]


class FileChange(Value):
    path: str
    content: Binary = b""
    mode: Mode
    expected_version: str | None = None


class WikiWork(Payload):
    """What becomes a commit. The id of its envelope is the write's id, which goes into a trailer."""

    author: Actor
    # Tells a repeat of the request from another request that reuses its id.
    request_digest: str = ""
    # Its author had text from outside the team before them, or is no member of it.
    is_from_outside: bool = False

    @property
    def subject(self) -> str:
        return f"wiki.write.{self.author}"


class WikiWrite(WikiWork):
    TYPE = "wuphf.wiki.write.v1"

    message: str
    changes: tuple[FileChange, ...]


class Written(Value):
    """What the author of one file is told."""

    path: str
    commit_sha: str
    version: str


class Receipt(Value):
    commit: str
    # By path, each file's version after the write; empty for one that is gone.
    versions: dict[str, str]
    # What a command on the memory has to tell.
    result: dict[str, str] = Field(default_factory=dict)

    def written(self, path: str) -> Written:
        return Written(path=path, commit_sha=self.commit, version=self.versions[path])


def write_page(
    author: str, path: str, text: str, mode: PageMode, message: str, expected_version: str | None
) -> WikiWrite:
    return write_text(author, check_page_path(path), text, mode, message, expected_version)


def write_text(
    author: str, path: str, text: str, mode: PageMode, message: str, expected_version: str | None
) -> WikiWrite:
    """To a path that the author is known to be allowed."""
    content = text.encode()
    check_size(f"'{path}'", len(content), FILE_BYTES)
    if mode == "append_section" and not text.strip():
        raise Invalid("The section to append is empty.")
    change = FileChange(path=path, content=content, mode=mode, expected_version=expected_version)
    return WikiWrite(author=author, message=message.strip() or f"Write {path}", changes=(change,))


def version_of(content: bytes) -> str:
    """A file's version is its git blob id, which outlives any rewriting of history."""
    return hashlib.sha1(b"blob %d\0%b" % (len(content), content), usedforsecurity=False).hexdigest()


def apply(change: FileChange, current: bytes | None) -> bytes | None:
    """The file's bytes after the change, or None if it is then not there."""
    if change.expected_version is not None:
        if current is None:
            raise Conflict(f"'{change.path}' does not exist, but the write names a version of it.")
        if version_of(current) != change.expected_version:
            raise stale(change.path, current)
    if current is None and change.mode == "delete":
        return None
    content = change.content if current is None else _over(current, change)
    if content is not None and content != current:
        check_size(f"'{change.path}'", len(content), FILE_BYTES)
    return content


def stale(path: str, current: bytes) -> Conflict:
    return Conflict(
        f"'{path}' has changed since it was read. Read it again, then repeat the edit.",
        current_sha=version_of(current),
    )


def _over(current: bytes, change: FileChange) -> bytes | None:
    match change.mode:
        case "create":
            raise Conflict(
                f"'{change.path}' already exists. Read all of it and then replace it, or append a section.",
                current_sha=version_of(current),
            )
        case "keep":
            return current
        case "delete":
            return None
        case "replace":
            if change.content != current and STAND_IN.encode() in change.content and is_garbled(current):
                raise _not_utf8(change.path)
            return change.content
        case "append_section":
            return _append(current, change)
        case _:
            assert_never(change.mode)


def _append(current: bytes, change: FileChange) -> bytes:
    """The old bytes untouched, a blank line, then the section, with the file's own line ends."""
    try:
        current.decode()
    except UnicodeDecodeError:
        raise _not_utf8(change.path) from None
    newline = b"\r\n" if b"\r\n" in current else b"\n"
    section = change.content.replace(b"\r\n", b"\n").replace(b"\n", newline)
    ends_with = 2 if not current or current.endswith(newline * 2) else int(current.endswith(newline))
    return current + newline * (2 - ends_with) + section + (b"" if section.endswith(newline) else newline)


def _not_utf8(path: str) -> Invalid:
    return Invalid(f"'{path}' is not UTF-8, so this edit would garble it. Save it as UTF-8 first.")
