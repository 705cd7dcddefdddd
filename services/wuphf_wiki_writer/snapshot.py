"""The wiki at one commit, with a directory of its entities. Moving on to another costs only what differs."""

from contextlib import suppress
from functools import partial
from typing import Self

from cachetools import LRUCache

from wuphf_domain.errors import Conflict
from wuphf_domain.learning.places import Shelves
from wuphf_domain.memory.entities import Directory
from wuphf_domain.text import mend
from wuphf_git.repository import Entry, Repository

# Of skills, each of which is read several times for one write. A larger file is not kept.
_KEPT_BYTES = 8 * 2**20


class Snapshot:
    def __init__(self, repository: Repository) -> None:
        self.head: str | None = None
        self._repository = repository
        self._entries: dict[str, Entry] = {}
        self._directory = Directory()
        self.shelves = Shelves()
        self._blobs: LRUCache[str, bytes] = LRUCache(_KEPT_BYTES, getsizeof=len)
        # Those whose files or records have changed, until whoever follows them clears it.
        self.changed_skills: set[str] = set()
        # Pages are read only once an entity is asked for, so that other writes never wait for that.
        self._not_in_directory: set[str] = set()

    def moved_to(self, head: str) -> Self:
        """This snapshot, or a new one if there is no way there from where this one is."""
        if head == self.head:
            return self
        has_way = self.head and self._repository.has_commit(self.head)
        moved = self if has_way else type(self)(self._repository)
        # What has gone goes first, for a name that has only changed its letter case.
        for path, _, entry in sorted(
            self._repository.differences(moved.head, head), key=lambda d: bool(d.new)
        ):
            moved._enter(path, entry)
        moved.head = head
        return moved

    def version(self, path: str) -> str | None:
        return entry.blob if (entry := self._entries.get(path)) else None

    def content(self, path: str) -> bytes | None:
        if (entry := self._entries.get(path)) is None:
            return None
        if not entry.is_file:
            raise Conflict(f"'{path}' is a symbolic link or a submodule, not a file.")
        return self._repository.content(entry.blob)

    def blob(self, version: str) -> bytes | None:
        if (content := self._blobs.get(version)) is None and self._repository.has_blob(version):
            content = self._repository.content(version)
            with suppress(ValueError):
                self._blobs[version] = content
        return content

    @property
    def directory(self) -> Directory:
        for path in self._not_in_directory:
            entry = self._entries.get(path)
            is_there = entry and entry.is_file and mend(path) == path
            self._directory.note_file(path, partial(self.content, path) if is_there else None)
        self._not_in_directory.clear()
        return self._directory

    def _enter(self, path: str, entry: Entry | None) -> None:
        self._not_in_directory.add(path)
        if skill := self.shelves.note(path, is_there=bool(entry and entry.is_file)):
            self.changed_skills.add(skill)
        if entry is None:
            del self._entries[path]
        else:
            self._entries[path] = entry
