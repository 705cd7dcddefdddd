"""Every screen, filled, passes axe and fits its window. Two looks cover both themes and both widths."""

import pytest
from playwright.sync_api import expect

from tests.browser import sample_office
from tests.browser.accessibility import serious_violations
from tests.support.team import scripted_team

MARA = "wiki/team/people/mara-quill.md"
PRICING = "wiki/team/decisions/volume-pricing.md"

# By route: what to click there, and words that show once the screen is filled.
SCREENS = [
    ("channels/sales", None, "A remark, if any"),
    ("channels/sales", "Edit this channel", "What it is for"),
    ("channels/sales", "1 reply", "Reply in this thread"),
    ("channels/sales?agent=eng", None, "workspace_write"),
    ("channels/dm-eng", None, "Engineer"),
    ("inbox", None, "Both are true"),
    ("tasks", None, "Announce volume pricing"),
    ("tasks", "New task", "Have the result reviewed"),
    ("tasks", "Add volume tiers to checkout", "percent = 10"),
    ("agents", None, "Send Mara the renewal offer"),
    ("agents", "Add an agent", "Instructions"),
    ("wiki", None, "Volume pricing"),
    ("wiki?view=entities", None, "Ines Okafor"),
    ("wiki?view=changes", None, "Raise the top tier"),
    (MARA, None, "Approval limit"),
    (MARA, "Source 1", "Kept as it came"),
    (f"{MARA}?view=facts", None, "No longer true"),
    (f"{MARA}?view=graph", None, "reports to"),
    (PRICING, None, "Last written by"),
    (f"{PRICING}?view=history", None, "| 500 | 8% |"),
    ("wiki/agents/eng/notebook/rounding.md", None, "Request changes"),
    ("wiki/team/playbooks/renew-a-customer.md", None, "Agents follow this playbook"),
    ("wiki/team/nowhere.md", None, "No one has written this page"),
    ("skills", None, "draft-an-offer"),
    ("skills?view=learnings", None, "without VAT"),
    ("skills?view=insights", None, "No insights yet"),
    ("skills/renew-a-customer", None, "Check that the buyer"),
    ("skills/draft-an-offer", None, "Keep the offer to one page"),
    ("search?q=volume+pricing&ask=volume+pricing", None, "Footnotes"),
]
SPILLS_SIDEWAYS = """[document.documentElement, ...document.querySelectorAll("main [class*=scroller]")]
    .some((box) => box.scrollWidth > box.clientWidth)"""


@pytest.fixture(scope="module")
def office(outside_servers, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample")
    with scripted_team(folder / "home", outside_servers) as team:
        sample_office.fill(team, folder / "shop")
        yield team.office


@pytest.mark.parametrize(("theme", "width"), [("light", 1280), ("dark", 390)])
def test_every_screen_is_accessible_and_fits(owner, theme, width):
    page, faults = owner.page, []
    page.emulate_media(color_scheme=theme, reduced_motion="reduce")
    page.set_viewport_size({"width": width, "height": 800})
    for route, control, words in SCREENS:
        owner.visit(route)
        if control:
            page.get_by_role("link", name=control).or_(page.get_by_role("button", name=control)).first.click()
        shown = page.get_by_text(words).or_(page.get_by_placeholder(words))
        expect(shown.filter(visible=True).first).to_be_visible()
        faults += [f"{route} {control}: {fault}" for fault in serious_violations(page)]
        faults += [f"{route} {control}: spills sideways"] * page.evaluate(SPILLS_SIDEWAYS)

    expect(owner.use_palette("mara").get_by_role("option", name="Mara Quill").first).to_be_visible()
    assert faults + serious_violations(page) == []
