import subprocess
import sys
import tracemalloc
from datetime import UTC, datetime
from io import BytesIO

import pytest

from tests.support.sample_files import docx, mail, mbox, paragraph, pdf, said, slack_export, zipped
from tests.support.secrets import GITHUB_TOKEN
from wuphf_domain.limits import FILE_BYTES, PDF_PAGES, SOURCE_BYTES, UPLOAD_ARTIFACTS
from wuphf_domain.wiki.ingestion import Choices, Found, LeftOut, Remark, Upload
from wuphf_sources.__main__ import read_upload
from wuphf_sources.reading import read_file, read_path

NOTE = "---\ndate: 2026-03-04\ntype: meeting\n---\n# Café\n\nZoë leads sales.\n"
ROWS = "Name: Ana; Role: CTO, interim\nName: Zoë; Role: CEO\n"


def read(name, content, **choices):
    data = content.encode() if isinstance(content, str) else bytes(content)
    return list(read_file(name, BytesIO(data), Choices(**choices)))


def only(name, content, **choices):
    [found] = read(name, content, **choices)
    assert isinstance(found, Found), found
    return found.source


def texts(readings):
    return [each.source.text for each in readings if isinstance(each, Found)]


def left_out(readings):
    return {each.name: each.reason for each in readings if isinstance(each, LeftOut)}


@pytest.mark.parametrize(
    "saved",
    [
        NOTE.replace("\n", "\r\n").encode("utf-8-sig"),
        NOTE.replace("\n", "\r\n").encode("utf-16"),
        NOTE.replace("\n", "\r"),
        NOTE.replace("é", "e\u0301"),
        NOTE.rstrip(),
        NOTE + "\n\n",
    ],
)
def test_a_note_is_the_same_however_it_was_saved(saved):
    note = only("a.md", saved)

    assert note == only("a.md", NOTE)
    assert (note.text, note.title, note.source_type, note.source) == (NOTE, "Café", "meeting", "notes")


@pytest.mark.parametrize(
    "saved",
    [
        'Name,Role\nAna,"CTO, interim"\nZoë,CEO\n',
        "\ufeffName;Role\r\nAna;CTO, interim\r\n;\r\n\r\nZoë;CEO",
        "Name\tRole\nAna\tCTO, interim\nZoë\tCEO\n".encode("utf-16"),
        'sep=,\nName, Role,\nAna, "CTO,\n interim",\nName,Role,\nZoë , CEO,\n',
    ],
)
def test_a_row_becomes_one_line_with_its_column_names(saved):
    assert only("people.csv", saved).text == ROWS


def test_a_title_above_a_table_is_no_header_and_dates_it():
    table = only("t.csv", "Staff on 2026-03-04;;\n\nName;Role;Pay\nAna;;1,5\n")

    assert table.text == "Staff on 2026-03-04\nName: Ana; Pay: 1,5\n"
    assert table.occurred_at.day == 4


def test_a_date_in_a_row_is_not_the_date_of_its_table():
    assert only("t.csv", "Date,Name\n03/04/2026,Ana\n").occurred_at is None


def test_a_bad_row_is_named_and_holds_up_no_other():
    readings = read("t.csv", 'Name,Role\nAna,CTO\nBo,"CFO\nCy,COO,Lisbon\nDi,CEO\n')

    assert texts(readings) == ["Name: Ana; Role: CTO\nName: Di; Role: CEO\n"]
    assert list(left_out(readings)) == ["t.csv, line 3", "t.csv, line 4"]


def test_a_web_page_keeps_its_words_and_loses_its_machinery():
    page = only(
        "p.html",
        f"""<head><meta charset="iso-8859-1"><title>Team</title><meta name="date" content="2026-03-04">
        <script>track()</script></head><nav>Home</nav><h1>People</h1><p>Zoë leads
        sales &amp; support.<img src="data:image/png;base64,AAAA"></p><p>{GITHUB_TOKEN}</p>""".encode(
            "latin-1"
        ),
    )

    assert page.text == f"# People\n\nZoë leads sales & support.\n\n{GITHUB_TOKEN}\n"
    assert (page.title, page.occurred_at.day) == ("Team", 4)


def test_a_word_document_keeps_its_headings_and_tables_and_drops_deleted_text():
    cells = [f"<w:tc>{paragraph(text)}</w:tc>" for text in ("Name", "Role", "Ana", "CTO")]
    table = f"<w:tbl><w:tr>{''.join(cells[:2])}</w:tr><w:tr>{''.join(cells[2:])}</w:tr></w:tbl>"
    deleted = "<w:p><w:del><w:r><w:delText>Bo is CTO.</w:delText></w:r></w:del></w:p>"

    document = only("d.DOCX", docx(paragraph("Team", "Heading1"), deleted, table))

    assert document.text == "# Team\n\n| Name | Role |\n| --- | --- |\n| Ana | CTO |\n"
    assert document.occurred_at == datetime(2026, 3, 4, 9, tzinfo=UTC)


def test_a_pdf_gives_its_pages_and_names_those_without_text():
    metadata = {"/Title": "Plan", "/CreationDate": "D:20260304090000Z"}

    remark, found = read("p.pdf", pdf("Ana leads sales.", "", "Bo left.", metadata=metadata, password=""))

    assert found.source.text == "Ana leads sales.\n\nBo left.\n"
    assert (found.source.title, found.source.occurred_at) == ("Plan", datetime(2026, 3, 4, 9, tzinfo=UTC))
    assert remark == Remark(remark="p.pdf: These pages hold no text, and may be scans: 2.")


def test_a_mail_keeps_its_headers_one_body_and_its_own_date():
    message = mail("Grüße from Köln.", subject="Größe", charset="iso-8859-1", cte="quoted-printable")
    message.add_alternative("<p>Grüße from Köln.</p>", subtype="html")
    message.add_attachment(b"%PDF", "application", "pdf", filename="plan.pdf")

    found = only("2020-01-01.eml", message)

    assert found.text == (
        "From: Zoë <zoe@example.com>\nTo: bo@example.com\nDate: Wed, 04 Mar 2026 10:00:00 +0100\n"
        "Subject: Größe\nAttachments: plan.pdf\n\nGrüße from Köln.\n"
    )
    assert (found.title, found.source_type) == ("Größe", "email")
    assert found.occurred_at == datetime(2026, 3, 4, 9, tzinfo=UTC)


def test_a_mail_in_html_and_the_mail_that_it_forwards_are_both_read():
    message = mail("<p>See <b>below</b>.</p>", subtype="html")
    message.add_attachment(mail("Ana is CTO.", subject="News"))

    text = only("m.eml", message).text

    assert "\n\nSee **below**.\n\nFrom: " in text
    assert text.endswith("Subject: News\n\nAna is CTO.\n")


def test_a_mail_that_declares_no_charset_is_utf8():
    assert only("m.eml", "Subject: Grüße\n\nKöln\n").text == "Subject: Grüße\n\nKöln\n"


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
def test_a_mailbox_gives_what_its_mails_give_alone_and_names_a_bad_one(newline):
    first, last = mail("From now on, Ana leads.\nFrom here too."), mail("Bye.", date=None)
    box = mbox(first, b"Subject: x\nContent-Type: multipart/encrypted\n\n", last)

    readings = read("2020-01-01.mbox", box.replace(b"From here", b">From here").replace(b"\n", newline))

    assert texts(readings) == [only("m.eml", first).text, only("m.eml", last).text]
    assert "encrypted" in left_out(readings)["2020-01-01.mbox, mail 2"]
    assert readings[-1].source.occurred_at is None


def test_a_big_mailbox_is_read_in_little_memory(tmp_path):
    (path := tmp_path / "big.mbox").write_bytes(mbox(b"Subject: x\n\n" + (b"a" * 999 + b"\n") * 100) * 200)

    tracemalloc.start()
    count = sum(isinstance(reading, Found) for reading in read_path(path, Choices()))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()

    assert count == 200
    assert peak < path.stat().st_size / 4


EXPORT = slack_export(
    {
        "general/2026-03-04.json": [
            said("U2", "Thanks!\nOwner: I agree", 60, files=[{"name": "plan.pdf"}]),
            said("U1", "<@U2> R&amp;D is in <#C1|general>, see <https://example.com/a|the plan>"),
            said("U2", "<@U2> has joined", subtype="channel_join"),
            said("U3", "Hello", 90),
        ],
        "営業/2026-03-05.json": [said("U1", "こんにちは", 86_400)],
        "board/2026-03-04.json": [said("U1", "Private")],
        "D1/2026-03-04.json": [said("U2", "Direct")],
    }
)


def test_a_slack_export_gives_a_transcript_for_each_public_channel_and_day():
    general, sales, remark = read("export.zip", zipped(EXPORT))

    assert general.source.text == (
        "# #general, 2026-03-04\n\n"
        "Ana Silva: @bo R&D is in #general, see the plan (https://example.com/a)\n"
        "bo: Thanks! Owner: I agree [file: plan.pdf]\n"
        "Owner (Slack): Hello\n"
    )
    assert (sales.source.source_type, sales.source.occurred_at) == (
        "chat",
        datetime(2026, 3, 5, 12, tzinfo=UTC),
    )
    assert "--private" in remark.remark


def test_dms_and_private_channels_are_read_only_when_asked_for():
    found = texts(read("export.zip", zipped(EXPORT), private=True))

    assert len(found) == 4
    assert "# DM of Ana Silva and bo, 2026-03-04\n\nbo: Direct\n" in found


def test_an_export_is_the_same_as_a_zip_a_folder_and_a_zipped_folder(tmp_path):
    for name, content in EXPORT.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(content)
    again = zipped({f"Acme/{name}": content for name, content in EXPORT.items()})

    expected = texts(read("export.zip", zipped(EXPORT)))

    assert texts(read_path(tmp_path, Choices())) == texts(read("export.zip", again)) == expected


def test_a_bad_day_or_message_of_an_export_holds_up_no_other():
    days = {"general/2026-03-03.json": "[{", "general/2026-03-04.json": [{"text": "x"}, said("U2", "Hi")]}

    readings = read("e.zip", zipped(slack_export(days)))

    assert texts(readings) == ["# #general, 2026-03-04\n\nbo: Hi\n"]
    assert list(left_out(readings)) == [
        "e.zip, general/2026-03-03.json",
        "e.zip, general/2026-03-04.json, message 1",
    ]


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.png", lambda: b"\x89PNG", "type is unknown"),
        ("a.md", lambda: " \n", "no text"),
        ("a.md", lambda: "Zoë".encode("latin-1"), "not UTF-8"),
        ("a.txt", lambda: b"a\0b", "not UTF-8"),
        ("a.txt", lambda: "a" * (FILE_BYTES + 1), f"{FILE_BYTES:,}"),
        ("a.csv", lambda: "Name,Role\n", "no rows"),
        ("a.csv", lambda: f"{'a' * 100_000},b\n" + "1,2\n" * 100_000, f"{FILE_BYTES:,}"),
        ("a.pdf", lambda: pdf("Hello")[:200], "damaged"),
        ("a.pdf", lambda: pdf("Hello", password="x"), "encrypted"),
        ("a.pdf", lambda: pdf(""), "OCR"),
        ("a.pdf", lambda: pdf(*[""] * (PDF_PAGES + 1)), f"{PDF_PAGES:,}"),
        ("a.docx", lambda: "Hello", "damaged"),
        ("a.docx", lambda: b"\xd0\xcf\x11\xe0", "encrypted"),
        ("a.docx", lambda: docx(" " * 5 * FILE_BYTES), "Unpacked"),
        ("a.zip", lambda: zipped({"channels.json": " " * (SOURCE_BYTES + 1)}), "would unpack"),
        ("a.zip", lambda: zipped({"a.md": "Hello"}), "no Slack export"),
        ("a.eml", lambda: "Hello", "not a mail"),
        ("a.eml", lambda: b"Subject: x\nContent-Type: text/plain; charset=x-odd\n\n\xff", "x-odd"),
        ("a.mbox", lambda: "", "no messages"),
    ],
)
def test_a_file_that_cannot_be_read_is_named_with_the_cause(name, make, cause):
    [refused] = read(name, make())

    assert refused.name == name
    assert cause in refused.reason


def test_a_folder_is_read_without_its_litter_and_links(tmp_path):
    for name in ("a.md", "deep/b.txt", ".obsidian/c.md", "~$d.docx"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)
    (tmp_path / "loop").symlink_to(tmp_path)

    readings = list(read_path(tmp_path, Choices()))

    assert texts(readings) == ["a.md\n", "deep/b.txt\n"]
    assert not left_out(readings)


def test_an_upload_with_too_many_parts_is_refused_whole():
    [refused] = read_upload(Upload(name="a.mbox"), mbox(b"Subject: x\n") * (UPLOAD_ARTIFACTS + 1))

    assert "wuphf ingest" in refused.reason


def test_a_format_s_library_is_imported_only_for_that_format():
    listing = "import sys, wuphf_sources.reading; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", listing], text=True).split()

    assert not {"bs4", "dateparser", "mammoth", "pypdf"} & set(imported)
