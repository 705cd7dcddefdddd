"""A wiki's folder as it is on disk, handed to the checks of its format."""

import os
from pathlib import Path

from wuphf_domain.errors import NotFound
from wuphf_domain.limits import FILE_BYTES
from wuphf_domain.memory.contracts import Inspection, Problem
from wuphf_domain.wiki.hand_edits import is_editors_own
from wuphf_domain.wiki.paths import kind_of


def inspect(root: Path) -> list[Problem]:
    if not root.is_dir():
        raise NotFound(f"There is no wiki at {root}.")
    unreadable: dict[str, Problem] = {}

    def read(path: str) -> bytes:
        try:
            if kind_of(path) and (root / path).stat().st_size > FILE_BYTES:
                message = f"It is over {FILE_BYTES:,} bytes, so it is found by its name only."
                unreadable[path] = Problem(path, 1, message, "warning")
                return b""
            return (root / path).read_bytes()
        except OSError as error:
            unreadable[path] = Problem(path, 1, f"It cannot be read: {error.strerror}.")
            return b""

    problems = list(Inspection(_files_in(root), read).problems())
    return sorted([*problems, *unreadable.values()])


def _files_in(root: Path) -> set[str]:
    found = set()
    for folder, inner, names in os.walk(root):
        inner[:] = [name for name in inner if name != ".git"]
        for file in (Path(folder, name) for name in names):
            if file.is_file() and not file.is_symlink():
                found.add(file.relative_to(root).as_posix())
    return {path for path in found if not is_editors_own(path)}
