"""Reading a repository. Safe from any thread, and beside any writer."""

import os
import stat
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import git
from git.objects.fun import tree_entries_from_data

from wuphf_domain.wiki.paths import folders_of

REGULAR_MODE, EXECUTABLE_MODE, SYMLINK_MODE = "100644", "100755", "120000"

_CONFIG = {
    # Git's default syncs neither a ref nor a small import.
    "core.fsync": "committed,index",
    "fastimport.unpackLimit": "0",
    "gc.auto": "0",
    # An adopted repository's or a person's own settings must not run programs or change what we parse.
    "core.hooksPath": os.devnull,
    "core.fsmonitor": "false",
    "core.splitIndex": "false",
    "core.autocrlf": "false",
    "log.showSignature": "false",
    "log.mailmap": "false",
    "log.showRoot": "true",
    "log.follow": "false",
    "i18n.logOutputEncoding": "UTF-8",
}
# GitPython keeps `git cat-file` running, and that holds on to every pack that a repack has deleted.
_READER_SECONDS = 60


class Entry(NamedTuple):
    mode: str
    blob: str

    @property
    def is_file(self) -> bool:
        """Not a symbolic link or a submodule."""
        return self.mode in (REGULAR_MODE, EXECUTABLE_MODE)

    @property
    def is_folder(self) -> bool:
        return stat.S_ISDIR(int(self.mode, 8))


class Difference(NamedTuple):
    path: str
    old: Entry | None
    new: Entry | None


@dataclass(frozen=True)
class Logged:
    commit: str
    author_email: str
    trailers: dict[str, str]
    paths: tuple[str, ...]


class Repository:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self._repo = git.Repo(self.root)
        self.git_folder = Path(self._repo.git_dir)
        self.shared_folder = Path(self._repo.common_dir)
        self._repo.git.update_environment(GIT_CONFIG_COUNT=str(len(_CONFIG)))
        for number, (key, value) in enumerate(_CONFIG.items()):
            self._repo.git.update_environment(
                **{f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
            )
        self._reader_lock = threading.Lock()
        self._reader_started = time.monotonic()
        # The work tree and the next write both ask what the last commit changed.
        self._diff_tree = lru_cache(maxsize=2)(
            lambda old, new: self.run("diff-tree", "-r", "-z", "--no-renames", old, new)
        )

    def close(self) -> None:
        with self._reader_lock:
            self._repo.git.clear_cache()

    def run(self, *arguments: str, stdin: bytes = b"", check: bool = True, **environment: str) -> bytes:
        # From a file, git can never be handed half of its input by a process that dies.
        with tempfile.TemporaryFile() as source:
            source.write(stdin)
            source.seek(0)
            output: bytes = self._repo.git.execute(
                ["git", *arguments],
                istream=source,
                stdout_as_string=False,
                strip_newline_in_stdout=False,
                with_exceptions=check,
                env=environment,
            )
        return output

    def line(self, *arguments: str, check: bool = True) -> str:
        return os.fsdecode(self.run(*arguments, check=check)).strip()

    def head(self) -> str | None:
        """None until the first commit."""
        try:
            return git.SymbolicReference.dereference_recursive(self._repo, "HEAD")
        except ValueError:
            return None

    def branch(self) -> str | None:
        """The full name of the branch that is checked out, if one is."""
        return None if self._repo.head.is_detached else str(self._repo.head.reference.path)

    def has_commit(self, commit: str) -> bool:
        return self._identify(commit, "commit") is not None

    def has_blob(self, blob: str) -> bool:
        return self._identify(blob, "blob") is not None

    def blob_at(self, commit: str, path: str) -> str | None:
        return self._identify(f"{commit}:{path}", "blob")

    def content(self, blob: str) -> bytes:
        with self._reader() as reader:
            return reader.get_object_data(blob)[3]

    def size(self, blob: str) -> int:
        with self._reader() as reader:
            return reader.get_object_header(blob)[2]

    def entries_along(self, commit: str, path: str) -> dict[str, Entry]:
        """The entry of each folder on the way to a path, and of the path, as far as they exist."""
        entries, parent = {}, f"{commit}^{{tree}}"
        for name in (*folders_of(path), path):
            listing = {
                leaf: (blob, mode) for blob, mode, leaf in tree_entries_from_data(self.content(parent))
            }
            if (found := listing.get(name.rpartition("/")[2])) is None:
                break
            entries[name] = Entry(f"{found[1]:06o}", parent := found[0].hex())
            if not stat.S_ISDIR(found[1]):
                break
        return entries

    def files(self, commit: str) -> dict[str, Entry]:
        listing = self.run("ls-tree", "-r", "-z", commit)
        rows = (row.split("\t", 1) for row in os.fsdecode(listing).split("\0")[:-1])
        return {path: Entry(*details.split()[::2]) for details, path in rows}

    def differences(self, old: str | None, new: str) -> list[Difference]:
        """Between two ids, never names."""
        if old is None:
            return [Difference(path, None, entry) for path, entry in self.files(new).items()]
        fields = os.fsdecode(self._diff_tree(old, new)).split("\0")
        return [
            parse_difference(details, path) for details, path in zip(fields[0::2], fields[1::2], strict=False)
        ]

    def distance(self, old: str | None, new: str) -> int:
        """How many commits lead to `new` and not to `old`."""
        return int(self.line("rev-list", "--count", f"{old}..{new}" if old else new))

    def contains(self, commit: str, ancestor: str) -> bool:
        return self.has_commit(ancestor) and self.line("rev-list", "-n1", ancestor, f"^{commit}") == ""

    def log(self, *revisions: str, with_paths: bool = False, touching: Sequence[str] = ()) -> list[Logged]:
        """Oldest first. With paths, only the branch's own line, each commit against its first parent."""
        paths: Sequence[str] = ("--first-parent", "--diff-merges=first-parent", "--name-only", "--no-renames")
        # No path is empty or absolute, so a field that starts with a slash starts a commit.
        layout = "--format=/%H%n%ae%n%(trailers:only,unfold)"
        options = ("-z", "--reverse", layout, *(paths if with_paths else ["--no-patch"]))
        only = [f":(literal){path}" for path in touching]
        output = self.run("log", *options, *revisions, "--", *only)
        return [_logged(record) for record in f"\0{os.fsdecode(output)}".split("\0/")[1:]]

    def _identify(self, name: str, kind: str) -> str | None:
        with self._reader() as reader:
            try:
                found, found_kind, _ = reader.get_object_header(name)
            except ValueError as error:
                # That is GitPython's word both for a missing object and for a reader that has died.
                if "SHA is empty" in str(error):
                    raise
                return None
        return os.fsdecode(found) if os.fsdecode(found_kind) == kind else None

    @contextmanager
    def _reader(self) -> Iterator[git.Git]:
        with self._reader_lock:
            if time.monotonic() - self._reader_started > _READER_SECONDS:
                self._repo.git.clear_cache()
                self._reader_started = time.monotonic()
            try:
                yield self._repo.git
            except (OSError, ValueError):
                self._reader_started = -_READER_SECONDS
                raise


def parse_difference(details: str, path: str) -> Difference:
    old_mode, new_mode, old_blob, new_blob, status = details.lstrip(":").split()
    old, new = Entry(old_mode, old_blob), Entry(new_mode, new_blob)
    return Difference(path, None if status == "A" else old, None if status == "D" else new)


def _logged(record: str) -> Logged:
    header, _, paths = record.partition("\0")
    commit, email, *trailers = header.split("\n")
    return Logged(
        commit=commit,
        author_email=email,
        trailers={key: value.strip() for key, _, value in (t.partition(":") for t in trailers if t)},
        paths=tuple(path for path in paths.removeprefix("\n").split("\0") if path),
    )
