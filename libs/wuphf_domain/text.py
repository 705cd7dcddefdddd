"""What counts as text. NUL and lone surrogates do not: Postgres can store neither."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Annotated

import webencodings
from pydantic import BeforeValidator, StringConstraints

SLUG_PATTERN = r"^[a-z0-9][a-z0-9-]*$"
STAND_IN = "\ufffd"
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")
_CONTROL = re.compile("[\0-\x1f\x7f-\x9f]")


def _refuse_non_text(value: object) -> object:
    if isinstance(value, str) and (found := _NOT_TEXT.search(value)):
        what = "a NUL" if found[0] == "\0" else "a lone surrogate"
        raise ValueError(f"holds {what} (U+{ord(found[0]):04X}) at character {found.start() + 1}")
    return value


Text = Annotated[str, BeforeValidator(_refuse_non_text)]
# Safe as one token of a NATS subject, as a file name and as a git author.
Slug = Annotated[str, StringConstraints(pattern=SLUG_PATTERN, max_length=64)]
# As safe. A human other than the owner has a prefix, as in `human:ana`.
Actor = Annotated[str, StringConstraints(pattern=r"^([a-z]+:)?[a-z0-9][a-z0-9-]*$", max_length=80)]


def mend(text: str) -> str:
    """For text whose author cannot be asked to send it again."""
    return _NOT_TEXT.sub(STAND_IN, text)


def decode(data: bytes) -> str:
    """A file's text: UTF-8, or what its byte-order mark says."""
    return mend(webencodings.decode(data, "utf-8")[0])


def composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def lines_of(text: str) -> list[str]:
    """As editors and git hosts count them, which `str.splitlines` does not."""
    return re.split(r"\r\n|\r|\n", text)


def with_lines(file: bytes, lines: Iterable[str]) -> bytes:
    """A file with more lines at its end, in its own encoding and with its own line ends."""
    text, encoding = webencodings.decode(file, "utf-8")
    newline = "\r\n" if "\r\n" in text else "\n"
    start = "" if not text or text.endswith(("\n", "\r")) else newline
    return file + (start + "".join(line + newline for line in lines)).encode(encoding.codec_info.name)


def is_garbled(data: bytes) -> bool:
    """Whether `decode` has to stand in for some of the bytes, as for a file saved in Latin-1."""
    return decode(data).count(STAND_IN) > data.count(STAND_IN.encode())


def one_line(text: str, width: int = 200) -> str:
    """Text that cannot break out of a commit subject, a header or a terminal's line."""
    line = " ".join(_CONTROL.sub(" ", mend(text)).split())
    return line if len(line) <= width else line[: width - 1] + "…"


def printable(text: str) -> str:
    """Lines that cannot steer a terminal."""
    return _CONTROL.sub(
        lambda found: found[0] if found[0] in "\t\n" else STAND_IN, text.replace("\r\n", "\n")
    )


def is_binary(content: bytes) -> bool:
    """UTF-16 holds NULs too, and is text."""
    return b"\0" in content and is_garbled(content)
