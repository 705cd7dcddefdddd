"""Zip files, refused before they are unpacked if they would fill the memory."""

from typing import IO
from zipfile import ZipFile

from wuphf_domain.errors import Invalid, TooLarge
from wuphf_domain.limits import SOURCE_BYTES

_MOST_GROWTH = 100
_ENCRYPTED_FLAG = 0x1


def open_zip(file: IO[bytes]) -> ZipFile:
    """The sizes that it declares can be trusted, since `zipfile` unpacks no more than those."""
    try:
        # Slack writes names in UTF-8 without saying so.
        archive = ZipFile(file, metadata_encoding="utf-8")
    except UnicodeDecodeError:
        archive = ZipFile(file)
    members = archive.infolist()
    if any(member.flag_bits & _ENCRYPTED_FLAG for member in members):
        raise Invalid("It is encrypted. Save a copy without a password.")
    unpacked = sum(member.file_size for member in members)
    if unpacked > max(SOURCE_BYTES, _MOST_GROWTH * file.seek(0, 2)):
        raise TooLarge(f"It would unpack to {unpacked:,} bytes, over {_MOST_GROWTH} times its size.")
    return archive
