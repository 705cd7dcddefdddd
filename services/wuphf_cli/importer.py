"""A folder on disk, sent to the wiki in batches. One file that cannot go in holds back no other."""

import uuid
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from wuphf_cli import vault
from wuphf_cli.patience import persistently
from wuphf_cli.vault import Report
from wuphf_client import OfficeClient
from wuphf_domain.errors import Invalid, Refusal
from wuphf_domain.text import one_line
from wuphf_domain.wiki.imports import Import, ImportedFile, distinct_names
from wuphf_domain.wiki.paths import is_markdown


def copy_in(client: OfficeClient, source: Path, to: str | None, *, overwrite: bool) -> Report:
    source = vault.locate(source)
    folder = source if source.is_dir() else source.parent
    destination = vault.destination_of(folder, to)
    report = Report(destination)
    files = list(vault.walk(folder, report)) if source.is_dir() else [source]
    if not files and not report.left_out:
        raise Invalid(f"{source} holds no files, other than hidden ones.")
    message = f"Import {one_line(source.name)}"
    pages = persistently(partial(client.catalog, under=f"{destination}/"))
    present = {page.path.removeprefix(f"{destination}/") for page in pages}
    if others := sum(not is_markdown(file.name) for file in files):
        report.notes.append(f"Files that are not markdown are kept, but not searched: {others:,}.")
    for batch in vault.batches(_read(folder, files, present, report)):
        _send(client, Import(files=batch, overwrite=overwrite, commit_message=message), report)
    return report


def _read(folder: Path, files: list[Path], present: set[str], report: Report) -> Iterator[ImportedFile]:
    for own_name, name in distinct_names((f.relative_to(folder).as_posix() for f in files), present).items():
        if file := vault.read(folder / own_name, name, report):
            report.notes.extend(vault.remarks(own_name, name, file.content))
            yield file


def _send(client: OfficeClient, request: Import, report: Report) -> None:
    try:
        imported = persistently(partial(client.import_files, request, key=uuid.uuid4().hex))
    except Refusal as refusal:
        # Of a folder that is read-only, that need not be said once for each file.
        if f"{report.destination}/".startswith(f"{refusal.details.get('read_only')}/"):
            raise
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
