"""Making many commits with one `git fast-import`. They are on no branch until they are landed."""

import os
import re
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from wuphf_domain.text import one_line
from wuphf_git.repository import REGULAR_MODE, Logged, Repository

STAGING_REF = "refs/wuphf/staging"
_SUBJECT_CHARACTERS = 500
# Or glibc gives zlib's memory back after each object and faults it in again, which takes a fifth of the time.
_KEEP_HEAP: dict[str, Any] = {"MALLOC_TRIM_THRESHOLD_": str(2**28), "MALLOC_TOP_PAD_": str(2**22)}


class Author(NamedTuple):
    name: str
    email: str

    def __str__(self) -> str:
        name, email = (re.sub("[<>]", "", one_line(part)) for part in self)
        return f"{name} <{email}>"


class File(NamedTuple):
    content: bytes
    mode: str = REGULAR_MODE


@dataclass(frozen=True)
class Commit:
    author: Author
    subject: str
    # None deletes.
    files: Mapping[str, File | None]
    trailers: Mapping[str, str] = field(default_factory=dict)

    def as_logged(self, commit: str) -> Logged:
        return Logged(commit, self.author.email, dict(self.trailers), tuple(sorted(self.files)))

    @property
    def message(self) -> str:
        # On one line, no subject can pass for a trailer.
        subject = one_line(self.subject, _SUBJECT_CHARACTERS) or "Update the wiki"
        trailers = "".join(
            f"{key}: {one_line(value, _SUBJECT_CHARACTERS)}\n" for key, value in self.trailers.items()
        )
        return f"{subject}\n\n{trailers}" if trailers else f"{subject}\n"


def stage(repository: Repository, parent: str | None, commits: Sequence[Commit]) -> list[str]:
    """The ids of the commits, each made on top of the one before."""
    stream = b"".join(_commands(parent, commits))
    # Each commit writes its folders' listings whole, and in a large one most of the time goes to zlib.
    importing = ("-c", "pack.compression=1", "fast-import", "--quiet", "--force", "--done")
    return repository.run(*importing, stdin=stream, **_KEEP_HEAP).decode().split()


def _commands(parent: str | None, commits: Sequence[Commit]) -> Iterator[bytes]:
    when = f"{int(time.time())} {time.strftime('%z')}"
    yield f"reset {STAGING_REF}\n".encode() + (f"from {parent}\n".encode() if parent else b"")
    for mark, commit in enumerate(commits, start=1):
        yield f"commit {STAGING_REF}\nmark :{mark}\ncommitter {commit.author} {when}\n".encode()
        yield _data(commit.message.encode())
        for path, file in commit.files.items():
            if file is None:
                yield b"D %b\n" % quoted(path)
            else:
                yield b"M %b inline %b\n" % (file.mode.encode(), quoted(path))
                yield _data(file.content)
        yield b"\nget-mark :%d\n" % mark
    yield b"done\n"


def _data(content: bytes) -> bytes:
    return b"data %d\n%b\n" % (len(content), content)


def quoted(path: str) -> bytes:
    return b'"%b"' % re.sub(rb'["\\\n]', lambda found: b"\\%03o" % ord(found[0]), os.fsencode(path))
