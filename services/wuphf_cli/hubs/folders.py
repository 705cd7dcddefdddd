"""A skill as a folder on this machine."""

import os
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from wuphf_domain.errors import Conflict, Invalid, TooLarge
from wuphf_domain.learning.places import ENTRY_FILE
from wuphf_domain.learning.skill_files import check_extent
from wuphf_domain.limits import SKILL_FILES
from wuphf_domain.text import one_line
from wuphf_domain.wiki.paths import check_path


class Folder(NamedTuple):
    files: dict[str, bytes]
    # Hidden files and Python's caches, which the wiki does not keep.
    left_out: list[str]


def entry_in(folder: Path) -> Path | None:
    return next((path for path in sorted(folder.glob("*")) if path.name.upper() == ENTRY_FILE.upper()), None)


def read_folder(entry: Path, folder: Path) -> Folder:
    left_out: list[str] = []
    paths = {ENTRY_FILE: entry}
    for path in _walk(folder, left_out) if folder.is_dir() else ():
        if path != entry:
            paths[path.relative_to(folder).as_posix()] = path
        if len(paths) > SKILL_FILES:
            raise TooLarge(f"The skill has more than {SKILL_FILES} files, which is the limit.")
    for name, path in paths.items():
        if path.is_symlink() or not path.is_file():
            raise Invalid(
                f"'{one_line(name, 80)}' is a link or a device, which may lead out of the skill's folder."
            )
    check_extent({check_path(name): path.stat().st_size for name, path in paths.items()})
    return Folder({name: path.read_bytes() for name, path in paths.items()}, left_out)


def _walk(folder: Path, left_out: list[str]) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or path.name == "__pycache__":
            left_out.append(path.name)
        elif path.is_dir() and not path.is_symlink():
            yield from _walk(path, left_out)
        else:
            yield path


def write_files(root: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        (path := root / check_path(name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        # The wiki keeps no file modes.
        if content.startswith(b"#!"):
            path.chmod(path.stat().st_mode | 0o111)


def check_vacant(target: Path, files: Mapping[str, bytes]) -> None:
    if os.path.lexists(target):
        entry = entry_in(target)
        if entry is None or read_folder(entry, target) != Folder(dict(files), []):
            raise Conflict(f"{target} exists, with other files. `--force` replaces it.")


def replace_folder(target: Path, files: Mapping[str, bytes]) -> None:
    """No reader sees half of it."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".wuphf-") as scratch:
        write_files(new := Path(scratch, "new"), files)
        if os.path.lexists(target):
            target.rename(Path(scratch, "old"))
        new.rename(target)
