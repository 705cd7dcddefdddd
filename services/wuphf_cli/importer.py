"""A folder on disk, sent to the wiki in batches. One file that cannot go in holds back no other."""

import os
import uuid
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from wuphf_cli.patience import persistently
from wuphf_client import OfficeClient
from wuphf_domain.errors import Invalid, NotFound, Refusal
from wuphf_domain.limits import FILE_BYTES, FILES_PER_WRITE, check_size
from wuphf_domain.text import is_garbled, one_line
from wuphf_domain.wiki.imports import Import, ImportedFile, distinct_names
from wuphf_domain.wiki.paths import check_team_path, is_markdown

# In base64, with its paths, a batch stays under the limit on a request.
_BATCH_BYTES = FILE_BYTES


@dataclass
class Report:
    destination: str
    copied: int = 0
    notes: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)

    def leave_out(self, name: object, reason: str | None) -> None:
        self.left_out.append(f"Left out {one_line(str(name), 300)}: {reason}")


def copy_in(client: OfficeClient, source: Path, to: str | None, *, overwrite: bool) -> Report:
    source = source.expanduser().resolve()
    if not source.exists():
        raise NotFound(f"There is no file or folder {source}.")
    folder = source if source.is_dir() else source.parent
    destination = (to or f"team/{folder.name}").rstrip("/")
    if destination != "team":
        check_team_path(destination)
    report = Report(destination)
    files = list(_walk(folder, report)) if source.is_dir() else [source]
    if not files and not report.left_out:
        raise Invalid(f"{source} holds no files, other than hidden ones.")
    message = f"Import {one_line(source.name)}"
    pages = persistently(partial(client.catalog, under=f"{destination}/"))
    present = {page.path.removeprefix(f"{destination}/") for page in pages}
    if others := sum(not is_markdown(file.name) for file in files):
        report.notes.append(f"Files that are not markdown are kept, but not searched: {others:,}.")
    for batch in _batches(_read(folder, files, present, report)):
        _send(client, Import(files=batch, overwrite=overwrite, commit_message=message), report)
    return report


def _walk(folder: Path, report: Report) -> Iterator[Path]:
    """Not what is hidden: that is another program's state, such as .git and .obsidian."""
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as error:
        report.leave_out(folder, error.strerror)
        return
    for entry in (entry for entry in entries if not entry.name.startswith(".")):
        if entry.is_dir(follow_symlinks=False):
            yield from _walk(Path(entry), report)
        elif entry.is_file(follow_symlinks=False):
            yield Path(entry)
        else:
            report.notes.append(f"Passed over {one_line(entry.path, 300)}: it is a link or a special file.")


def _read(folder: Path, files: list[Path], present: set[str], report: Report) -> Iterator[ImportedFile]:
    for own_name, name in distinct_names((f.relative_to(folder).as_posix() for f in files), present).items():
        file = folder / own_name
        try:
            path = check_team_path(f"{report.destination}/{name}")
            check_size("It", file.stat().st_size, FILE_BYTES)
            content = file.read_bytes()
        except Refusal as refusal:
            report.leave_out(file, refusal.message)
            continue
        except OSError as error:
            report.leave_out(file, error.strerror)
            continue
        if name != own_name:
            report.notes.append(f"{own_name} is now {name}: on macOS its name would be taken for another's.")
        if is_markdown(path) and is_garbled(content):
            report.notes.append(
                f"{own_name} is not UTF-8. Its bytes are kept, but search will miss some words."
            )
        yield ImportedFile(path=path, content=content)


def _batches(files: Iterator[ImportedFile]) -> Iterator[list[ImportedFile]]:
    batch: list[ImportedFile] = []
    size = 0
    for file in files:
        if batch and (len(batch) == FILES_PER_WRITE or size + len(file.content) > _BATCH_BYTES):
            yield batch
            batch, size = [], 0
        batch.append(file)
        size += len(file.content)
    if batch:
        yield batch


def _send(client: OfficeClient, request: Import, report: Report) -> None:
    try:
        imported = persistently(partial(client.import_files, request, key=uuid.uuid4().hex))
    except Refusal as refusal:
        if len(request.files) == 1:
            report.leave_out(request.files[0].path, refusal.message)
            return
        middle = len(request.files) // 2
        for half in (request.files[:middle], request.files[middle:]):
            _send(client, request.model_copy(update={"files": half}), report)
        return
    report.copied += len(request.files) - len(imported.differing)
    for path in imported.differing:
        report.leave_out(path, "the wiki has another version of it. --overwrite replaces that.")
