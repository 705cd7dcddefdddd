"""Files copied into the wiki as they are."""

from collections import Counter
from collections.abc import Container, Iterable

from pydantic import ConfigDict, Field

from wuphf_domain.errors import Invalid
from wuphf_domain.limits import FILE_BYTES, FILES_PER_WRITE, check_size
from wuphf_domain.payloads import Binary, Value
from wuphf_domain.text import Text
from wuphf_domain.wiki.copies import Following
from wuphf_domain.wiki.paths import check_team_path, fold
from wuphf_domain.wiki.writes import FileChange, Mode, Receipt, WikiWrite, version_of


class ImportedFile(Value):
    model_config = ConfigDict(extra="forbid")

    path: Text
    content: Binary


class Import(Value):
    model_config = ConfigDict(extra="forbid")

    files: list[ImportedFile] = Field(default=[], max_length=FILES_PER_WRITE)
    overwrite: bool = Field(default=False, description="Replace a file that is there with other bytes")
    commit_message: Text = "Import files"
    follow: Following | None = Field(default=None, description="Set by `wuphf import --follow`")


class Imported(Value):
    commit_sha: str
    differing: list[str] = Field(description="Paths that were there with other bytes, and were left alone")


def import_write(request: Import, author: str) -> WikiWrite:
    follow = request.follow
    if not request.files and not follow:
        raise Invalid("files: There are none to import.")
    changes = follow.changes() if follow else []
    mode: Mode = "replace" if request.overwrite else "keep"
    for file in request.files:
        path = follow.check_inside(file.path) if follow else check_team_path(file.path)
        check_size(f"'{path}'", len(file.content), FILE_BYTES)
        changes.append(FileChange(path=path, content=file.content, mode=mode))
    path, count = Counter(change.path for change in changes).most_common(1)[0]
    if count > 1:
        raise Invalid(f"The path '{path}' is given {count} times.")
    return WikiWrite(
        author=author, message=request.commit_message, changes=tuple(changes), is_from_outside=True
    )


def outcome(request: Import, receipt: Receipt) -> Imported:
    differing = [f.path for f in request.files if receipt.versions.get(f.path) != version_of(f.content)]
    return Imported(commit_sha=receipt.commit, differing=differing)


def distinct_names(paths: Iterable[str], present: Container[str] = ()) -> dict[str, str]:
    """For each path, one that no file system takes for another of them.

    Folders that differ only in case become one. Of such files, one that is `present` in the wiki keeps
    its name, or else the first.
    """
    paths = sorted(paths, key=lambda path: path not in present)
    wanted = {fold(path) for path in paths}
    folders: dict[str, str] = {}
    taken: set[str] = set()
    chosen = {}
    for path in paths:
        *parents, name = path.split("/")
        folder = ""
        for parent in parents:
            folder = folders.setdefault(fold(f"{folder}{parent}/"), f"{folder}{parent}/")
        stem, dot, suffix = name.rpartition(".") if "." in name else (name, "", "")
        candidate, number = folder + name, 1
        while fold(candidate) in taken or (number > 1 and fold(candidate) in wanted):
            number += 1
            candidate = f"{folder}{stem} ({number}){dot}{suffix}"
        taken.add(fold(candidate))
        chosen[path] = candidate
    return chosen
