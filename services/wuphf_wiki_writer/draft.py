"""The wiki as the next write will find it: the branch, and the writes accepted before it in its group."""

import re

from wuphf_domain.errors import Conflict
from wuphf_domain.wiki.copies import check_outside_copies
from wuphf_domain.wiki.paths import Names, check_path
from wuphf_domain.wiki.writes import FileChange, WikiWrite, apply, version_of
from wuphf_git.commits import File
from wuphf_git.repository import REGULAR_MODE, Entry, Repository

_OBJECT_ID = re.compile("[0-9a-f]{7,40}")


class Draft:
    def __init__(self, repository: Repository, head: str) -> None:
        # None while the draft holds changes that have not landed.
        self.head: str | None = head
        self._repository = repository
        self._entries = repository.files(head)
        self._names = Names(self._entries)
        self._unlanded: dict[str, bytes] = {}

    def version(self, path: str) -> str | None:
        return entry.blob if (entry := self._entries.get(path)) else None

    def versions(self, write: WikiWrite) -> dict[str, str]:
        return {change.path: self.version(change.path) or "" for change in write.changes}

    def file(self, path: str, content: bytes) -> File:
        entry = self._entries.get(path)
        return File(content, entry.mode if entry and entry.is_file else REGULAR_MODE)

    def check_name(self, path: str) -> None:
        self._names.check_free(path)

    def accept(self, write: WikiWrite) -> dict[str, File | None]:
        """The files that the write changes. If it is refused, the draft is as it was."""
        contents: dict[str, bytes | None] = {}
        own_names = Names()
        check_outside_copies(write, self._content)
        for change in write.changes:
            path = check_path(change.path)
            self.check_name(path)
            own_names.check_free(path)
            own_names.add(path)
            current = contents[path] if path in contents else self._content(path)
            contents[path] = apply(self._naming_a_blob(change), current)
        changed = {
            path: None if content is None else self.file(path, content)
            for path, content in contents.items()
            if (None if content is None else version_of(content)) != self.version(path)
        }
        for path, file in changed.items():
            self._put(path, file)
        return changed

    def _put(self, path: str, file: File | None) -> None:
        self.head = None
        if file is None:
            del self._entries[path]
            self._names.remove(path)
            self._unlanded.pop(path, None)
        else:
            self._entries[path] = Entry(file.mode, version_of(file.content))
            self._names.add(path)
            self._unlanded[path] = file.content

    def landed(self, head: str) -> None:
        self.head = head
        self._unlanded.clear()

    def _content(self, path: str) -> bytes | None:
        if path in self._unlanded:
            return self._unlanded[path]
        if (entry := self._entries.get(path)) is None:
            return None
        if not entry.is_file:
            raise Conflict(f"'{path}' is a symbolic link or a submodule, not a file.")
        return self._repository.content(entry.blob)

    def _naming_a_blob(self, change: FileChange) -> FileChange:
        """A caller may name the version that it read by the commit at which it read it."""
        expected = change.expected_version
        if expected and expected != self.version(change.path) and _OBJECT_ID.fullmatch(expected):
            blob = self._repository.blob_at(expected, change.path)
            return change.model_copy(update={"expected_version": blob or expected})
        return change
