"""A page as an editor needs it: text that gives the same bytes when it is written back."""

import codecs

from pydantic import Field

from wuphf_domain.errors import Invalid
from wuphf_domain.limits import FILE_BYTES, check_size
from wuphf_domain.payloads import Value
from wuphf_domain.wiki.history import WikiFile


class PageSource(Value):
    text: str = Field(description="With its byte-order mark and its own line ends")
    version: str | None = Field(description="Null if there is no such page")


def source_of(file: WikiFile) -> PageSource:
    check_size(f"'{file.path}'", len(file.content), FILE_BYTES)
    if file.content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise _unfaithful(file, "is saved as UTF-16")
    try:
        text = file.content.decode()
    except UnicodeDecodeError as fault:
        line = file.content.count(b"\n", 0, fault.start) + 1
        raise _unfaithful(file, f"is not UTF-8 on line {line}") from None
    if "\0" in text:
        raise _unfaithful(file, "holds a NUL")
    return PageSource(text=text, version=file.version)


def _unfaithful(file: WikiFile, cause: str) -> Invalid:
    return Invalid(
        f"'{file.path}' {cause}, so saving it would change what you did not touch. "
        "Edit it in the wiki's folder, or save it there as plain UTF-8 text first."
    )
