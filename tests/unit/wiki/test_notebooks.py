import json
from datetime import UTC, datetime, timedelta

import pytest

from wuphf_domain.errors import Conflict, Forbidden, Invalid
from wuphf_domain.office.reviews import Review, Step
from wuphf_domain.wiki.archive import archive_path_in, archive_write, may_archive, restore_write, unused_since
from wuphf_domain.wiki.history import WikiFile
from wuphf_domain.wiki.notebooks import own_entry_path
from wuphf_domain.wiki.original_logs import logged_reads, open_logged_reviews
from wuphf_domain.wiki.promotion import check_promotable, promotion_write
from wuphf_domain.wiki.writes import apply, version_of

NOON = datetime(2026, 3, 2, 12, tzinfo=UTC)
DAY = timedelta(days=1)
ENTRY = "agents/eng/notebook/idea.md"


def file(path, content):
    return WikiFile(path=path, content=content, version=version_of(content))


def applied(files, write):
    files = dict(files)
    for change in write.changes:
        files[change.path] = apply(change, files.get(change.path))
    return {path: content for path, content in files.items() if content is not None}


def promotion(entry, target="team/idea.md"):
    review = Review(
        id="rvw-1",
        source_slug="eng",
        source_path=ENTRY,
        version=version_of(entry),
        target_path=target,
        rationale="Useful",
        request_id="opening",
        reviewer_slug="ceo",
        human_only=False,
        created_at=NOON,
        due_at=None,
    )
    return promotion_write(review, Step(action="approve", actor="ceo", at=NOON), entry)


@pytest.mark.parametrize(
    ("given", "refusal"),
    [
        ("agents/gtm/notebook/idea.md", Forbidden),
        ("agents/eng/notebook/../../gtm/notebook/idea.md", Invalid),
        ("agents/eng/notebook/deep/idea.md", Invalid),
        ("team/idea.md", Invalid),
        (".hidden.md", Invalid),
        ("idea.txt", Invalid),
        ("", Invalid),
    ],
)
def test_an_actor_writes_only_entries_of_its_own_notebook(given, refusal):
    assert own_entry_path("eng", "idea.md") == own_entry_path("eng", ENTRY) == ENTRY
    with pytest.raises(refusal):
        own_entry_path("eng", given)


def test_a_promotion_links_both_ways_and_logs_the_pages_blob():
    entry = b"---\nmood: unsure: very\n---\n# Idea\n"

    files = applied({ENTRY: entry}, promotion(entry))

    assert files["team/idea.md"].decode() == (
        f"---\npromoted_from: {ENTRY}\n---\n# Idea\n\nPromoted from [[agents/eng/notebook/idea]].\n"
    )
    assert files[ENTRY].startswith(b"---\nmood: unsure: very\npromoted_to: team/idea.md\n")
    row = json.loads(files["wiki/approvals/2026.jsonl"])
    assert (row["blob"], row["approver"]) == (version_of(files["team/idea.md"]), "ceo")


def test_a_playbook_keeps_the_front_matter_that_describes_it():
    entry = b"---\r\nname: launch\r\ndescription: How to\r\npromoted_by: gtm\r\n---\r\nSteps\r\n"

    page = applied({ENTRY: entry}, promotion(entry, "team/playbooks/launch.md"))["team/playbooks/launch.md"]

    assert page.startswith(b"---\r\nname: launch\r\ndescription: How to\r\npromoted_from: ")


def test_a_promotion_does_not_land_on_an_entry_that_has_changed():
    with pytest.raises(Conflict, match="has changed"):
        applied({ENTRY: b"Other"}, promotion(b"Submitted"))


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        (b" \n", "empty"),
        (b"caf\xe9", "UTF-8"),
        (b"---\narchived: true\narchive_path: x\n---\nGone", "archived"),
    ],
)
def test_some_entries_cannot_be_submitted(entry, cause):
    with pytest.raises(Invalid, match=cause):
        check_promotable(file(ENTRY, entry))


@pytest.mark.parametrize(
    ("path", "text", "may"),
    [
        ("team/notes/a.md", "Text", True),
        (ENTRY, "Text", True),
        ("team/people/ana.md", "Text", True),
        ("team/people/notes/ana.md", "---\ncanonical_slug: ana\n---\n", True),
        ("team/people/ana.md", "---\ncanonical_slug: ana\n---\n", False),
        ("team/topics/tax.md", "---\nlast_synthesized_ts: 2026-01-01T00:00:00Z\n---\n", False),
        ("team/playbooks/launch.md", "Text", False),
        ("team/skills/launch.md", "Text", False),
        ("wiki/artifacts/mail/abc.md", "Text", False),
        ("team/mine.md", "Text", False),
        ("team/copy.md", "---\npromoted_from: agents/you/notebook/a.md\n---\n", False),
        ("team/stub.md", "---\narchived: true\narchive_path: .archive/team/stub.md\n---\n", False),
    ],
)
def test_what_may_be_archived(path, text, may):
    assert may_archive(path, text, {"team/mine.md", "agents/you/notebook/a.md"}) is may


def test_an_office_that_has_not_watched_for_long_enough_archives_nothing():
    assert unused_since(NOON, 90 * DAY, NOON - 89 * DAY) is None
    assert unused_since(NOON, 90 * DAY, NOON - 90 * DAY) == NOON - 90 * DAY


@pytest.mark.parametrize(
    ("page", "added", "restored"),
    [(b"# Caf\xe9\r\n", b"", b"# Caf\xe9\r\n"), (b"# Old\n", b"\n## New\n", b"# Old\n\n## New\n")],
)
def test_restoring_brings_back_the_bytes_and_keeps_what_was_added_to_the_stub(page, added, restored):
    files = applied({ENTRY: page}, archive_write(file(ENTRY, page), NOON))
    files[ENTRY] += added
    stub = file(ENTRY, files[ENTRY])
    kept_at = archive_path_in(stub)

    assert applied(files, restore_write("you", stub, file(kept_at, files[kept_at]))) == {ENTRY: restored}


def test_a_stub_cannot_name_a_file_outside_the_archive():
    with pytest.raises(Invalid, match="not under"):
        archive_path_in(file(ENTRY, b"---\narchived: true\narchive_path: team/other.md\n---\n"))


def log(*rows):
    return "\r\n".join(row if isinstance(row, str) else json.dumps(row) for row in rows).encode("utf-8-sig")


def test_the_originals_reads_are_reduced_to_each_readers_last():
    (carried,) = logged_reads(
        log(
            {"path": "team/a.md", "ts": "2026-03-02T12:00:00.000000001Z", "reader": "web"},
            {"path": "team/a.md", "ts": "2026-01-01T00:00:00Z", "reader": "web"},
            {"path": "team/a.md", "ts": "0001-01-01T00:00:00Z", "reader": "pm"},
            {"path": "../a.md", "ts": "2026-01-01T00:00:00Z", "reader": "pm"},
            {"path": "team/a.md", "ts": "2026-01-01T00:00:00Z", "reader": "No Slug"},
            "[" * 100_000,
            '{"path": "team/',
        )
    )

    assert [(read.path, read.reader, read.at) for read in carried.reads] == [("team/a.md", "you", NOON)]


def test_the_last_snapshot_of_the_originals_review_wins():
    def row(number, state):
        fields = {"source_slug": "eng", "source_path": ENTRY, "target_path": "team/a.md", "comments": None}
        return {
            "promotion": {"id": f"rvw-{number}", "state": state, "created_at": NOON.isoformat(), **fields}
        }

    rows = log(
        {"type": "header"}, row(1, "pending"), row(2, "pending"), row(1, "approved"), row(3, "?"), "[]"
    )

    assert [review.id for review in open_logged_reviews(rows)] == ["rvw-2"]
