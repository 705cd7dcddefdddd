"""The owner in one browser, and a guest in another."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import serious_violations
from tests.browser.office_page import OfficePage
from tests.support.guests import GATE
from tests.support.office import unique


@pytest.fixture
def second(browser, office):
    """All that it is shown must be for guests, so none of its requests may be refused."""
    office.post("/share/invites", bind=GATE)
    refused = []
    with browser.new_context() as context:
        context.on("response", lambda answer: refused.append(answer.url) if answer.status == 403 else None)
        context.on("weberror", lambda fault: refused.append(str(fault.error)))
        yield OfficePage(context.new_page(), office)
    office.post("/share/stop")
    assert refused == []


def test_a_guest_joins_posts_becomes_a_member_and_is_cut_off(owner, second, office, channel):
    name, title = unique("Zoë "), unique("Pricing")
    office.write(f"team/notes/{title}.md", f"# {title}\n")
    owner.go_to("Health")
    owner.page.get_by_role("button", name="Invite someone").click()
    owner.dialog.get_by_role("button", name="Make the invite").click()
    link = owner.dialog.get_by_label("Link").input_value()
    owner.dialog.get_by_role("button", name="Done").click()

    second.page.goto(link)
    second.page.get_by_label("Your name").fill(name)
    assert serious_violations(second.page) == []
    second.page.get_by_role("button", name="Join").click()
    second.open_channel(channel)
    second.composer.fill("Hello from outside")
    second.composer.press("Enter")
    expect(second.message("Hello from outside")).to_contain_text("You")
    expect(second.sidebar.get_by_role("link", name=re.compile("Settings|Inbox|Health"))).to_have_count(0)
    second.page.goto(link)
    second.go_to("Tasks")
    second.go_to("Wiki")
    second.page.get_by_role("link", name=title).click()
    second.page.get_by_role("link", name="Edit").click()
    second.page.reload()
    expect(second.page.get_by_role("button", name="Save")).to_be_visible()

    owner.page.get_by_role("button", name=f"Make member: {name}").click()
    owner.dialog.get_by_role("button", name="Make member").click()
    second.go_to("Inbox")
    assert serious_violations(owner.page) == []
    owner.page.get_by_role("button", name=f"Revoke {name}").click()
    expect(second.page.get_by_role("heading", name="Your access has ended")).to_be_visible()

    owner.open_channel(channel)
    expect(owner.message("Hello from outside")).to_contain_text(f"{name} (guest)")
    second.page.goto(link)
    expect(second.page.get_by_text("This invite has been used")).to_be_visible()
