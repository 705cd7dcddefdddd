"""From a file or a folder to its sources, one at a time. What cannot be read holds up nothing else."""

import os
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from pkgutil import resolve_name
from typing import IO

from wuphf_domain.errors import Invalid, Refusal
from wuphf_domain.limits import FILE_BYTES, check_size
from wuphf_domain.masking import mask
from wuphf_domain.text import mend, one_line
from wuphf_domain.wiki.artifacts import Source, normalise
from wuphf_domain.wiki.ingestion import Choices, Found, LeftOut, Reading, Remark
from wuphf_domain.wiki.passages import title_of
from wuphf_sources import slack
from wuphf_sources.dating import own_date
from wuphf_sources.texts import Piece, Pieces, guarded

# By suffix: the reader, which is imported when it is needed, and the source's name unless one is given.
_FORMATS = {
    ".md": ("notes:read_note", "notes"),
    ".markdown": ("notes:read_note", "notes"),
    ".txt": ("notes:read_note", "notes"),
    ".csv": ("tables:read_table", "documents"),
    ".tsv": ("tables:read_table", "documents"),
    ".pdf": ("pdf:read_pdf", "documents"),
    ".docx": ("word:read_document", "documents"),
    ".html": ("web_pages:read_page", "documents"),
    ".htm": ("web_pages:read_page", "documents"),
    ".eml": ("mail:read_mail", "mail"),
    ".mbox": ("mail:read_mailbox", "mail"),
    ".zip": ("slack:read_zip", "slack"),
}
# Other programs' state: hidden files, Word's locks, and what Windows and macOS leave in folders.
_LITTER = (".", "~$", "Thumbs.db", "desktop.ini", "__MACOSX")
_TITLE_WITHIN = 20_000


def read_path(path: Path, choices: Choices) -> Iterator[Reading]:
    try:
        if not path.is_dir():
            with path.open("rb") as file:
                yield from read_file(str(path), file, choices)
        elif slack.is_export(path):
            yield from _readings(
                str(path), "slack", slack.read_folder(path, private=choices.private), choices
            )
        else:
            yield from _read_folder(path, choices)
    except OSError as error:
        yield LeftOut(name=_shown(str(path)), reason=f"{error.strerror}.")


def read_file(name: str, file: IO[bytes], choices: Choices) -> Iterator[Reading]:
    # Apple Mail calls its file just "mbox".
    suffix = "." + _base(name).rpartition(".")[2].lower()
    if suffix not in _FORMATS:
        yield LeftOut(name=_shown(name), reason=f"Its type is unknown. These are read: {' '.join(_FORMATS)}.")
        return
    reader_name, source = _FORMATS[suffix]
    reader: Callable[..., Pieces] = resolve_name(f"wuphf_sources.{reader_name}")
    if reader is slack.read_zip:
        reader = partial(reader, private=choices.private)
    yield from _readings(name, source, reader(file), choices)


def _read_folder(folder: Path, choices: Choices) -> Iterator[Reading]:
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if entry.name.startswith(_LITTER):
            continue
        if entry.is_dir(follow_symlinks=False) or entry.is_file(follow_symlinks=False):
            yield from read_path(Path(entry), choices)
        else:
            yield Remark(remark=f"Passed over {_shown(entry.path)}: it is a link or a special file.")


def _readings(name: str, source: str, pieces: Pieces, choices: Choices) -> Iterator[Reading]:
    piece = None
    for piece in guarded(pieces):
        match piece:
            case Remark():
                yield Remark(remark=f"{_shown(name)}: {piece.remark}")
            case LeftOut():
                yield LeftOut(name=_shown(name, piece.name), reason=piece.reason)
            case Piece():
                try:
                    yield Found(name=_shown(name, piece.part), source=_source(name, source, piece, choices))
                except Refusal as refusal:
                    yield LeftOut(name=_shown(name, piece.part), reason=refusal.message)
    if piece is None:
        yield LeftOut(name=_shown(name), reason="It holds no messages.")


def _source(name: str, source: str, piece: Piece, choices: Choices) -> Source:
    # Editors differ on whether the last line has an end.
    text, file_name = normalise(mend(piece.text)).rstrip() + "\n", _base(name)
    if text.isspace():
        raise Invalid("It holds no text.")
    check_size("Its text", len(text.encode()), FILE_BYTES)
    # A mailbox's name says when it was exported, not when each mail was written.
    dated_name = "" if piece.part else file_name
    head = text if piece.head is None else piece.head
    return Source(
        source=choices.source or source,
        text=text,
        occurred_at=choices.date or piece.sent_at or own_date(dated_name, head, piece.created_at),
        # Masked before it is shortened, since half a key would not be recognised.
        title=one_line(mask(piece.title or "").text) or title_of(file_name, mask(text[:_TITLE_WITHIN]).text),
        file_name=file_name,
        source_type=piece.source_type,
    )


def _base(name: str) -> str:
    return normalise(mend(PurePosixPath(name.replace("\\", "/")).name))


def _shown(name: str, part: str = "") -> str:
    return one_line(f"{name}, {part}" if part else name, 600)
