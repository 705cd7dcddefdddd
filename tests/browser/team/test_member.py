"""A member settles what waits, on a phone."""

import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import serious_violations
from tests.browser.office_page import OfficePage
from tests.support.guests import GATE, Visitor
from tests.support.office import unique
from tests.support.scripted_model import Use


@pytest.fixture
def member(browser, office):
    """All that it is shown must be for members, so none of its requests may be refused."""
    name, refused = unique("bo"), []
    with browser.new_context(viewport={"width": 375, "height": 740}) as context:
        context.on("response", lambda answer: refused.append(answer.url) if answer.status == 403 else None)
        context.on("weberror", lambda fault: refused.append(str(fault.error)))
        page, link = context.new_page(), office.post("/share/invites", bind=GATE)["url"]
        page.goto(link)
        page.get_by_label("Your name").fill(name)
        page.get_by_role("button", name="Join").click()
        expect((tab := OfficePage(page, office)).composer).to_be_visible()
        office.post(f"/guests/{name}", role="member")
        page.goto(f"{link.partition('/join/')[0]}/inbox")
        expect(page.get_by_role("heading", name="Inbox")).to_be_visible()
        yield tab
    office.post("/share/stop")
    assert refused == []


def item(member, name):
    return member.page.get_by_role("article", name=name)


def settle(member, name, button, evidence):
    expect(card := item(member, name)).to_contain_text(evidence)
    card.get_by_role("button", name=button, exact=True).first.click()
    expect(card).to_have_count(0)


def test_each_kind_of_item_arrives_and_is_settled(member, team, office, channel, tmp_path):
    repo = team.add_repo(tmp_path / "shop", {"price.txt": "10\n"}, test="test -s price.txt")
    title, entry, skill, person = map(unique, ("Lower it ", "entry", "skill", "Ana"))
    source = f"agents/eng/notebook/{entry}.md"
    promotion = {"target_wiki_path": f"team/{entry}.md", "rationale": "Useful", "reviewer_slug": "you"}

    def script(turn):
        if turn.agent == "eng" and turn.task:
            writing = Use("workspace_write", path="price.txt", content="9\n")
            return [writing, Use("team_task", action="complete", note="Lowered.")]
        if "cheaper" in turn.new:
            return [Use("team_task", action="create", title=title, details="To 9.", owner="eng", repo=repo)]
        if "write it down" not in turn.new:
            return []
        return [
            Use("notebook_write", article_path=source, content="Worth keeping.\n"),
            Use("notebook_promote", source_path=source, **promotion),
            Use("team_request", kind="choice", question="Which colour?", options=["Red", "Blue"]),
            Use("team_request", kind="approval", question="Shall I?"),
        ]

    team.follows(script)
    office.ask(channel, "@eng write it down")
    Visitor.joined(office, unique("Cy")).say(channel, "Make it cheaper")
    office.post("/skills", name=skill, description="Use it.", content="1. Do it.\n", action="propose")
    for company in ("Acme", "Globex"):
        office.post(
            "/artifacts", source="notes", text=f"{person} works at {company}.", occurred_at="2026-03-11"
        )
        office.settle()

    expect(item(member, "Contradiction").locator("q")).to_have_count(2)
    assert serious_violations(member.page) == []
    assert member.page.evaluate("document.documentElement.scrollWidth") == 375
    settle(member, "Which colour?", "Blue", "Red")
    settle(member, "Shall I?", "Dismiss", "Approve")
    settle(member, f"Blocked task: {title}", "Resume", "To 9.")
    settle(member, entry, "Approve", "Worth keeping.")
    settle(member, skill, "Approve", "1. Do it.")
    settle(member, "Contradiction", "This one", "Globex")
    settle(member, f"Review: {title}", "Approve", "Tests passed")

    assert [each["status"] for each in team.tasks(channel)] == ["done"]
    assert office.skill(skill)["status"] == "active"
