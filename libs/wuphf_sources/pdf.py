"""The text of a PDF, with a blank line between pages."""

import logging
from contextlib import suppress
from datetime import datetime
from io import BytesIO
from typing import IO

from pypdf import PdfReader

from wuphf_domain.errors import Invalid, TooLarge
from wuphf_domain.limits import FILE_BYTES, PDF_PAGES, check_size
from wuphf_domain.text import mend, one_line
from wuphf_domain.wiki.ingestion import Remark
from wuphf_sources.texts import Piece, Pieces, whole

# It reports each flaw that it works around, which tells a user nothing.
logging.getLogger("pypdf").setLevel(logging.CRITICAL)
# Typesetters join these letters, and no one types them so into a search.
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})


def read_pdf(file: IO[bytes]) -> Pieces:
    document = PdfReader(BytesIO(whole(file)))
    # One that only forbids printing or copying opens with the empty password.
    if document.is_encrypted and not document.decrypt(""):
        raise Invalid("It is encrypted. Save a copy without a password.")
    if len(document.pages) > PDF_PAGES:
        raise TooLarge(f"It has {len(document.pages):,} pages; the limit is {PDF_PAGES:,}.")
    pages, size = [], 0
    for number, page in enumerate(document.pages, start=1):
        pages.append(mend(page.extract_text()).translate(_LIGATURES).strip())
        size += len(pages[-1].encode())
        check_size(f"Its text up to page {number:,}", size, FILE_BYTES)
    if not size:
        raise Invalid("It holds no text; it may be a scan. Run it through OCR first.")
    if blank := [str(number) for number, text in enumerate(pages, start=1) if not text]:
        yield Remark(remark=f"These pages hold no text, and may be scans: {one_line(', '.join(blank))}.")
    title, created_at = _metadata(document)
    yield Piece("\n\n".join(filter(None, pages)), title=title, created_at=created_at)


def _metadata(document: PdfReader) -> tuple[str | None, datetime | None]:
    if not (metadata := document.metadata):
        return None, None
    title = metadata.title if isinstance(metadata.title, str) else None
    with suppress(ValueError, TypeError):
        return title, metadata.creation_date
    return title, None
