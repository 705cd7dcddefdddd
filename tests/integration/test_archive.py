"""Archiving, and what carries over, in a wiki that the original has left behind."""

import json
import subprocess
from datetime import UTC, datetime, timedelta
from functools import partial

import pytest

from tests.support.named_agents import Agent, on_bus
from tests.support.office import running_office
from tests.support.repositories import PERSON, git, put_files
from tests.support.waiting import wait_for
from wuphf_bus.envelope import Origin, seal
from wuphf_domain.wiki.readership import SWEEPS_SUBJECT, ArchiveSwept, WatchBegan
from wuphf_git.adoption import adopt
from wuphf_projector.authorship import Authorship

NOW = datetime.now(UTC)
UNDER_REVIEW = "agents/pm/notebook/under review.md"
UNUSED = ["agents/pm/notebook/old.md", "team/notes/東京.md"]
STUB = (
    "---\narchived: true\narchived_at: 2025-01-01T00:00:00Z\narchive_path: .archive/team/gone.md\n---\nGone\n"
)


def ago(days):
    return NOW - timedelta(days=days)


def commit(wiki, email, days_ago, *paths, text="# Page\n\nText\n"):
    git(put_files(wiki, dict.fromkeys(paths, text)), "add", "--all")
    when = f"{ago(days_ago):%Y-%m-%dT%H:%M:%SZ}"
    variables = PERSON | {"GIT_AUTHOR_EMAIL": email, "GIT_AUTHOR_DATE": when, "GIT_COMMITTER_DATE": when}
    subprocess.run(["git", "commit", "--quiet", "--message=Write"], cwd=wiki, env=variables, check=True)


def new_wiki(folder):
    folder.mkdir(parents=True)
    git(folder, "init", "--quiet", "--initial-branch=main")
    return folder


def logged_review(review_id, source_path):
    promotion = {
        "id": review_id,
        "state": "in-review",
        "source_slug": "pm",
        "source_path": source_path,
        "target_path": "team/promoted.md",
        "reviewer_slug": "cro",
        "created_at": ago(30).isoformat(),
    }
    return {"type": "state", "promotion": promotion}


def lines(*rows):
    return "\n".join([*map(json.dumps, rows), '{"cut sho'])


@pytest.fixture(scope="module")
def office(outside_servers, tmp_path_factory):
    wiki = new_wiki(tmp_path_factory.mktemp("archive") / "home" / "wiki")
    commit(wiki, "person@example.com", 300, "team/by-person.md", text="First")
    commit(wiki, "wuphf-recovery@wuphf.local", 300, "team/by-hand.md")
    read = ("team/read-before.md", "team/read-here.md")
    commit(wiki, "pm@wuphf.local", 200, *UNUSED, *read, UNDER_REVIEW, "team/by-person.md", "team/skills/a.md")
    commit(wiki, "archivist@wuphf.local", 200, "team/people/ana.md", text="---\ncanonical_slug: ana\n---\n")
    commit(wiki, "archivist@wuphf.local", 200, "team/gone.md", text=STUB)
    commit(wiki, "archivist@wuphf.local", 200, ".archive/team/gone.md", text="Back again")
    commit(wiki, "pm@wuphf.local", 80, "team/recent.md")
    comment = {"id": "c1", "author_slug": "", "body": "Nearly", "created_at": ago(29).isoformat()}
    logs = {
        ".reviews/reviews.jsonl": lines(
            logged_review("rvw-1700000000-0001", UNDER_REVIEW),
            {"type": "comment", "promotion_id": "rvw-1700000000-0001", "comment": comment},
            logged_review("rvw-1700000000-0002", "agents/pm/notebook/missing.md"),
        ),
        ".reads/reads.jsonl": lines(
            {"path": "team/read-before.md", "ts": ago(10).isoformat(), "reader": "web", "is_agent": False},
            {"path": UNUSED[0], "ts": ago(100).isoformat(), "reader": "pm", "is_agent": True},
        ),
    }
    with running_office(put_files(wiki, logs).parent, outside_servers) as running:
        yield running


async def grow_old(bus, next_at=NOW):
    """As if the office had watched for a hundred days."""
    began = json.loads(seal(WatchBegan(next_at=next_at), Origin("system"), "test")) | {
        "time": ago(100).isoformat()
    }
    await bus.jetstream.purge_stream("OFFICE", subject=SWEEPS_SUBJECT)
    await bus.jetstream.publish(SWEEPS_SUBJECT, json.dumps(began).encode())


def test_open_reviews_and_reads_carry_over_once(office):
    office.kill("broker")
    office.settle()

    (review,) = office.get("/review/list")["reviews"]
    assert (review["id"], review["state"], review["reviewer_slug"]) == (
        "rvw-1700000000-0001",
        "in-review",
        "you",
    )
    assert [(step["actor"], step["note"]) for step in review["history"]] == [("you", "Nearly")]
    assert office.said("general") == []
    assert sum("carried-over" in event["type"] for event in office.events()) == 1
    read = wait_for(lambda: office.get("/wiki/readership", path="team/read-before.md")["last_read"], "read")
    assert (read["by"], datetime.fromisoformat(read["at"])) == ("you", ago(10))


def test_only_an_office_that_has_watched_archives_and_only_what_agents_left_unused(office):
    assert office.post("/wiki/archive/sweep")["paths"] == []
    Agent(office, "reader").does("team_wiki_read", article_path="team/read-here.md")
    before = office.git("rev-parse", "HEAD")

    on_bus(office, grow_old)
    wait_for(lambda: any(event["type"] == ArchiveSwept.TYPE for event in office.events()), "daily sweep")

    changed = office.git("diff", "-z", "--name-only", before).strip("\0").split("\0")
    assert changed == [*(f".archive/{path}" for path in UNUSED), *UNUSED]
    assert "archived: true" in (office.wiki / UNUSED[0]).read_text()
    assert office.post("/wiki/archive/sweep")["paths"] == []
    for path in UNUSED:
        office.post("/wiki/archive/restore", path=path)
    assert office.git("diff", before) == ""
    assert office.post("/wiki/archive/sweep")["paths"] == []


def test_the_originals_stub_is_restored_once(office):
    restored = office.post("/wiki/archive/restore", key="once", path="team/gone.md")

    assert (office.wiki / "team/gone.md").read_text() == "Back again"
    assert office.post("/wiki/archive/restore", key="once", path="team/gone.md") == restored
    again = office.api.post("/wiki/archive/restore", json={"path": "team/gone.md"})
    assert (again.status_code, again.json()["message"]) == (409, "'team/gone.md' is not archived.")


def test_a_sweep_on_demand_answers_a_repeat_as_it_did_at_first(office):
    on_bus(office, partial(grow_old, next_at=ago(-1)))
    office.settle()
    with office.paused("wiki-writer"):
        commit(office.wiki, "pm@wuphf.local", 100, "team/pulled.md")

    swept = office.post("/wiki/archive/sweep", key="once")

    assert "team/pulled.md" in swept["paths"]
    assert office.post("/wiki/archive/sweep", key="once") == swept


def test_authorship_follows_new_commits_a_reset_and_a_shallow_clone(tmp_path):
    wiki, clone = new_wiki(tmp_path / "wiki"), tmp_path / "clone"
    commit(wiki, "human@wuphf.local", 300, "team/mine.md")
    commit(wiki, "pm@wuphf.local", 200, "team/theirs.md")
    git(tmp_path, "clone", "--quiet", "--depth=1", wiki.as_uri(), "clone")
    for folder in (wiki, clone):
        adopt(folder).close()
    authorship = Authorship(wiki)

    assert list(authorship.unedited(ago(90))) == ["team/theirs.md"]
    commit(wiki, "person@example.com", 150, "team/theirs.md", text="Edited")
    assert (authorship.unedited(ago(90)), authorship.last_write("team/theirs.md").by) == ({}, "you")
    git(wiki, "reset", "--hard", "HEAD^")
    assert authorship.last_write("team/theirs.md").by == "pm"
    assert Authorship(clone).unedited(ago(90)) == {}
