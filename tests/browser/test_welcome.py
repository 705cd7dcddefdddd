"""Onboarding, in offices that no one has used. The model and the website are the test's own, on loopback."""

import json
from collections.abc import Iterator

import pytest
from playwright.sync_api import Locator, Page, expect

from tests.browser.accessibility import serious_violations
from tests.browser.office_page import OfficePage
from tests.support.office import Office, running_office
from tests.support.scripted_model import Fail, Hold, Say, scripted_model
from tests.support.sites import ROASTERY, local_site

ROASTS = "Tern Coffee roasts coffee for small offices in Lisbon."
SUMMARY = {"page": "about", "source": 1, "quote": "We roast coffee for small offices", "text": ROASTS}


@pytest.fixture(scope="module")
def office(request, outside_servers, tmp_path_factory) -> Iterator[Office]:
    """Each parameter gets a new one."""
    with running_office(tmp_path_factory.mktemp(request.param) / "home", outside_servers) as running:
        yield running


def button(page: Page, name: str) -> Locator:
    return page.get_by_role("button", name=name, exact=True)


def arrive_at(page: Page, title: str, showing: Locator) -> None:
    expect(page.get_by_role("heading", name=title)).to_be_focused()
    expect(showing).to_be_visible()
    assert serious_violations(page) == []


def describe_company(page: Page) -> None:
    arrive_at(page, "Welcome to your office", page.get_by_label("Company name"))
    page.get_by_label("Company name").fill("Tern Coffee")
    page.get_by_label("Your name").fill("Mara Quill")
    page.keyboard.press("Enter")


def pick_team(page: Page) -> None:
    arrive_at(page, "Pick your team", page.get_by_role("radio", name="Starter", checked=True))
    page.get_by_role("radio", name="Founding team").check()
    button(page, "Continue").click()


def connect_model(page: Page, office: Office, model) -> None:
    arrive_at(page, "Give them a model", page.get_by_role("radio", name="No model", checked=True))
    page.get_by_role("radio", name="Ollama").check()
    page.get_by_label("Server address").fill(f"{model.url}/v1")
    page.get_by_label("API key", exact=True).fill("dummy-key")
    model.answering["provider-test"] = lambda _: Fail(400, "it is warming up")
    button(page, "Test and use").click()
    expect(page.get_by_role("alert")).to_contain_text("it is warming up")
    assert office.get("/config")["llm_provider"] == "none"
    assert serious_violations(page) == []

    del model.answering["provider-test"]
    button(page, "Test and use").click()
    expect(page.get_by_text("It answered. The office now uses it.")).to_be_visible()
    expect(page.get_by_label("API key", exact=True)).to_be_empty()
    assert serious_violations(page) == []
    button(page, "Continue").click()


def scan(page: Page, office: Office, site, model) -> None:
    arrive_at(page, "Let them read up", page.get_by_label("Website"))
    notes = {"name": "plans.txt", "mimeType": "text/plain", "buffer": b"The large box costs 89 EUR a month."}
    page.locator("input[type=file]").set_input_files(notes)
    expect(page.get_by_role("list", name="Files")).to_have_text("plans.txt")
    page.get_by_label("Website").fill("not a site")
    button(page, "Write the pages").click()
    expect(page.get_by_role("alert")).to_contain_text("must be an http or https address")
    assert serious_violations(page) == []

    page.get_by_label("Website").fill(site.url)
    button(page, "Write the pages").click()
    expect(page.get_by_role("note")).to_contain_text("private address")
    expect(page.get_by_text("The wiki has 3 pages")).to_be_visible()
    assert (site.asked, serious_violations(page)) == ([], [])

    office.post("/config", fetch_allowed_hosts=site.host)
    summary = Hold(Say(json.dumps({"claims": [SUMMARY]})))
    model.answering["onboarding"] = lambda _: summary
    button(page, "Scan again").click()
    button(page, "Write the pages").click()
    expect(page.get_by_text("the model is improving them")).to_be_visible()
    page.reload()
    expect(page.get_by_role("list", name="Pages").get_by_role("link")).to_have_count(3)
    summary.released.set()
    expect(page.get_by_text("The wiki has 3 pages")).to_be_visible()
    page.get_by_text("4 sources read, 1 left out").click()
    expect(page.get_by_text("robots.txt does not allow it")).to_be_visible()
    assert serious_violations(page) == []
    button(page, "Continue").click()


@pytest.mark.parametrize("office", ["onboarded"], indirect=True)
def test_onboarding_leads_to_cited_pages_and_a_first_reply(page: Page, office: Office) -> None:
    owner = OfficePage(page, office)
    with scripted_model() as model, local_site() as site:
        site.pages |= ROASTERY
        model.will(Say("You roast coffee. I would start with the price list."))

        page.goto(office.link)
        describe_company(page)
        pick_team(page)
        connect_model(page, office, model)
        scan(page, office, site, model)
        arrive_at(page, "Say hello", page.get_by_label("Your first message"))
        assert model.requests == []
        button(page, "Send and open the office").click()

        expect(owner.message("I would start with the price list.")).to_be_visible()
        expect(owner.sidebar.get_by_role("link", name="Designer")).to_be_visible()
        prefix, packet = (message["content"] for message in model.requests[0]["messages"][:2])
        assert ("Tern Coffee" in prefix, "Read team/about/company.md" in packet) == (True, True)
        assert model.requests[0].headers["Authorization"] == "Bearer dummy-key"
        assert "/staff" not in site.asked

        for name, claim in [("owner", "Mara Quill founded"), ("product", "89 EUR"), ("company", ROASTS)]:
            owner.visit(f"wiki/team/about/{name}.md")
            expect(owner.article).to_contain_text(claim)
        owner.article.get_by_role("link", name="Tern Coffee", exact=True).last.click()
        expect(page.locator("[data-cited]")).to_have_text("We roast coffee for small offices in Lisbon.")


@pytest.mark.parametrize("office", ["skipped"], indirect=True)
def test_a_deep_link_passes_onboarding_by_and_skipping_ends_it(page: Page, office: Office) -> None:
    page.goto(f"{office.url}/channels/dm-ceo#token={office.token}")
    expect(OfficePage(page, office).composer).to_be_visible()
    page.goto(office.url)
    expect(page).to_have_url(f"{office.url}/welcome")

    button(page, "Skip setup").click()

    expect(page).to_have_url(f"{office.url}/channels/general")
    page.goto(office.url)
    expect(page).to_have_url(f"{office.url}/channels/general")
