"""Word documents, as markdown, with tracked changes accepted."""

from contextlib import suppress
from datetime import datetime
from io import BytesIO
from typing import IO
from xml.etree import ElementTree
from zipfile import ZipFile

import mammoth  # type: ignore[import-untyped]

from wuphf_domain.dates import read_date
from wuphf_domain.errors import Invalid
from wuphf_domain.limits import FILE_BYTES, check_size
from wuphf_sources.archives import open_zip
from wuphf_sources.texts import Piece, Pieces, whole
from wuphf_sources.web_pages import as_markdown

# The container of the old .doc, and of a .docx with a password.
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
# Parsed, it takes some thirty times the memory.
_MARKUP_BYTES = 4 * FILE_BYTES
_STYLES = "p[style-name='Title'] => h1:fresh"


def read_document(file: IO[bytes]) -> Pieces:
    data = whole(file)
    if data.startswith(_COMPOUND_FILE):
        raise Invalid("It is encrypted, or in the old .doc format. Save it as .docx without a password.")
    with open_zip(BytesIO(data)) as archive:
        markup = sum(
            each.file_size for each in archive.infolist() if each.filename.endswith((".xml", ".rels"))
        )
        check_size("Unpacked and without its images, it", markup, _MARKUP_BYTES)
        title, created_at = _properties(archive)
    html = mammoth.convert_to_html(
        BytesIO(data), style_map=_STYLES, convert_image=lambda _: [], include_embedded_style_map=False
    ).value
    yield Piece(as_markdown(html), title=title, created_at=created_at)


def _properties(archive: ZipFile) -> tuple[str | None, datetime | None]:
    title = None
    with suppress(KeyError, ValueError, ElementTree.ParseError):
        properties = ElementTree.fromstring(archive.read("docProps/core.xml"))
        title = properties.findtext("{*}title")
        return title, read_date(properties.findtext("{*}created"))
    return title, None
