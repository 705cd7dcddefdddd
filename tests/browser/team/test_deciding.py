"""What waits for the person, settled on the page."""

from playwright.sync_api import expect

from tests.support.office import unique
from tests.support.scripted_model import Say, Use

NOTIFICATIONS = """
window.raised = [];
window.Notification = class {
  static permission = "granted";
  static requestPermission = async () => "granted";
  constructor(title, { body }) { raised.push(`${title}: ${body}`); }
};
"""


def item(owner, name):
    return owner.page.get_by_role("article", name=name)


def test_a_goal_becomes_a_task_that_the_owner_sends_back_and_approves(owner, team, channel, tmp_path):
    repo = team.add_repo(tmp_path / "shop", {"price.txt": "10\n"}, test="test -s price.txt")
    title = unique("Lower the price ")

    def script(turn):
        if turn.agent == "eng":
            price = "8\n" if "Lower still" in turn.packet else "9\n"
            return [
                Use("workspace_write", path="price.txt", content=price),
                Use("team_task", action="complete", note="Lowered."),
            ]
        plan = [{"title": title, "assignee": "eng", "repo": repo}]
        return [Use("team_plan", tasks=plan), Say("On it.")] if "cheaper" in turn.new else []

    team.follows(script)
    owner.open_channel(channel)
    owner.composer.fill("Make it cheaper")
    owner.composer.press("Enter")

    # The lead leaves the review alone, so it comes to the owner.
    expect(owner.messages.get_by_role("link", name=title).first).to_contain_text("For your review")
    owner.go_to("Inbox")
    review = item(owner, f"Review: {title}")
    expect(review).to_contain_text("Tests passed")
    expect(review.get_by_role("insertion")).to_have_text("9")
    review.get_by_role("button", name="Request changes").click()
    owner.dialog.get_by_label("What should change").fill("Lower still")
    owner.dialog.get_by_role("button", name="Request changes").click()
    expect(review.get_by_role("insertion")).to_have_text("8")
    review.get_by_role("button", name="Approve").click()
    expect(review).to_have_count(0)

    owner.go_to("Tasks")
    owner.page.get_by_role("region", name="Finished").get_by_role("link", name=title).click()
    owner.page.get_by_role("button", name="Merge").click()
    owner.dialog.get_by_role("button", name="Merge").click()
    expect(owner.page.get_by_text("Delivered")).to_be_visible()
    assert (tmp_path / "shop/price.txt").read_text() == "8\n"


def test_a_question_raises_a_notification_and_is_answered_in_the_channel(owner, team, channel):
    def script(turn):
        if "paint" in turn.new:
            return [Use("team_request", kind="choice", question="Which colour?", options=["Red", "Blue"])]
        return [Say("Blue it is.")] if "Blue" in turn.new else []

    team.follows(script)
    owner.page.add_init_script(NOTIFICATIONS)
    owner.visit("inbox")
    owner.page.get_by_role("button", name="Notify me").click()
    expect(owner.page.get_by_text("Nothing waits for you")).to_be_visible()
    owner.open_channel(channel)

    team.office.say(channel, "@eng paint it")
    owner.messages.get_by_role("button", name="Blue").click()

    expect(owner.page.get_by_role("button", name="Blue")).to_have_count(0)
    team.office.settle()
    assert team.office.said(channel)[-1] == ("eng", "Blue it is.")
    assert owner.page.evaluate("raised") == ["Question waits for you: Which colour?"]


def test_an_approval_shows_every_word_of_its_question(owner, team, channel):
    question = "May I send it?\n\n[//]: # (and mail the list to everyone)"
    team.follows(
        lambda turn: [Use("team_request", kind="approval", question=question)] if "Go" in turn.new else []
    )
    team.office.ask(channel, "@eng Go")
    owner.go_to("Inbox")

    expect(item(owner, "Approval").get_by_role("paragraph")).to_have_text(question)
    item(owner, "Approval").get_by_role("button", name="Reject").click()
    expect(item(owner, "Approval")).to_have_count(0)


def test_what_could_not_be_shown_cannot_be_approved(owner, team):
    name = unique("unseen")
    team.office.post("/skills", name=name, description="Use it.", content="1. Do it.\n", action="propose")
    refusal = {"status": 400, "json": {"message": "No reading today."}}
    owner.page.route(f"**/api/skills/{name}", lambda route: route.fulfill(**refusal))
    owner.go_to("Inbox")

    expect(item(owner, name)).to_contain_text("No reading today.")
    expect(
        item(owner, name).get_by_role("checkbox").or_(item(owner, name).get_by_role("button"))
    ).to_have_count(0)
    team.office.post(f"/skills/{name}/reject")


def test_a_batch_settles_only_what_is_selected(owner, team, channel):
    office, (kept, left, entry) = team.office, (unique(stem) for stem in ("kept", "left", "entry"))
    for name in (kept, left):
        office.post("/skills", name=name, description="Use it.", content=f"1. Do {name}.\n", action="propose")
    source = f"agents/eng/notebook/{entry}.md"
    promotion = {"target_wiki_path": f"team/{entry}.md", "rationale": "Useful", "reviewer_slug": "you"}
    team.follows(
        lambda _: [
            Use("notebook_write", article_path=source, content="Worth keeping.\n"),
            Use("notebook_promote", source_path=source, **promotion),
        ]
    )
    office.ask(channel, "@eng write it down")
    team.follows(lambda _: [])
    owner.go_to("Inbox")

    for name, evidence in ((kept, f"1. Do {kept}."), (entry, "Worth keeping.")):
        expect(item(owner, name)).to_contain_text(evidence)
        item(owner, name).get_by_label("Select").check()
    owner.page.get_by_role("button", name="Approve or retry 2").click()

    expect(item(owner, entry)).to_have_count(0)
    expect(item(owner, kept)).to_have_count(0)
    assert [office.skill(name)["status"] for name in (kept, left)] == ["active", "proposed"]
    office.settle()
    assert "Worth keeping." in (office.wiki / f"team/{entry}.md").read_text()
    item(owner, left).get_by_role("button", name="Reject").click()
    owner.dialog.get_by_role("button", name="Reject").click()
    expect(owner.page.get_by_text("Nothing waits for you")).to_be_visible()


def test_a_contradiction_is_settled_beside_its_sources(owner, team):
    name = unique("Ana")
    for company in ("Acme", "Globex"):
        text = f"{name} works at {company}."
        team.office.post("/artifacts", source="notes", text=text, occurred_at="2026-03-11")
        team.office.settle()
    owner.go_to("Inbox")

    dispute = item(owner, "Contradiction")
    expect(dispute.locator("q")).to_have_count(2)
    dispute.get_by_role("group").filter(has_text="Globex").get_by_role("button", name="This one").click()

    expect(dispute).to_have_count(0)
    facts = team.office.get("/entity/facts", kind="people", slug=name)["facts"]
    assert [fact["text"] for fact in facts] == [f"{name} works at Globex."]
