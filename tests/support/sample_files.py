"""Files as other programs save them, made by code."""

import json
from email.message import EmailMessage
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

MARCH_4_NOON = 1772625600
_WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def zipped(files):
    with ZipFile(buffer := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def pdf(*pages, metadata=None, password=None):
    writer = PdfWriter()
    font = _dictionary(Type="/Font", Subtype="/Type1", BaseFont="/Helvetica")
    for text in pages:
        page = writer.add_blank_page(600, 800)
        page[NameObject("/Resources")] = _dictionary(Font=_dictionary(F1=font))
        content = DecodedStreamObject()
        content.set_data(f"BT /F1 12 Tf 50 700 Td ({text}) Tj ET".encode())
        page.replace_contents(content)
    writer.add_metadata(metadata or {})
    if password is not None:
        writer.encrypt(password, "owner", algorithm="AES-128")
    writer.write(buffer := BytesIO())
    return buffer.getvalue()


def _dictionary(**entries):
    return DictionaryObject(
        {NameObject(f"/{k}"): NameObject(v) if isinstance(v, str) else v for k, v in entries.items()}
    )


def paragraph(text, style="Normal"):
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>'


def docx(*blocks, created="2026-03-04T09:00:00Z"):
    body = "".join(blocks)
    return zipped(
        {
            "word/document.xml": f'<w:document xmlns:w="{_WORD}"><w:body>{body}</w:body></w:document>',
            "docProps/core.xml": f'<p xmlns:d="http://purl.org/dc/terms/"><d:created>{created}</d:created></p>',
        }
    )


def mail(body, subject="Launch", date="Wed, 04 Mar 2026 10:00:00 +0100", **content):
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = "Zoë <zoe@example.com>", "bo@example.com", subject
    if date:
        message["Date"] = date
    message.set_content(body, **content)
    return message


def mbox(*mails):
    return b"".join(
        b"From zoe@example.com Wed Mar  4 09:00:00 2026\n" + bytes(each) + b"\n" for each in mails
    )


def said(user, text, seconds=0, **more):
    return {"type": "message", "user": user, "text": text, "ts": f"{MARCH_4_NOON + seconds}.000100", **more}


def slack_export(days):
    lists = {
        "users.json": [
            {"id": "U1", "name": "ana", "profile": {"real_name": "Ana Silva"}},
            {"id": "U2", "name": "bo"},
            {"id": "U3", "real_name": "Owner"},
        ],
        "channels.json": [{"id": "C1", "name": "general"}, {"id": "C2", "name": "営業"}],
        "groups.json": [{"id": "G1", "name": "board"}],
        "dms.json": [{"id": "D1", "members": ["U1", "U2"]}],
    }
    return {
        name: rows if isinstance(rows, str) else json.dumps(rows) for name, rows in (lists | days).items()
    }
