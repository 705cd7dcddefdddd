"""The backup's file: a zip archive, whose manifest holds the SHA-256 of every other member."""

import hashlib
import os
import tempfile
import time
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from wuphf_domain.backups import Manifest, read_manifest
from wuphf_domain.errors import Invalid
from wuphf_domain.text import one_line
from wuphf_git.work_tree import sync_folder

MANIFEST, WIKI_PACK, SECRET_KEY = "manifest.json", "wiki.pack", "secret_key"
STREAMS, HOME = "streams/", "home/"

_MANIFEST_BYTES = 16 * 1024 * 1024
# What zipfile raises at a byte that has changed depends on where the byte is.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


class Member:
    def __init__(self, file: IO[bytes]) -> None:
        self.digest = hashlib.sha256()
        self._file = file

    def write(self, data: bytes, /) -> None:
        self.digest.update(data)
        self._file.write(data)


class ArchiveWriter:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.sha256: dict[str, str] = {}
        self._archive = archive

    @contextmanager
    def member(self, name: str, *, is_compressed: bool = False) -> Iterator[Member]:
        entry = zipfile.ZipInfo(name, time.localtime()[:6])
        entry.compress_type = zipfile.ZIP_STORED if is_compressed else zipfile.ZIP_DEFLATED
        with self._archive.open(entry, "w", force_zip64=True) as file:
            yield (member := Member(file))
        self.sha256[name] = member.digest.hexdigest()

    def add(self, name: str, content: bytes) -> None:
        with self.member(name) as member:
            member.write(content)


@contextmanager
def new_archive(file: Path) -> Iterator[ArchiveWriter]:
    """It gets its name only once it is whole and on disk. Only its owner can read it."""
    descriptor, draft = tempfile.mkstemp(dir=file.parent, prefix=f".{file.name}.")
    try:
        with os.fdopen(descriptor, "wb") as opened:
            with zipfile.ZipFile(opened, "w") as archive:
                yield ArchiveWriter(archive)
            opened.flush()
            os.fsync(descriptor)
        Path(draft).replace(file)
        sync_folder(file.parent)
    finally:
        Path(draft).unlink(missing_ok=True)


@contextmanager
def verified_archive(file: Path) -> Iterator[tuple[zipfile.ZipFile, Manifest]]:
    with file.open("rb") as opened:
        try:
            if opened.read(2) != b"PK":
                raise Invalid("is not a backup of an office.")
            archive = zipfile.ZipFile(opened)
            manifest = _verified(archive)
        except Invalid as refusal:
            raise Invalid(f"{file} {refusal.message}") from None
        except _DAMAGE as error:
            raise Invalid(f"{file} is damaged or cut short ({one_line(str(error))}).") from None
        yield archive, manifest


def _verified(archive: zipfile.ZipFile) -> Manifest:
    if MANIFEST not in (present := set(archive.namelist())):
        raise Invalid("is not a backup of an office: it has no manifest.")
    with archive.open(MANIFEST) as text:
        manifest = read_manifest(text.read(_MANIFEST_BYTES))
    for name in sorted(
        {WIKI_PACK, SECRET_KEY, *(STREAMS + each for each in manifest.streams), *manifest.sha256}
    ):
        if name not in present or name not in manifest.sha256:
            raise Invalid(f"is damaged: {one_line(name)} is missing.")
        with archive.open(name) as member:
            if hashlib.file_digest(member, "sha256").hexdigest() != manifest.sha256[name]:  # type: ignore[call-overload]
                raise Invalid(f"is damaged: {one_line(name)} does not match its checksum.")
    return manifest
