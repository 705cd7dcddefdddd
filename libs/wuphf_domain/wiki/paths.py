"""Which paths exist in a wiki, and which a caller may write."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Literal

from wuphf_domain.errors import Conflict, Invalid
from wuphf_domain.limits import NAME_BYTES, PATH_BYTES
from wuphf_domain.text import one_line

DocumentKind = Literal["page", "artifact", "notebook"]

ARTIFACTS = "wiki/artifacts/"
_FORBIDDEN_CHARACTER = re.compile(r"[\x00-\x1f\x7f\\\ud800-\udfff]")
# Every spelling that some file system takes for ".git".
_GIT_FOLDER = re.compile(r"(\.git|git~1)[. ]*(:.*)?")
_NOTEBOOK = re.compile(r"agents/[^/]+/notebook/")


def fold(name: str) -> str:
    """Equal for names that macOS takes for one: it ignores case, composition and invisible characters."""
    folded = unicodedata.normalize("NFD", name).casefold()
    return folded if folded.isascii() else "".join(c for c in folded if unicodedata.category(c) != "Cf")


@lru_cache(maxsize=1024)
def check_path(path: str) -> str:
    """A path that stays inside the wiki and out of its `.git`."""
    shown = f"The path '{one_line(path, 80)}'"
    if found := _FORBIDDEN_CHARACTER.search(path):
        raise Invalid(f"{shown} holds a character that no path may: {found[0]!a}.")
    if len(path.encode()) > PATH_BYTES:
        raise Invalid(f"{shown} is longer than {PATH_BYTES} bytes.")
    names = path.split("/")
    if path.startswith("/") or ".." in names:
        raise Invalid(f"{shown} leaves the wiki. Give it from the wiki's root, as in team/people/ana.md.")
    for name in names:
        if name in ("", "."):
            raise Invalid(f"{shown} has an empty part.")
        if _GIT_FOLDER.fullmatch(fold(name)):
            raise Invalid(f"{shown} enters .git, which is not part of the wiki.")
        if len(name.encode()) > NAME_BYTES:
            raise Invalid(f"{shown} has a name longer than {NAME_BYTES} bytes.")
    return path


def check_team_path(path: str) -> str:
    """A path that people and agents may write. The rest of the wiki is written by the office's own rules."""
    if not check_path(path).startswith("team/"):
        raise Invalid(f"The path '{path}' is not under team/, where pages live.")
    if is_hidden(path):
        raise Invalid(f"The path '{path}' has a part that starts with a dot; those are kept for the office.")
    return path


def check_page_path(path: str) -> str:
    if not is_markdown(check_team_path(path)):
        raise Invalid(f"The path '{path}' does not end in .md.")
    return path


def crosses_link(name: str) -> Invalid:
    return Invalid(f"'{name}' is a symbolic link, which may lead out of the wiki.")


def is_hidden(path: str) -> bool:
    return path.startswith(".") or "/." in path


def is_markdown(path: str) -> bool:
    return path.lower().endswith((".md", ".markdown"))


def kind_of(path: str) -> DocumentKind | None:
    """What a file is to search, if anything. The catalog under index/ only repeats titles."""
    if not is_markdown(path) or is_hidden(path) or path.startswith("index/"):
        return None
    if path.startswith(ARTIFACTS):
        return "artifact"
    return "notebook" if _NOTEBOOK.match(path) else "page"


def stem_of(path: str) -> str:
    return path.rpartition("/")[2].rpartition(".")[0]


def folders_of(path: str) -> Iterator[str]:
    """The folders that hold a path, outermost first."""
    return (path[: slash.start()] for slash in re.finditer("/", path))


class Names:
    """The names in a wiki, to refuse one that would clash with another on any machine that clones it."""

    def __init__(self, files: Iterable[str] = ()) -> None:
        self._files: set[str] = set()
        # By folder, how many files it holds at any depth.
        self._folders: Counter[str] = Counter()
        self._spellings: dict[str, str] = {}
        for path in files:
            self.add(path)

    def add(self, path: str) -> None:
        if path in self._files:
            return
        self._files.add(path)
        self._spellings.setdefault(fold(path), path)
        for folder in folders_of(path):
            if folder not in self._folders:
                self._spellings.setdefault(fold(folder), folder)
            self._folders[folder] += 1

    def remove(self, path: str) -> None:
        self._files.remove(path)
        self._spellings.pop(fold(path), None)
        for folder in folders_of(path):
            self._folders[folder] -= 1
            if not self._folders[folder]:
                del self._folders[folder]
                self._spellings.pop(fold(folder), None)

    def check_free(self, path: str) -> None:
        if path in self._folders:
            raise Conflict(f"'{path}' is a folder.")
        for name in (*folders_of(path), path):
            if name != path and name in self._files:
                raise Conflict(f"'{name}' is a file, so it cannot hold '{path}'.")
            is_new = name not in self._files and name not in self._folders
            if is_new and (twin := self._spellings.get(fold(name))):
                raise Conflict(
                    f"'{name}' differs from '{twin}' only in letter case or Unicode form, and on macOS the "
                    f"two would be one. Use '{twin}', or another name."
                )
