"""The files that people see and edit. Nothing here overwrites what a person wrote."""

import os
import stat
import tempfile
import threading
from collections.abc import Collection, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path

from wuphf_domain.errors import Conflict, Invalid
from wuphf_domain.wiki.paths import crosses_link, folders_of
from wuphf_domain.wiki.writes import version_of
from wuphf_git.repository import EXECUTABLE_MODE, Difference, Repository

Stamp = tuple[int, ...]

_FILES_AT_ONCE = 128


def stamp_of(file: Path) -> Stamp | None:
    """Differs once a file has been changed, or a folder replaced. None if there is neither."""
    try:
        found = file.lstat()
    except OSError:
        return None
    if stat.S_ISDIR(found.st_mode):
        return (found.st_ino,)
    return found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns


def sync_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def write_durably(file: Path, content: bytes) -> None:
    with file.open("wb") as opened:
        opened.write(content)
        opened.flush()
        os.fsync(opened.fileno())


class WorkTree:
    def __init__(self, repository: Repository, scratch: Path) -> None:
        self._repository = repository
        self._root = repository.root
        self._scratch = scratch
        self._replacements = [scratch / f"file-{number}" for number in range(_FILES_AT_ONCE)]
        self._syncers = ThreadPoolExecutor(8)
        # How the office left what it changed, to tell its own changes from a person's without reading them.
        self._stamps: dict[str, Stamp | None] = {}
        self._stamping = threading.Lock()

    def is_as_left(self, path: str) -> bool:
        """Whether the last change at this path was the office's own. Safe from any thread."""
        with self._stamping:
            if path in self._stamps and self._stamps[path] != stamp_of(self._root / path):
                del self._stamps[path]
            return path in self._stamps

    def has_file(self, path: str) -> bool:
        """As git sees it: a symbolic link is a file, and there is nothing behind one."""
        file = self._root / path
        return file.parent.resolve() == file.parent and (file.is_symlink() or file.is_file())

    def check_writable(self, path: str) -> None:
        nearest_folder = str(self._root)
        for name in (*folders_of(path), path):
            try:
                mode = os.lstat(f"{self._root}/{name}").st_mode
            except (FileNotFoundError, PermissionError):
                break
            if stat.S_ISLNK(mode):
                raise crosses_link(name)
            if name != path and stat.S_ISDIR(mode):
                nearest_folder = f"{self._root}/{name}"
            elif name != path:
                raise Conflict(f"'{name}' is a file, so it cannot hold '{path}'.")
            elif not stat.S_ISREG(mode):
                raise Conflict(f"'{path}' is a folder.")
            elif not os.access(self._root / path, os.R_OK):
                raise Conflict(f"The office has no permission to read '{path}'.")
        if not os.access(nearest_folder, os.W_OK | os.X_OK):
            raise Conflict(f"The office has no permission to write in {nearest_folder}.")

    def read(self, path: str) -> bytes | None:
        try:
            return (self._root / path).read_bytes()
        except FileNotFoundError:
            return None

    def holds(self, path: str, blob: str | None) -> bool:
        """Whether the file is that version or, for None, is not there."""
        try:
            on_disk = self.read(path)
        except OSError:
            return False
        return self._is_version(path, on_disk, blob)

    def _is_version(self, path: str, on_disk: bytes | None, blob: str | None) -> bool:
        if on_disk is None or blob is None:
            return on_disk is None and blob is None
        if version_of(on_disk) == blob:
            return True
        # A wiki's .gitattributes may have git check files out with other line ends than it stores.
        as_stored = ("hash-object", "--stdin", f"--path={path}")
        return b"\r\n" in on_disk and self._repository.run(*as_stored, stdin=on_disk).decode().strip() == blob

    def advance(self, differences: Sequence[Difference], known: Mapping[str, bytes] = {}) -> None:
        """Bring files from their old versions to their new. Safe to repeat after a crash at any point.

        `known` holds, by blob, contents that need not be read from git.
        """
        changed_folders: set[str] = set()
        for start in range(0, len(differences), _FILES_AT_ONCE):
            some = differences[start : start + _FILES_AT_ONCE]
            for difference, replacement in zip(some, self._prepare(some, known), strict=True):
                if self._advance(difference, replacement):
                    changed_folders.add(difference.path.rpartition("/")[0])
                else:
                    replacement.unlink(missing_ok=True)
        folders = (self._root / name for name in changed_folders)
        self._sync({next(each for each in (folder, *folder.parents) if each.exists()) for folder in folders})

    def _prepare(self, differences: Sequence[Difference], known: Mapping[str, bytes]) -> list[Path]:
        """Each new version is on disk before it takes its name, or a power cut would leave an empty page."""
        written = []
        for (_, _, new), replacement in zip(differences, self._replacements, strict=False):
            if new:
                replacement.unlink(missing_ok=True)
                replacement.write_bytes(known.get(new.blob) or self._repository.content(new.blob))
                written.append(replacement)
        self._sync(written)
        return self._replacements[: len(differences)]

    def _sync(self, paths: Collection[Path]) -> None:
        """Side by side, they share the disk's flushes."""
        list((self._syncers.map if len(paths) > 1 else map)(sync_folder, paths))

    def _advance(self, difference: Difference, replacement: Path) -> bool:
        path, old, new = difference
        try:
            self.check_writable(path)
        except (Conflict, Invalid):
            # A person has since put something else there, and git will show that as their change.
            return False
        file, on_disk = self._root / path, self.read(path)
        is_untouched = self._is_version(path, on_disk, old.blob if old else None)
        if not is_untouched and (new is None or self._is_version(path, on_disk, new.blob)):
            return False
        if new is None:
            self._remove(path)
            return True
        if on_disk is not None and not is_untouched:
            base = self._repository.content(old.blob) if old else b""
            write_durably(replacement, self._merge(on_disk, base, replacement.read_bytes()) or on_disk)
        if on_disk is not None:
            replacement.chmod(stat.S_IMODE(file.stat().st_mode))
        elif new.mode == EXECUTABLE_MODE:
            replacement.chmod(0o755)
        for folder in folders_of(path):
            if not os.access(f"{self._root}/{folder}", os.F_OK):
                with self._as_own(folder):
                    (self._root / folder).mkdir(exist_ok=True)
        # A merged file holds a person's edit, which has yet to be committed.
        with self._as_own(path) if is_untouched else nullcontext():
            replacement.replace(file)
        return True

    def _remove(self, path: str) -> None:
        """With the folders that it leaves empty, as git does: a file may want their name."""
        with self._as_own(path):
            (self._root / path).unlink()
        with suppress(OSError):
            for folder in reversed(list(folders_of(path))):
                with self._as_own(folder):
                    (self._root / folder).rmdir()

    @contextmanager
    def _as_own(self, path: str) -> Iterator[None]:
        with self._stamping:
            yield
            self._stamps[path] = stamp_of(self._root / path)

    def _merge(self, by_hand: bytes, base: bytes, committed: bytes) -> bytes:
        """Both edits, between conflict markers where they clash. Empty if git takes the file for binary."""
        with tempfile.TemporaryDirectory(dir=self._scratch) as folder:
            sides = {"by hand": by_hand, "before": base, "the office": committed}
            for label, content in sides.items():
                Path(folder, label).write_bytes(content)
            return self._repository.run("-C", folder, "merge-file", "--stdout", *sides, check=False)
