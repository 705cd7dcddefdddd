from playwright.sync_api import expect

from tests.browser.office_page import OfficePage
from tests.support.office import Office, unique


def test_list_leads_to_a_page_and_its_links_lead_on(owner: OfficePage, office: Office) -> None:
    folder = f"team/{unique('handbook')}"
    office.write(f"{folder}/start.md", '---\nnext: "[[tools]]"\n---\n# Start here\n')
    office.write(f"{folder}/deep/tools.md", "# Tools\n\nGo [back](../start.md).\n")

    owner.sidebar.get_by_role("link", name="Wiki").click()
    owner.page.get_by_role("searchbox").fill(folder)
    owner.page.get_by_role("link", name="Start here").click()
    owner.article.get_by_role("definition").get_by_role("link", name="tools").click()
    owner.article.get_by_role("link", name="back").click()

    expect(owner.article.get_by_role("heading")).to_have_text("Start here")


def test_open_page_follows_the_wiki(owner: OfficePage, office: Office) -> None:
    path, wanted = f"team/{unique('plan')}.md", unique("budget")
    office.write(path, f"See [[{wanted}]].\n")
    owner.visit(f"wiki/{path}")
    link = owner.article.get_by_role("link", name=wanted)
    expect(link).to_have_attribute("data-broken", "true")

    office.write(f"team/{wanted}.md", "# Budget\n")
    expect(link).to_have_attribute("data-broken", "false")

    office.write(path, "The plan has changed.\n", mode="replace")
    expect(owner.article).to_contain_text("The plan has changed.")


def test_missing_page_says_so(owner: OfficePage) -> None:
    owner.visit(f"wiki/team/{unique('unwritten')}.md")

    expect(owner.page.get_by_role("heading", name="No one has written this page yet")).to_be_visible()


def test_path_and_wikilink_in_a_message_open_the_page(
    owner: OfficePage, office: Office, channel: str
) -> None:
    name = unique("pricing")
    path = f"team/decisions/{name}.md"
    office.write(path, "# Pricing\n")
    office.settle()
    office.say(channel, f"Saved as {path}. See [[decisions/{name}|the decision]].")

    for label in (path, "the decision"):
        owner.open_channel(channel)
        owner.messages.get_by_role("link", name=label).click()
        expect(owner.article.get_by_role("heading")).to_have_text("Pricing")


def test_a_citation_in_a_brief_opens_the_line_that_it_rests_on(owner: OfficePage, office: Office) -> None:
    entity = {"entity_kind": "people", "entity_slug": unique("ana")}
    for fact in ("Likes tea.", "Speaks Welsh."):
        office.post("/entity/fact", **entity, fact=fact)
    office.post("/entity/brief/synthesize", **entity)
    office.settle()
    owner.visit(f"wiki/team/people/{entity['entity_slug']}.md")
    citation = owner.article.get_by_role("link", name="Stated by a person").last

    expect(citation).to_have_attribute("data-broken", "false")
    expect(owner.article).not_to_contain_text("wuphf:brief")
    citation.click()
    expect(owner.article.locator("[data-cited]")).to_contain_text("Speaks Welsh.")
