"""What every reader shares: bytes within the limit, text from bytes, and a failure as its cause."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import IO

import webencodings

from wuphf_domain.errors import Invalid, Refusal, TooLarge
from wuphf_domain.limits import SOURCE_BYTES
from wuphf_domain.text import decode, is_garbled, mend, one_line
from wuphf_domain.wiki.artifacts import SourceType
from wuphf_domain.wiki.ingestion import LeftOut, Remark


@dataclass(frozen=True)
class Piece:
    """The text of one artifact."""

    text: str
    # Which of a file's many it is, such as "mail 3".
    part: str = ""
    title: str | None = None
    source_type: SourceType = "document"
    # When a mail or a message was sent. That comes before any date written in it or in the file's name.
    sent_at: datetime | None = None
    # What a document's metadata says. That comes after them, since a copy inherits it from its template.
    created_at: datetime | None = None
    # The lines that may state its date, if those are not the first of the text.
    head: str | None = None


# The name of a `LeftOut` is here that of a part, or empty for the whole file.
Pieces = Iterator[Piece | LeftOut | Remark]


def guarded(pieces: Iterable[Piece | LeftOut | Remark], part: str = "") -> Pieces:
    """A parser that meets a damaged file may raise anything, and must stop no other part or file."""
    try:
        yield from pieces
    except Refusal as refusal:
        yield LeftOut(name=part, reason=refusal.message)
    except Exception as error:
        if isinstance(error, OSError) and error.strerror:
            yield LeftOut(name=part, reason=f"{error.strerror}.")
        else:
            cause = one_line(str(error)) or type(error).__name__
            yield LeftOut(name=part, reason=f"It is damaged, or not what its name says ({cause}).")


def whole(file: IO[bytes], limit: int = SOURCE_BYTES) -> bytes:
    if len(data := file.read(limit + 1)) > limit:
        raise TooLarge(f"It is over the limit of {limit:,} bytes.")
    return data


def text_of(data: bytes, charset: str | None = None) -> str:
    """By its byte-order mark, else the charset that it declares, else UTF-8. Never by a guess."""
    encoding = webencodings.lookup(charset) if charset else None
    # Mailers that know no better call UTF-8 ASCII.
    if encoding and encoding.name != "utf-8" and (charset != "us-ascii" or is_garbled(data)):
        return mend(webencodings.decode(data, encoding)[0])
    if is_garbled(data):
        raise Invalid(
            f"Its charset '{one_line(charset, 40)}' is unknown."
            if charset and not encoding
            else "It is not UTF-8 text. Save it as UTF-8, and ingest it again."
        )
    return decode(data)
