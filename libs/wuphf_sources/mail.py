"""Mail: a few headers as lines, then the body. Attachments are named and not read."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from datetime import datetime
from email import message_from_bytes, policy
from email.message import MIMEPart
from functools import partial
from typing import IO, cast

from wuphf_domain.errors import Invalid, TooLarge
from wuphf_domain.limits import SOURCE_BYTES
from wuphf_domain.text import one_line
from wuphf_domain.wiki.artifacts import normalise
from wuphf_sources.texts import Piece, Pieces, guarded, text_of, whole

_HEADERS = ("From", "To", "Cc", "Date", "Subject")
_LONGEST_HEADER = 4_000
_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
# With its time, since not every program escapes a "From " that starts a line of the body.
_SEPARATOR = re.compile(rb"From (?:\S* +\w{3},? [ \w]{3,20} \d\d?:\d\d|\S*\s*$)")
_ESCAPED_FROM = re.compile(rb">+From ")


def read_mail(file: IO[bytes]) -> Pieces:
    yield from _read(whole(file).removeprefix(BOM_UTF8))


def read_mailbox(file: IO[bytes]) -> Pieces:
    for number, data in enumerate(_mails(file), start=1):
        yield from guarded(_read(data, f"mail {number}"), f"mail {number}")


def _mails(file: IO[bytes]) -> Iterator[bytes]:
    """One at a time, each cut off just past the limit. `mailbox` needs a path, and opens it for writing."""
    mail = bytearray()
    for line in iter(partial(file.readline, SOURCE_BYTES), b""):
        if _SEPARATOR.match(line.removeprefix(BOM_UTF8)):
            if mail.strip():
                yield bytes(mail)
            mail.clear()
        elif len(mail) <= SOURCE_BYTES:
            mail += line[1:] if _ESCAPED_FROM.match(line) else line
    if mail.strip():
        yield bytes(mail)


def _read(data: bytes, part: str = "") -> Pieces:
    if len(data) > SOURCE_BYTES:
        raise TooLarge(f"It is over the limit of {SOURCE_BYTES:,} bytes.")
    mail = message_from_bytes(data.lstrip(), policy=policy.default)
    if not any(name in mail for name in _HEADERS):
        raise Invalid("It is not a mail: it has no From, To, Date or Subject header.")
    head = f"Date: {_header(mail, 'Date')}"
    yield Piece(_text(mail), part, _header(mail, "Subject"), "email", sent_at=_date(mail), head=head)


def _text(mail: MIMEPart) -> str:
    parts = list(_parts(mail))
    lines = [f"{name}: {value}" for name in _HEADERS if (value := _header(mail, name))]
    if attached := [one_line(name) for part in parts if (name := part.get_filename())]:
        lines.append(f"Attachments: {', '.join(attached)}")
    return "\n\n".join(filter(None, ["\n".join(lines), *map(_body, parts)]))


def _parts(part: MIMEPart) -> Iterator[MIMEPart]:
    """Of those that say the same, only one. Some programs cut the body in two around an attachment."""
    if part.get_content_type() in _ENCRYPTED:
        raise Invalid("It is encrypted. Save it as text from a mail program that can open it.")
    if part.get_content_maintype() != "multipart":
        yield part
    elif not part.is_multipart():
        raise Invalid("It is damaged: its parts are not marked as its Content-Type says.")
    elif part.get_content_subtype() == "alternative":
        plain = part.get_body(("plain",))
        yield (plain if plain and _body(plain) else part.get_body(("html",))) or part
    else:
        for each in part.iter_parts():
            yield from _parts(each)


def _body(part: MIMEPart) -> str:
    kind = part.get_content_type()
    if kind == "message/rfc822":
        return _text(part.get_content())
    if kind not in ("text/plain", "text/html") or part.is_attachment():
        return ""
    text = text_of(cast(bytes, part.get_payload(decode=True)), part.get_content_charset())
    if kind == "text/html":
        from wuphf_sources.web_pages import as_markdown

        return as_markdown(text)
    return normalise(text).strip("\n").rstrip()


def _header(mail: MIMEPart, name: str) -> str:
    return one_line(", ".join(map(str, mail.get_all(name, []))), _LONGEST_HEADER)


def _date(mail: MIMEPart) -> datetime | None:
    return mail["Date"].datetime if "Date" in mail else None
