"""Making every commit again without some of what it held, and removing what only the old ones reached."""

import os
import re
import shutil
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from git import GitCommandError

from wuphf_domain.errors import Conflict, Unavailable
from wuphf_git.checkout import OWN_FOLDER, Checkout
from wuphf_git.commits import quoted
from wuphf_git.repository import Difference, Entry, Repository, parse_difference
from wuphf_git.work_tree import sync_folder, write_durably

_OWN_REFS = "refs/wuphf/"
_SIDE_REF = f"{_OWN_REFS}rewriting"
_BATCH_BYTES = 32 * 2**20
# For so long, a reader may still see objects in a pack that is gone.
_STALE_READER_SECONDS = 120
_HEADER = re.compile(rb"^(?:author|committer|encoding) .*\n", re.MULTILINE)
# What git and the writer leave lying about, with messages, paths or whole files in it.
_LEFTOVERS = (
    *("*_EDITMSG", "*_MSG", "ORIG_HEAD", "FETCH_HEAD", "AUTO_MERGE", "fast_import_crash_*"),
    *("logs", "rr-cache", "lost-found", f"{OWN_FOLDER}/file*", f"{OWN_FOLDER}/tmp*"),
    *("objects/pack/*.keep", "objects/pack/.tmp-*", "objects/info/commit-graph*"),
)


class Words(NamedTuple):
    """All that a commit says: who made it and when, and its message."""

    headers: bytes
    message: bytes


@dataclass(frozen=True)
class Node:
    id: str
    parents: tuple[str, ...]
    # Against its first parent.
    differences: list[Difference]


@dataclass(frozen=True)
class Rewrite:
    # By path and old blob. None takes the file out.
    files: Mapping[tuple[str, str], str | None]
    # By commit, and by the id of an annotated tag.
    words: Mapping[str, Words]
    tags: Mapping[str, bytes]


def whole_history(repository: Repository) -> list[Node]:
    """Of every branch and tag, parents first."""
    walk = (f"--exclude={_OWN_REFS}*", "--all", "--topo-order", "--reverse", "--diff-merges=first-parent")
    # No path is empty or absolute, so a field that starts with a slash starts a commit.
    layout = ("-z", "--raw", "--no-abbrev", "--no-renames", "--format=/%H %P")
    nodes = []
    for record in f"\0{os.fsdecode(repository.run('log', *walk, *layout))}".split("\0/")[1:]:
        header, *fields = record.removesuffix("\0").split("\0")
        commit, *parents = header.split()
        pairs = zip(fields[0::2], fields[1::2], strict=False)
        nodes.append(Node(commit, tuple(parents), [parse_difference(d.lstrip(), path) for d, path in pairs]))
    return nodes


def words_of(repository: Repository, commit: str) -> Words:
    headers, _, message = repository.content(commit).partition(b"\n\n")
    return Words(b"".join(_HEADER.findall(headers + b"\n")), message)


def refs_of(repository: Repository) -> list[tuple[str, str, str]]:
    """The name, kind and object of each ref that is not an alias of another."""
    listing = repository.line("for-each-ref", "--format=%(refname) %(objecttype) %(objectname) %(symref)")
    rows = (row.split(" ") for row in f"{listing} ".split("\n") if row.strip())
    return [(name, kind, target) for name, kind, target, alias, *_ in rows if not alias]


def check_rewritable(repository: Repository) -> None:
    """A person's unfinished work would either be lost, or keep the old history alive."""
    root = repository.root
    if repository.has_commit("refs/stash"):
        raise Conflict(f"The wiki at {root} has a stash. Apply or drop it, then purge.")
    if any((repository.shared_folder / "worktrees").glob("*")):
        raise Conflict(f"The wiki at {root} has more than one work tree. Remove the others, then purge.")


class NewBlobs:
    """Stored a few at a time, since all the versions of a log may not fit in memory."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._commands = bytearray()

    def add(self, content: bytes) -> None:
        self._commands += b"blob\ndata %d\n%b\n" % (len(content), content)
        if len(self._commands) > _BATCH_BYTES:
            self.flush()

    def flush(self) -> None:
        _import(self._repository, bytes(self._commands))
        self._commands.clear()


def rewrite(checkout: Checkout, head: str, history: Sequence[Node], changes: Rewrite) -> str:
    """The new head. The branch moves last, and as in any landing, so the next start mends a crash."""
    repository = checkout.repository
    (repository.shared_folder / f"{_SIDE_REF}.lock").unlink(missing_ok=True)
    remade: dict[str, bytes] = {}
    made = _import(repository, b"".join(_commands(repository, history, changes, remade)))
    ids = dict(zip(remade, made.decode().split(), strict=True))
    updates = []
    for name, kind, old in refs_of(repository):
        new = _retag(repository, old, ids, changes) if kind == "tag" else ids.get(old, old)
        if new != old and name != repository.branch():
            updates.append(f"update {name} {new} {old}\n")
    repository.run("update-ref", "--stdin", stdin=os.fsencode("".join(updates)))
    if head in ids:
        # First, so that the mirror never meets the new head without its leave to force the push.
        write_durably(_purged_file(repository), f"{ids[head]}\n".encode())
        checkout.move(head, ids[head])
    return ids.get(head, head)


def drop_unreachable(checkout: Checkout, head: str) -> None:
    repository = checkout.repository
    own = (f"delete {name}\n" for name, _, _ in refs_of(repository) if name.startswith(_OWN_REFS))
    repository.run("update-ref", "--stdin", stdin=os.fsencode("".join(own)))
    for leftover in [each for pattern in _LEFTOVERS for each in repository.git_folder.glob(pattern)]:
        shutil.rmtree(leftover) if leftover.is_dir() else leftover.unlink(missing_ok=True)
    # The index remembers the names of folders that are gone.
    index = repository.git_folder / OWN_FOLDER / "index"
    index.unlink(missing_ok=True)
    repository.run("read-tree", head, GIT_INDEX_FILE=str(index))
    repository.run("update-index", "-q", "--refresh", check=False, GIT_INDEX_FILE=str(index))
    index.replace(repository.git_folder / "index")
    # Which has its own copy of the index made afresh.
    checkout.status.look()
    repository.run("-c", "pack.threads=1", "repack", "-a", "-d", "-n", "--quiet")
    repository.run("prune", "--expire=now")
    sync_folder(repository.shared_folder / "objects" / "pack")
    # Its reader holds the old packs open.
    repository.close()
    if _purged_file(repository).exists():
        _purged_file(repository).touch()


@contextmanager
def through_purges(repository: Repository) -> Iterator[None]:
    """For a reader in another process, whose objects a purge may take away. It has only to start again."""
    try:
        yield
    except (GitCommandError, ValueError) as error:
        if not _was_just_purged(repository):
            raise
        raise Unavailable("A purge has rewritten the wiki's history.") from error


def _was_just_purged(repository: Repository) -> bool:
    file = _purged_file(repository)
    return file.exists() and time.time() - file.stat().st_mtime < _STALE_READER_SECONDS


def _purged_file(repository: Repository) -> Path:
    return repository.git_folder / OWN_FOLDER / "purged"


def _import(repository: Repository, commands: bytes) -> bytes:
    options = ("--quiet", "--force", "--done", "--date-format=raw-permissive")
    output = repository.run("fast-import", *options, stdin=commands + b"done\n")
    sync_folder(repository.shared_folder / "objects" / "pack")
    return output


def _commands(
    repository: Repository, history: Sequence[Node], changes: Rewrite, remade: dict[str, bytes]
) -> Iterator[bytes]:
    """A commit before the first change keeps its id, and with it any signature."""
    for node in history:
        entries = {path: new and _entry(path, new, changes) for path, _, new in node.differences}
        is_same = all(entries[path] == new for path, _, new in node.differences)
        if is_same and node.id not in changes.words and remade.keys().isdisjoint(node.parents):
            continue
        mark = remade[node.id] = b":%d" % (len(remade) + 1)
        headers, message = changes.words.get(node.id) or words_of(repository, node.id)
        yield b"reset %b\ncommit %b\nmark %b\n" % (_SIDE_REF.encode(), _SIDE_REF.encode(), mark)
        yield b"%bdata %d\n%b\n" % (headers, len(message), message)
        for number, parent in enumerate(node.parents):
            yield b"%b %b\n" % (b"merge" if number else b"from", remade.get(parent, parent.encode()))
        # What goes goes first, since a file may take a folder's name.
        for path, entry in sorted(entries.items(), key=lambda each: bool(each[1])):
            yield (b"M %b" % " ".join(entry).encode() if entry else b"D") + b" %b\n" % quoted(path)
        yield b"\nget-mark %b\n" % mark


def _entry(path: str, entry: Entry, changes: Rewrite) -> Entry | None:
    blob = changes.files.get((path, entry.blob), entry.blob)
    return Entry(entry.mode, blob) if blob else None


def _retag(repository: Repository, tag: str, ids: Mapping[str, str], changes: Rewrite) -> str:
    first, _, rest = (changes.tags.get(tag) or repository.content(tag)).partition(b"\n")
    old = first.decode().removeprefix("object ")
    new = _retag(repository, old, ids, changes) if rest.startswith(b"type tag") else ids.get(old, old)
    content = b"object %b\n%b" % (new.encode(), rest)
    return repository.run("hash-object", "-t", "tag", "-w", "--stdin", stdin=content).decode().strip()
