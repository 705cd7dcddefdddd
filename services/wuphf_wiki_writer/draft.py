"""The wiki as the next write will find it: the branch, and the writes accepted before it in its group."""

import re

from wuphf_domain.wiki.copies import check_outside_copies
from wuphf_domain.wiki.paths import Names, check_path
from wuphf_domain.wiki.writes import FileChange, WikiWrite, apply, version_of
from wuphf_git.commits import File
from wuphf_git.repository import REGULAR_MODE, Difference, Entry, Repository
from wuphf_wiki_writer.snapshot import Snapshot

_OBJECT_ID = re.compile("[0-9a-f]{7,40}")


class Draft(Snapshot):
    """Its head is None while it holds changes that have not landed."""

    def __init__(self, repository: Repository) -> None:
        super().__init__(repository)
        self._names = Names()
        self._unlanded: dict[str, bytes] = {}
        self._unlanded_blobs: dict[str, bytes] = {}
        self._as_landed: dict[str, Entry | None] = {}

    def content(self, path: str) -> bytes | None:
        return self._unlanded[path] if path in self._unlanded else super().content(path)

    def blob(self, version: str) -> bytes | None:
        return self._unlanded_blobs[version] if version in self._unlanded_blobs else super().blob(version)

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
        check_outside_copies(write, self.content)
        for change in write.changes:
            path = check_path(change.path)
            self.check_name(path)
            own_names.check_free(path)
            own_names.add(path)
            current = contents[path] if path in contents else self.content(path)
            contents[path] = apply(self._naming_a_blob(change), current)
        changed = {
            path: None if content is None else self.file(path, content)
            for path, content in contents.items()
            if (None if content is None else version_of(content)) != self.version(path)
        }
        for path, file in changed.items():
            self._put(path, file)
        return changed

    def differences(self) -> list[Difference]:
        """From the branch. What goes comes first, since a file may want a folder's name."""
        changes = (Difference(path, old, self._entries.get(path)) for path, old in self._as_landed.items())
        return sorted((each for each in changes if each.old != each.new), key=lambda each: bool(each.new))

    def landed(self, head: str) -> None:
        self._as_landed.clear()
        self.head = head
        self._unlanded.clear()
        self._unlanded_blobs.clear()

    def _put(self, path: str, file: File | None) -> None:
        self.head = None
        self._as_landed.setdefault(path, self._entries.get(path))
        self._enter(path, file and Entry(file.mode, version_of(file.content)))
        if file is None:
            self._unlanded.pop(path, None)
        else:
            self._unlanded[path] = self._unlanded_blobs[self._entries[path].blob] = file.content

    def _enter(self, path: str, entry: Entry | None) -> None:
        super()._enter(path, entry)
        (self._names.add if entry else self._names.remove)(path)

    def _naming_a_blob(self, change: FileChange) -> FileChange:
        """A caller may name the version that it read by the commit at which it read it."""
        expected = change.expected_version
        if expected and expected != self.version(change.path) and _OBJECT_ID.fullmatch(expected):
            blob = self._repository.blob_at(expected, change.path)
            return change.model_copy(update={"expected_version": blob or expected})
        return change
