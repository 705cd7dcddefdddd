"""Notebooks, and the reviews through which their entries become pages."""

import json
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.named_agents import Agent, on_bus
from tests.support.office import unique
from tests.support.secrets import GITHUB_TOKEN
from tests.support.waiting import wait_for
from wuphf_broker.review_log import change_review, load_review
from wuphf_bus.envelope import Origin
from wuphf_bus.requests import submit
from wuphf_domain.office.reviews import Step, decide
from wuphf_domain.wiki.promotion import promotion_id, promotion_write
from wuphf_domain.wiki.writes import Receipt

ACT = "notebook_review_action"


@pytest.fixture
def author(office):
    return Agent(office, unique("client"))


@pytest.fixture
def lead(office):
    return Agent(office, "ceo")


@pytest.fixture
def target():
    return f"team/{unique('page')}.md"


def noted(agent, text="# Idea\n\nShip on Fridays.\n"):
    name = f"{unique('idea')}.md"
    agent.does("notebook_write", article_path=name, content=text)
    return f"agents/{agent.name}/notebook/{name}"


def submitted(agent, entry, target, **more):
    answer = agent.does(
        "notebook_promote", source_path=entry, target_wiki_path=target, rationale="Useful", **more
    )
    return json.loads(answer)["promotion_id"]


def review(office, review_id):
    return next(each for each in office.get("/review/list")["reviews"] if each["id"] == review_id)


def approvals(office, target):
    lines = [line for log in office.wiki.glob("wiki/approvals/*") for line in log.read_text().splitlines()]
    return [row for line in lines if line and (row := json.loads(line))["path"] == target]


def score(office, entry):
    return next(
        (hint["score"] for hint in office.get("/notebook/hints")["hints"] if hint["path"] == entry), 0
    )


def test_the_owner_of_a_notebook_writes_and_all_read(office, author, lead):
    word = unique("word")
    entry = noted(author, f"# Plan\n\nThe launch is {word}.\n")

    assert author.name in lead.is_refused("notebook_write", article_path=entry, content="Mine now")
    assert office.api.post("/notebook/write", json={"path": entry, "content": "Mine"}).status_code == 403
    assert word in lead.does("notebook_read", article_path=entry)
    assert word in office.api.get("/notebook/read", params={"path": entry}).text
    assert json.loads(author.does("notebook_list")) == {"path": entry, "title": "Plan"}
    assert json.loads(lead.does("notebook_search", pattern=word))["path"] == entry
    assert lead.does("notebook_search", pattern=word, target_slug="ceo") == "Nothing found."
    assert [each["path"] for each in office.get("/notebook/list", slug=author.name)["entries"]] == [entry]
    assert [hit["path"] for hit in office.get("/notebook/search", q=word)["hits"]] == [entry]
    assert office.git("log", "--format=%an", "--", entry) == author.name


def test_an_agent_replaces_only_the_version_that_it_has_read(office, author):
    entry, second_session = noted(author), Agent(office, author.name)
    replace = {"article_path": entry, "mode": "replace"}

    assert "already exists" in second_session.is_refused("notebook_write", content="Blind", **replace)
    second_session.does("notebook_read", article_path=entry)
    second_session.does("notebook_write", content="Second", **replace)
    assert "has changed" in author.is_refused("notebook_write", content="Stale", **replace)
    assert (office.wiki / entry).read_text() == "Second"


def test_a_secret_in_an_agents_entry_is_masked_and_the_agent_is_told(office, author):
    answer = author.does("notebook_write", article_path="keys.md", content=f"Use {GITHUB_TOKEN}\n")

    assert "Masked 1 secret" in answer
    assert GITHUB_TOKEN not in office.git("log", "-p", "--", f"agents/{author.name}")
    assert "secret" in author.is_refused("notebook_write", article_path=f"{GITHUB_TOKEN}.md", content="x")


def test_the_reviewing_agent_is_woken_and_its_approval_is_one_commit(office, author, lead, target):
    entry = noted(author)
    review_id = submitted(author, entry, target)
    office.settle()
    events = office.events()
    (asked,) = [e for e in events if review_id in e["data"].get("content", "")]
    assert [
        e["data"]["desk"]["agent"] for e in events if e["causationid"] == asked["id"] and "wake" in e["data"]
    ] == ["ceo"]
    assert not (office.wiki / target).exists()

    assert review_id in lead.does("team_notebook_review", limit=50)
    assert "their own" in author.is_refused(ACT, promotion_id=review_id, action="approve")
    assert "not read" in lead.is_refused(ACT, promotion_id=review_id, action="approve")
    lead.does("notebook_read", article_path=entry)
    assert json.loads(lead.does(ACT, promotion_id=review_id, action="approve"))["state"] == "approved"

    commit, (row,) = review(office, review_id)["commit_sha"], approvals(office, target)
    approver, write_id, *paths = office.git(
        "show", "--name-only", "--format=%an %(trailers:key=Write-Id,valueonly)", commit
    ).split()
    assert paths[:2] == [entry, target]
    assert paths[2].startswith("wiki/approvals/")
    assert (row["approver"], row["write_id"]) == ("ceo", write_id) == (approver, write_id)
    assert row["blob"] == office.git("rev-parse", f"HEAD:{target}")
    assert f"promoted_to: {target}" in (office.wiki / entry).read_text()
    assert f"promoted_from: {entry}" in (office.wiki / target).read_text()


def test_human_only_bars_agents(office, author, lead, target):
    review_id = submitted(author, entry := noted(author), target, reviewer_slug="human-only")
    lead.does("notebook_read", article_path=entry)

    assert "Only a person" in lead.is_refused(ACT, promotion_id=review_id, action="approve")
    assert office.api.post(f"/review/{review_id}/approve").json()["state"] == "approved"


def test_the_person_submits_too_but_cannot_approve_their_own(office, target):
    entry = office.post("/notebook/write", path=f"{unique('mine')}.md", content="Mine", slug="eng")["path"]
    promote = {"source_path": entry, "target_wiki_path": target, "rationale": "Useful"}
    first = office.post("/notebook/promote", key=target, **promote)
    route = f"/review/{first['promotion_id']}"

    assert entry.startswith("agents/you/notebook/")
    assert office.post("/notebook/promote", key=target, **promote) == first
    assert office.api.post("/notebook/promote", json=promote).status_code == 409
    assert office.api.post(f"{route}/approve", json={"actor_slug": "ceo"}).status_code == 403
    assert office.post(f"{route}/comment", body="Any news?")["history"][-1]["note"] == "Any news?"
    office.post("/notebook/write", path=entry, content="More", mode="append_section")
    assert office.post(f"{route}/resubmit")["version"] == office.git("rev-parse", f"HEAD:{entry}")
    assert office.post(f"{route}/reject")["history"][-1]["action"] == "withdraw"


def test_an_existing_target_is_refused_at_once(office, author, target):
    office.write(target, "Already here")
    promote = {"source_path": (entry := noted(author)), "target_wiki_path": target, "rationale": "Useful"}

    assert "already exists" in author.is_refused("notebook_promote", **promote)
    review_id = submitted(author, entry, f"team/{unique('other')}.md")
    assert "already exists" in author.is_refused(
        ACT, promotion_id=review_id, action="resubmit", target_wiki_path=target
    )


def test_a_promoted_pages_links_lead_where_the_entrys_did(office, author, target):
    other = noted(author)
    entry = noted(author, f"[a](../../../team/launch.md) [b]({other.rpartition('/')[2]})")

    office.post(f"/review/{submitted(author, entry, target)}/approve")

    assert f"[a](../team/launch.md) [b](../{other})" in (office.wiki / target).read_text()


def test_a_target_that_came_meanwhile_is_left_alone_and_changes_are_requested(office, author, target):
    review_id, other = submitted(author, noted(author), target), f"team/{unique('other')}.md"
    office.write(target, "Already here")

    for _ in range(2):
        refused = office.api.post(f"/review/{review_id}/approve", headers={"Idempotency-Key": "once"})
        assert (refused.status_code, "already exists" in refused.json()["message"]) == (409, True)
    assert review(office, review_id)["state"] == "changes-requested"
    assert ((office.wiki / target).read_text(), approvals(office, target)) == ("Already here", [])

    author.does(ACT, promotion_id=review_id, action="resubmit", target_wiki_path=other)
    office.post(f"/review/{review_id}/approve")
    assert "Ship on Fridays" in (office.wiki / other).read_text()


def test_text_that_was_not_submitted_is_not_approved(office, author, target):
    review_id = submitted(author, entry := noted(author), target)
    author.does("notebook_write", article_path=entry, content="Slipped in", mode="append_section")

    refused = office.api.post(f"/review/{review_id}/approve")

    assert (refused.status_code, "has changed" in refused.json()["message"]) == (409, True)
    assert not (office.wiki / target).exists()
    author.does(ACT, promotion_id=review_id, action="resubmit")
    office.post(f"/review/{review_id}/request-changes", rationale="Explain the addition")
    assert "Explain the addition" in author.does("team_notebook_review")


def test_requests_at_once_open_one_review_and_make_one_page(office, author, target):
    entry = office.post("/notebook/write", path=f"{unique('mine')}.md", content="Mine")["path"]
    promote = {"source_path": entry, "target_wiki_path": f"team/{unique('mine')}.md", "rationale": "Useful"}
    review_id = submitted(author, noted(author), target)

    with ThreadPoolExecutor(6) as pool:
        for route, body in (("/notebook/promote", promote), (f"/review/{review_id}/approve", {})):
            answers = [pool.submit(office.api.post, route, json=body) for _ in range(6)]
            assert sorted(answer.result().status_code for answer in answers) == [200] + [409] * 5

    office.settle()
    assert len(approvals(office, target)) == 1


def test_an_approval_outlives_the_broker_that_took_it(office, author, target):
    review_id = submitted(author, noted(author), target)
    office.settle()

    with ThreadPoolExecutor(1) as pool, office.paused("wiki-writer"):
        pool.submit(office.api.post, f"/review/{review_id}/approve", headers={"Idempotency-Key": "once"})
        wait_for(lambda: on_bus(office, lambda bus: load_review(bus, review_id)).approval_owed, "approval")
        office.kill("broker")
    office.settle()

    assert review(office, review_id)["state"] == "approved"
    assert office.post(f"/review/{review_id}/approve", key="once") == review(office, review_id)
    assert len(approvals(office, target)) == 1


def test_a_page_that_landed_before_its_outcome_was_recorded_is_not_copied_again(office, author, target):
    review_id = submitted(author, entry := noted(author), target)
    approval = Step(action="approve", actor="you", at=datetime.now(UTC), request_id="by a broker that died")

    async def approve_and_copy(bus):
        approved = await change_review(bus, review_id, lambda now: decide(now, approval), Origin("you"))
        write = promotion_write(approved, approval, (office.wiki / entry).read_bytes())
        return await submit(bus, write, Origin("you"), promotion_id(approved, approval), Receipt)

    office.settle()
    with office.paused("broker"):
        receipt = on_bus(office, approve_and_copy)
    office.settle()

    assert review(office, review_id)["commit_sha"] == receipt.commit
    assert len(approvals(office, target)) == 1


def test_an_idle_review_expires_and_a_rebuild_sends_nothing(office, author, target):
    review_id = submitted(author, noted(author), target)
    long_ago = Step(action="comment", actor="gtm", at=datetime.now(UTC) - timedelta(days=14), note="Hm")
    on_bus(
        office, lambda bus: change_review(bus, review_id, lambda now: decide(now, long_ago), Origin("gtm"))
    )

    wait_for(lambda: review(office, review_id)["state"] == "expired", "expiry")

    office.settle()
    before = office.events(), office.get("/review/list"), office.get("/notebook/hints")
    office.cli("rebuild")
    office.settle()
    assert (office.events(), office.get("/review/list"), office.get("/notebook/hints")) == before


def test_demand_makes_a_hint_and_no_review(office, author, lead, target):
    word, other = unique("word"), Agent(office, unique("other"))
    entry = noted(author, word)
    author.does("notebook_search", pattern=word)
    author.does("notebook_read", article_path=entry)
    assert score(office, entry) == 0

    other.does("notebook_search", pattern=word)
    other.does("team_wiki_read", article_path=entry)
    assert "lead" in other.is_refused("team_notebook_review", flag=[entry])
    (hint,) = json.loads(lead.does("team_notebook_review", flag=[entry], limit=1))["hints"]

    assert (hint["path"], hint["score"]) == (entry, 3.5)
    assert office.get("/review/list", scope=author.name)["reviews"] == []
    office.post(f"/review/{submitted(author, entry, target)}/reject")
    assert score(office, entry) == 1.5


def test_a_page_shows_who_last_wrote_and_read_it(office, author, lead):
    entry = noted(author)

    def known():
        found = office.get("/wiki/readership", path=entry)
        return [touch and touch["by"] for touch in (found["last_written"], found["last_read"])]

    wait_for(lambda: known() == [author.name, None], "writer")
    lead.does("notebook_read", article_path=entry)
    wait_for(lambda: known() == [author.name, "ceo"], "reader")
    for _ in range(10):
        office.api.get("/notebook/read", params={"path": entry})
    wait_for(lambda: known() == [author.name, "you"], "person")
    # Two, if a sitting has ended meanwhile.
    assert sum(event["data"].get("read", {}).get("path") == entry for event in office.events()) in (1, 2)


@pytest.mark.parametrize(
    ("route", "body", "status", "cause"),
    [
        ("/review/rvw-none/approve", {}, 404, "no review 'rvw-none'"),
        ("/review/*/approve", {}, 400, "review_id"),
        ("/review/rvw-none/comment", {"body": "a\0b"}, 400, "NUL"),
        ("/notebook/write", {"path": "team/a.md", "content": "x"}, 400, "no notebook entry"),
        (
            "/notebook/promote",
            {"source_path": "no.md", "target_wiki_path": "a", "rationale": "x"},
            404,
            "no.md",
        ),
        ("/wiki/archive/restore", {"path": "../a.md"}, 400, "leaves the wiki"),
    ],
)
def test_bad_input_is_refused_with_its_cause(office, route, body, status, cause):
    refused = office.api.post(route, json=body)

    assert (refused.status_code, cause in refused.json()["message"]) == (status, True), refused.text
