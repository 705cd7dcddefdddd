"""What a person has changed and not committed. Looking takes no lock, so it is in nobody's way."""

import logging
import os
import shutil
import threading
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from wuphf_domain.limits import FILE_BYTES
from wuphf_domain.wiki.hand_edits import is_editors_own
from wuphf_domain.wiki.writes import version_of
from wuphf_git.repository import Repository
from wuphf_git.work_tree import Stamp, stamp_of

log = logging.getLogger(__name__)

_STATUS = ("status", "--porcelain=v2", "-z", "--no-renames", "-uall", "--ignore-submodules=all")
_FIELDS_BEFORE_PATH = {"?": 1, "1": 8, "u": 10}


class Uncommitted(NamedTuple):
    unstaged: set[str]
    # Staged, in conflict or announced with `git add -N`: the person is making a commit of these.
    staged: set[str]


class Status:
    def __init__(self, repository: Repository, scratch: Path) -> None:
        self._repository = repository
        # Git notes in the index which files it need not read again. In a copy, it can do so with no lock.
        self._index = scratch / "status-index"
        self._copied: Stamp | None = None
        self._reported: set[str] = set()
        self._turn = threading.Lock()

    def look(self) -> Uncommitted:
        with self._turn:
            self._copy_index()
            output = self._repository.run(*_STATUS, GIT_INDEX_FILE=str(self._index))
        unstaged, staged = set(), set()
        for row in os.fsdecode(output).split("\0"):
            match row.split(" ", _FIELDS_BEFORE_PATH.get(row[:1], 0)):
                case ["?", path]:
                    unstaged.add(path)
                case ["1", ".M" | ".D" | ".T", _, _, mode, mode_on_disk, _, blob, path]:
                    if mode != mode_on_disk or not self._has_same_bytes(path, blob):
                        unstaged.add(path)
                case ["1" | "u", *_, path]:
                    staged.add(path)
        return Uncommitted(
            {path for path in unstaged - staged if not is_editors_own(path) and self._can_commit(path)},
            {path for path in staged if not is_editors_own(path)},
        )

    def _has_same_bytes(self, path: str, blob: str) -> bool:
        """Git calls a file changed if .gitattributes wants other line ends than the office stored."""
        file = self._repository.root / path
        with suppress(OSError):
            is_small = file.is_file() and file.stat().st_size <= FILE_BYTES
            return is_small and version_of(file.read_bytes()) == blob
        return False

    def _copy_index(self) -> None:
        index = self._repository.git_folder / "index"
        if (stamp := stamp_of(index)) and stamp == self._copied:
            return
        for stale in (self._index, self._index.with_suffix(".lock")):
            stale.unlink(missing_ok=True)
        with suppress(FileNotFoundError):
            shutil.copy2(index, self._index)
        self._copied = stamp

    def _can_commit(self, path: str) -> bool:
        file = self._repository.root / path
        if path.endswith("/"):
            reason = "it is a git repository of its own"
        elif file.is_file() and not file.is_symlink() and not os.access(file, os.R_OK):
            reason = "the office has no permission to read it"
        else:
            return True
        if path not in self._reported:
            self._reported.add(path)
            log.warning("Not committed, since %s: %r", reason, path)
        return False
