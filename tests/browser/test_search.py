from playwright.sync_api import expect

from tests.browser.office_page import OfficePage
from tests.support.office import Office, unique


def test_hit_opens_its_page_at_its_line(owner: OfficePage, office: Office) -> None:
    word = unique("quokka")
    path = f"team/{unique('zoo')}/Feeding #1 at 100%2F.md"
    filler = "Nothing to see here.\n\n" * 60
    office.write(path, f"---\nkeeper: eng\n---\n# Feeding\n\n{filler}The {word} eats at noon.\n\n{filler}")
    office.settle()

    owner.search(word)
    expect(owner.hits).to_contain_text([f"{path}:126"])
    owner.hits.click()

    cited = owner.article.locator("[data-cited]")
    expect(cited).to_have_text(f"The {word} eats at noon.")
    expect(cited).to_be_in_viewport()


def test_hit_opens_its_channel_at_an_old_message(owner: OfficePage, office: Office, channel: str) -> None:
    word = unique("wombat")
    office.say(channel, f"The {word} got out.")
    for number in range(90):
        office.say(channel, f"later {number}.")
    office.settle()

    owner.search(word)
    owner.hits.click()
    expect(owner.message(word)).to_be_in_viewport()
    owner.page.get_by_role("button", name="Load newer messages").click()
    expect(owner.message("later ")).to_have_count(90)
    expect(owner.message("later 49.")).to_be_in_viewport()

    owner.page.get_by_role("button", name="Jump to the latest").click()
    expect(owner.message("later 89.")).to_be_in_viewport()


def test_search_without_hits_says_so(owner: OfficePage) -> None:
    owner.search(unique("nowhere"))

    expect(owner.page.get_by_role("heading", name="Nothing found")).to_be_visible()
