"""Reading a folder that is to be copied into the wiki. Nothing here writes."""

import codecs
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from wuphf_domain.errors import NotFound, Refusal
from wuphf_domain.limits import FILE_BYTES, FILES_PER_WRITE, check_size
from wuphf_domain.masking import mask
from wuphf_domain.text import decode, is_garbled, one_line
from wuphf_domain.wiki.imports import ImportedFile
from wuphf_domain.wiki.paths import check_team_path, is_markdown

# In base64, with its paths, a batch stays under the limit on a request.
_BATCH_BYTES = FILE_BYTES


@dataclass
class Report:
    destination: str
    copied: int = 0
    removed: int = 0
    notes: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    unreadable_folders: list[Path] = field(default_factory=list)

    def leave_out(self, name: object, reason: str | None) -> None:
        self.left_out.append(f"Left out {one_line(str(name), 300)}: {reason}")


def locate(source: Path) -> Path:
    source = source.expanduser().resolve()
    if not source.exists():
        raise NotFound(f"There is no file or folder {source}.")
    return source


def destination_of(folder: Path, to: str | None) -> str:
    destination = (to or f"team/{folder.name}").rstrip("/")
    return destination if destination == "team" else check_team_path(destination)


def walk(folder: Path, report: Report) -> Iterator[Path]:
    """Not what is hidden: that is another program's state, such as .git and .obsidian."""
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as error:
        report.leave_out(folder, error.strerror)
        report.unreadable_folders.append(folder)
        return
    for entry in (entry for entry in entries if not entry.name.startswith(".")):
        if entry.is_dir(follow_symlinks=False):
            yield from walk(Path(entry), report)
        elif entry.is_file(follow_symlinks=False):
            yield Path(entry)
        else:
            report.notes.append(f"Passed over {one_line(entry.path, 300)}: it is a link or a special file.")


def read(file: Path, name: str, report: Report) -> ImportedFile | None:
    """The file under its name in the destination, unless it has to be left out."""
    try:
        path = check_team_path(f"{report.destination}/{name}")
        check_size("It", file.stat().st_size, FILE_BYTES)
        return ImportedFile(path=path, content=file.read_bytes())
    except Refusal as refusal:
        report.leave_out(file, refusal.message)
    except OSError as error:
        report.leave_out(file, error.strerror)
    return None


def remarks(own_name: str, name: str, content: bytes) -> Iterator[str]:
    if name != own_name:
        yield f"{own_name} is now {name}: on macOS its name would be taken for another's."
    if is_markdown(name) and is_garbled(content):
        yield f"{own_name} is not UTF-8. Its bytes are kept, but search will miss some words."
    is_text = b"\0" not in content or content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    if (is_text or is_markdown(name)) and (notice := mask(decode(content)).notice):
        yield (
            f"{own_name} seems to hold {notice.removeprefix('Masked ')} "
            "Its bytes are kept, so agents and whoever clones the wiki can read that."
        )


def batches(files: Iterator[ImportedFile]) -> Iterator[list[ImportedFile]]:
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
