"""Markdown and plain text."""

import re
from typing import IO

from wuphf_domain.limits import FILE_BYTES
from wuphf_domain.wiki.artifacts import normalise
from wuphf_domain.wiki.front_matter import read_text
from wuphf_sources.texts import Piece, Pieces, text_of, whole

_MEETING = re.compile(r"meeting", re.IGNORECASE)


def read_note(file: IO[bytes]) -> Pieces:
    # In UTF-16, a text within the limit takes twice the bytes.
    text = normalise(text_of(whole(file, 2 * FILE_BYTES)))
    is_meeting = _MEETING.match(read_text(text, "type"))
    yield Piece(text, title=read_text(text, "title"), source_type="meeting" if is_meeting else "document")
