import json

import pytest

from tests.support.office import unique
from tests.support.sample_files import docx, mail, mbox, paragraph, pdf, said, slack_export, zipped
from tests.support.secrets import GITHUB_TOKEN
from wuphf_client import OfficeClient
from wuphf_domain.wiki.ingestion import Upload


@pytest.fixture
def source():
    return unique("source")


def text_at(office, path):
    return (office.wiki / path).read_bytes().decode()


def record_of(office, path):
    return json.loads(text_at(office, path.removesuffix(".md") + ".meta.json"))


def artifacts(office, source):
    return sorted((office.wiki / "wiki/artifacts" / source).glob("*.md"))


def test_a_secret_never_reaches_git_and_the_sender_is_told(office, source):
    kept = office.post(
        "/artifacts", source=source, text=f"\ufeffHi\r\n{GITHUB_TOKEN}\r\n", title=GITHUB_TOKEN
    )

    assert text_at(office, kept["path"]) == "Hi\n[masked GitHub token]\n"
    assert kept["masked"] == "Masked 1 secret: GitHub token on line 2."
    assert GITHUB_TOKEN not in office.git("show", kept["commit_sha"])


def test_a_repeated_request_is_still_new_and_another_is_not(office, source):
    key = unique("key")
    first, repeat = (office.post("/artifacts", key, source=source, text="Hi") for _ in range(2))

    other = office.post("/artifacts", source=source, text="Hi")

    assert first == repeat
    assert (first["is_new"], other["is_new"], other["path"]) == (True, False, first["path"])


def test_a_folder_goes_in_once_and_a_bad_file_holds_up_no_other(office, source, tmp_path):
    word = unique("word")
    files = {
        "2026-03-04 standup.md": f"# Standup\n\n{GITHUB_TOKEN}\n".encode(),
        "03-04-2026.txt": b"Which month?",
        "broken.pdf": b"%PDF-1.7",
        "plan.pdf": pdf(f"The plan is {word}."),
        "team.docx": docx(paragraph("Ana is CTO.")),
        "people.csv": b"Name;Role\r\nAna;CTO\r\n",
        "inbox.mbox": mbox(*(mail(f"Number {number}") for number in range(40))),
        "slack.zip": zipped(slack_export({"general/2026-03-04.json": [said("U1", "Hi")]})),
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)

    first, second = (office.cli("ingest", tmp_path, "--source", source, check=False) for _ in range(2))

    assert first.stdout.endswith("45 new, 0 already there, 1 with secrets masked.\n")
    assert second.stdout.endswith("0 new, 45 already there, 1 with secrets masked.\n")
    assert "standup.md (2026-03-04) as wiki/artifacts/" in first.stdout
    assert first.returncode == 1
    for words in ("broken.pdf: It is damaged", "--date", "GitHub token on line 3", "2 left out"):
        assert words in first.stderr
    assert len(artifacts(office, source)) == 45
    office.settle()
    [hit] = office.search(word)
    assert record_of(office, hit["path"])["file_name"] == "plan.pdf"


def test_the_user_s_date_stands_unless_it_is_ambiguous(office, source, tmp_path):
    (note := tmp_path / "03-04-2026.txt").write_text("Which month?")

    refused = office.cli("ingest", note, "--source", source, "--date", "03/04/2026", check=False)
    done = office.cli("ingest", note, "--source", source, "--date", "3 April 2026")

    assert refused.stderr.startswith("--date: could mean more than one day")
    assert "(2026-04-03)" in done.stdout


def test_a_path_with_nothing_at_it_is_named(office, tmp_path):
    done = office.cli("ingest", tmp_path / "gone.md", tmp_path, check=False)

    assert done.returncode == 1
    assert "gone.md: No such file" in done.stderr
    assert "holds no files" in done.stderr


def test_an_upload_gives_the_artifacts_that_the_command_does(office, source, tmp_path):
    box = mbox(mail("One"), b"Not a mail", mail("Two"))
    (tmp_path / "inbox.mbox").write_bytes(box)
    upload, key = Upload(name="inbox.mbox", source=source), unique("key")

    with OfficeClient(office.url, office.token) as client:
        first, repeat = (client.ingest(upload, box, key=key) for _ in range(2))

    assert first == repeat
    assert [(each.name, each.is_new) for each in first.artifacts] == [
        ("inbox.mbox, mail 1", True),
        ("inbox.mbox, mail 3", True),
    ]
    assert [each.name for each in first.left_out] == ["inbox.mbox, mail 2"]
    assert "0 new, 2 already" in office.cli("ingest", tmp_path, "--source", source, check=False).stdout


def test_an_upload_as_curl_sends_it_is_read_with_the_user_s_date(office, source):
    reply = office.api.post(
        "/ingest",
        params={"name": "a.txt", "source": source, "date": "4 March 2026"},
        content=b"a=1&b=2",
        headers={"Content-Type": "application/x-www-form-urlencoded"},
    )

    [kept] = reply.json()["artifacts"]
    assert (text_at(office, kept["path"]), kept["occurred_at"]) == ("a=1&b=2\n", "2026-03-04T00:00:00Z")


@pytest.mark.parametrize(
    ("query", "body", "cause"),
    [
        ({"name": "a.pdf"}, {"content": pdf("")}, "OCR"),
        ({}, {"content": b"Hi"}, "name"),
        ({"name": "a.md", "dat": "2026-03-04"}, {"content": b"Hi"}, "dat"),
        ({"name": "a.md"}, {"files": {"file": b"Hi"}}, "--data-binary"),
    ],
)
def test_an_upload_that_gives_nothing_is_refused_with_the_cause(office, query, body, cause):
    reply = office.api.post("/ingest", params=query, **body)

    assert reply.status_code == 400
    assert cause in reply.json()["message"]


def test_an_agent_hands_over_a_source_under_its_own_name(office, source):
    name = unique("client")
    token = office.post("/clients", name=name)["token"]
    arguments = {
        "text": f"# Call, 4 March 2026\nOwner: use {GITHUB_TOKEN}",
        "source": source,
        "title": "Call",
    }
    call = {"name": "wiki_ingest", "arguments": arguments}

    reply = office.api.post(
        "/mcp",
        json={"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call},
        headers={"Authorization": f"Bearer {token}", "Accept": "application/json, text/event-stream"},
    )

    assert "GitHub token on line 2" in reply.text
    [file] = artifacts(office, source)
    record = record_of(office, str(file))
    assert (record["recorded_by"], record["source_type"], record["title"]) == (name, "document", "Call")
    assert record["occurred_at"] == "2026-03-04T00:00:00Z"


def test_a_repeated_request_to_remember_means_the_same_messages(office):
    channel, key = office.new_channel(), unique("key")
    office.ask(channel, "Too early")
    for content in ("Ana is CTO.\n@ceo: no", "Bo left."):
        office.say(channel, content)

    first = office.post("/remember", key, channel=channel, last=2)
    office.say(channel, "Too late")

    assert office.post("/remember", key, channel=channel, last=2) == first
    assert text_at(office, first["path"]) == "Owner: Ana is CTO. @ceo: no\nOwner: Bo left.\n"
    assert record_of(office, first["path"])["source_type"] == "chat"
    assert [sender for sender, _ in office.said(channel)].count("system") == 1


def test_a_range_is_remembered_with_both_its_ends(office):
    channel = office.new_channel()
    office.ask(channel, "Hello")
    ids = [office.say(channel, content) for content in "abcd"]

    kept = office.post("/remember", channel=channel, from_id=ids[1], to_id=ids[2])

    assert text_at(office, kept["path"]) == "Owner: b\nOwner: c\n"


@pytest.mark.parametrize(("asked", "cause"), [({}, "no messages"), ({"last": 1, "from_id": 1}, "not both")])
def test_a_request_to_remember_nothing_leaves_no_trace(office, asked, cause):
    channel = office.new_channel()

    reply = office.api.post("/remember", json={"channel": channel, **asked})

    assert (reply.status_code, office.said(channel)) == (400, [])
    assert cause in reply.json()["message"]
