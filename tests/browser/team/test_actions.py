"""An action, from the chat to the inbox and out."""

from playwright.sync_api import expect

from tests.browser.accessibility import serious_violations
from tests.support.action_providers import One, stand_in
from tests.support.scripted_model import Use

BODY = '<p>Dear Ana,</p><p>Please <a href="https://example.com/pay">pay here</a>.</p><img src="https://example.com/p">'
MAIL = {
    "to": "ana@example.com",
    "bcc": ["bo@example.com"],
    "subject": "Invoice",
    "body": BODY,
    "id": 2**60 + 1,
}


def test_a_mail_is_read_edited_refused_approved_again_and_left_unknown(owner, team, channel):
    page = owner.page
    send = Use(
        "team_action_execute", platform="gmail", action_id=One.SEND, data=MAIL, why="Ana asked for it."
    )
    team.follows(lambda turn: [send] if "invoice" in turn.new else [])
    with stand_in(One) as one, team.configured(**one.settings):
        owner.open_channel(channel)
        team.office.say(channel, "@gtm send the invoice")
        owner.messages.get_by_role("link", name="Review it in the inbox").click()
        card = page.get_by_role("article", name="Send Email, in gmail")
        expect(card).to_contain_text("Bccbo@example.com")
        expect(card).to_contain_text("Please pay here <https://example.com/pay>.")
        assert serious_violations(page) == []

        card.get_by_role("button", name="Edit").click()
        owner.dialog.get_by_label("subject").fill("Invoice 7")
        owner.dialog.get_by_label("bcc").fill("")
        owner.dialog.get_by_role("button", name="Save").click()
        expect(card).to_contain_text("version 2")
        one.fail(One.EXECUTE, 429)
        one.fail(One.EXECUTE, 502)
        card.get_by_role("button", name="Approve", exact=True).click()
        expect(card).to_contain_text("refused, with no effect")
        card.get_by_role("button", name="Approve again").click()
        card.get_by_role("button", name="I have looked").click()

        expect(card).to_have_count(0)
        expect(page.get_by_role("region", name="Recent actions")).to_contain_text("unknown")
        page.get_by_role("region", name="Recent actions").locator("summary").click()
    assert (
        one.sent() == [{"to": "ana@example.com", "subject": "Invoice 7", "body": BODY, "id": 2**60 + 1}] * 2
    )
