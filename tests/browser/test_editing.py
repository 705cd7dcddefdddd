"""The editor and the maintenance assistant."""

import re
from base64 import b64encode

from playwright.sync_api import Locator, Route, expect

from tests.browser.accessibility import serious_violations
from tests.browser.office_page import OfficePage
from tests.support.office import Office, unique
from tests.support.secrets import GITHUB_TOKEN

PLAN = "# Launch\n\nWe launch in March.\n\nAna owns the site.\n\nThe budget is open.\n"


class Editor:
    """The editor of a new path, whose page holds `content` or does not exist."""

    def __init__(self, owner: OfficePage, office: Office, content: str | None) -> None:
        self.path = f"team/{unique('plan')}.md"
        self._file = office.wiki / self.path
        self.page = owner.page
        self.text = self.page.get_by_role("textbox", name="Page text")
        self.dialog = self.page.get_by_role("dialog")
        if content is not None:
            office.write(self.path, content)
        owner.visit(f"wiki/{self.path}?view=edit")
        expect(self.text).to_be_focused()

    def button(self, name: str) -> Locator:
        return self.page.get_by_role("main").get_by_role("button", name=name, exact=True)

    def type_after(self, line: str, words: str) -> None:
        self.text.get_by_text(line).click()
        self.page.keyboard.press("End")
        self.page.keyboard.type(words)

    def go_on(self, words: str) -> None:
        """After an insert, the keyboard is back in the text."""
        expect(self.dialog).to_have_count(0)
        expect(self.text).to_be_focused()
        self.page.keyboard.type(words)

    def save(self, button: str = "Save") -> str:
        self.button(button).click()
        expect(self.page).not_to_have_url(re.compile("view=edit"))
        return self.saved()

    def saved(self) -> str:
        return self._file.read_bytes().decode()


def test_untouched_bytes_stay_as_they_were(owner: OfficePage, office: Office) -> None:
    odd = (
        "\ufeff---\r\ntags:   [a ,b]  # why\r\n---\r\nTitle\r\n===\r\n\r\n\r\n*  one\t \n+ two\u00a0\r\n\r\n"
        "Edit me\r\n\n|a|b|\r|-|-|\n<b>raw</b> __bold__ 😀  \r\nno line end"
    )
    editor = Editor(owner, office, odd)

    editor.type_after("Edit me", ", please.\nA new line")
    owner.page.get_by_role("textbox", name="What did you change?").fill("Ask nicely")

    assert editor.save() == odd.replace("Edit me", "Edit me, please.\r\nA new line")
    assert office.get("/wiki/history", path=editor.path)["revisions"][0]["subject"].endswith("Ask nicely")


def test_a_conflict_shows_both_versions_and_loses_neither(owner: OfficePage, office: Office) -> None:
    editor = Editor(owner, office, PLAN)
    editor.type_after("We launch in March.", " On the 9th.")
    editor.type_after("Ana owns the site.", " Bo helps.")
    theirs = PLAN.replace("in March", "in April").replace("is open", "is 40k").replace("\n", "\r\n")
    office.write(editor.path, theirs, "replace")

    editor.button("Save").click()

    expect(owner.page.get_by_role("region", name="Their version")).to_contain_text("We launch in April.")
    expect(owner.page.get_by_role("region", name="Your version")).to_contain_text("On the 9th.")
    assert editor.saved() == theirs
    assert serious_violations(owner.page) == []

    owner.page.reload()
    editor.button("Compare and merge").click()
    expect(editor.button("Keep both")).to_have_attribute("aria-pressed", "true")
    editor.button("Merge and review").click()

    assert editor.save() == theirs.replace("April.", "April.\r\nWe launch in March. On the 9th.").replace(
        "site.", "site. Bo helps."
    )


def test_a_page_that_both_create_is_merged_as_chosen(owner: OfficePage, office: Office) -> None:
    editor = Editor(owner, office, None)
    editor.go_on("Mine")
    office.write(editor.path, "Theirs")

    editor.button("Create page").click()
    editor.button("Keep yours").click()
    editor.button("Merge and review").click()

    assert editor.save() == "Mine"


def test_a_draft_outlives_its_page(owner: OfficePage, office: Office) -> None:
    editor = Editor(owner, office, PLAN)
    editor.type_after("The budget is open.", " Still.")
    version = office.get("/wiki/source", path=editor.path)["version"]
    office.post("/wiki/delete", path=editor.path, expected_sha=version)

    editor.button("Keep it as a new page").click()

    assert editor.save("Create page") == PLAN.replace("open.", "open. Still.")


def test_a_draft_survives_a_reload_until_it_is_discarded(owner: OfficePage, office: Office) -> None:
    editor = Editor(owner, office, PLAN)
    office.write(editor.path, PLAN.replace("open", "shut"), "replace")
    editor.type_after("The budget is shut.", " For now.")

    other_tab = owner.page.context.new_page()
    other_tab.goto(owner.page.url)
    other_text = other_tab.get_by_role("textbox", name="Page text")
    expect(other_text).to_contain_text("For now.")
    other_text.press_sequentially("Elsewhere")
    other_tab.close()
    owner.page.reload()
    expect(editor.text).to_contain_text("For now.")
    expect(editor.text).not_to_contain_text("Elsewhere")

    editor.button("Discard").click()
    editor.dialog.get_by_role("button", name="Discard draft").click()
    expect(editor.text).not_to_contain_text("For now.")
    expect(editor.button("Save")).to_be_disabled()


def test_a_new_page_is_written_with_links_and_a_decision(owner: OfficePage, office: Office) -> None:
    name = unique("pricing")
    office.write(f"team/decisions/{name}.md", f"# On {name}\n")
    editor = Editor(owner, office, None)
    keyboard = owner.page.keyboard

    editor.button("Heading").click()
    editor.go_on(f"Plan\n\nSee [[{name}")
    owner.page.get_by_role("option", name=f"On {name}").click()
    editor.go_on(" for prices")
    keyboard.press("Control+Shift+ArrowLeft")
    editor.button("Link").click()
    editor.dialog.get_by_role("searchbox").fill(name)
    assert serious_violations(owner.page) == []
    editor.dialog.get_by_role("button", name=f"On {name}").click()
    editor.go_on(".")

    editor.button("Decision").click()
    editor.dialog.get_by_label("What was decided").fill("Bill *yearly*")
    editor.dialog.get_by_label("Date").fill("2026-03-09")
    editor.dialog.get_by_label("Why").fill("Less churn.")
    editor.dialog.get_by_role("button", name="Insert").click()
    editor.go_on("Done.")
    assert serious_violations(owner.page) == []

    editor.button("Preview").click()
    expect(owner.article.get_by_role("link", name="prices")).to_have_attribute("data-broken", "false")
    assert editor.save("Create page") == (
        f"## Plan\n\nSee [[decisions/{name}|On {name}]] for [[decisions/{name}|prices]].\n\n"
        "> **Decision, 2026-03-09: Bill \\*yearly\\***\n>\n> Why: Less churn.\n\nDone."
    )


def test_known_and_new_facts_are_inserted_with_their_footnotes(owner: OfficePage, office: Office) -> None:
    name = unique("acme")
    known = office.post("/entity/fact", entity_kind="companies", entity_slug=name, fact="It sells anvils.")
    editor = Editor(owner, office, "Notes:\n")

    editor.type_after("Notes:", "")
    editor.button("Fact").click()
    editor.dialog.get_by_role("searchbox").fill(name)
    editor.dialog.get_by_role("button", name=name).click()
    editor.dialog.get_by_role("button", name="It sells anvils.").click()
    editor.go_on(" Also:")
    editor.button("Fact").click()
    editor.dialog.get_by_text("Record a new fact instead").click()
    editor.dialog.get_by_label("Name").fill(name)
    editor.dialog.get_by_label("Kind").select_option("companies")
    editor.dialog.get_by_label("Fact", exact=True).fill("It has an office in Oslo.")
    assert serious_violations(owner.page) == []
    editor.dialog.get_by_role("button", name="Record and insert").click()
    editor.go_on("")

    text, _, *footnotes = editor.save().splitlines()
    old, new = known["fact_id"], office.get("/entity/facts", kind="companies", slug=name)["facts"][1]["id"]
    assert text == f"Notes: It sells anvils.[^{old}] Also: It has an office in Oslo.[^{new}]"
    assert [line.partition(": [Stated by a person")[0] for line in footnotes] == [f"[^{old}]", f"[^{new}]"]


def test_a_passage_and_a_web_page_are_cited(owner: OfficePage, office: Office) -> None:
    word = unique("crate")
    source = office.post("/artifacts", source="calls", text=f"Ana: Hello.\nBo: The {word} is late.\n")["path"]
    office.settle()
    editor = Editor(owner, office, "It is late.\n")

    editor.type_after("It is late.", "")
    editor.button("Citation").click()
    editor.dialog.get_by_role("searchbox").fill(word)
    editor.dialog.get_by_role("button", name=f"The {word} is late.").click()
    editor.go_on(" So it goes.")
    editor.button("Citation").click()
    editor.dialog.get_by_text("Cite a web page instead").click()
    editor.dialog.get_by_label("Address").fill("https://example.org/a_(b)")
    assert serious_violations(owner.page) == []
    editor.dialog.get_by_role("button", name="Insert").click()

    text, _, passage, web = editor.save().splitlines()
    assert text == "It is late.[^1] So it goes.[^2]"
    assert passage.startswith(f"[^1]: “Bo: The {word} is late.” [calls")
    assert passage.endswith(f"](../{source}#L2).")
    assert web == "[^2]: [example.org](https://example.org/a_%28b%29)."


def test_a_secret_is_not_saved_unasked(owner: OfficePage, office: Office) -> None:
    editor = Editor(owner, office, "Use\n")
    editor.type_after("Use", f" {GITHUB_TOKEN}")

    owner.page.keyboard.press("Control+s")
    editor.button("Mask it").click()

    assert editor.saved() == "Use\n"
    assert editor.save() == "Use [masked GitHub token]\n"


def test_a_page_that_is_not_utf8_says_why_it_cannot_be_edited(owner: OfficePage, office: Office) -> None:
    path = f"team/{unique('latin')}.md"
    office.post("/wiki/import", files=[{"path": path, "content": b64encode(b"caf\xe9\n").decode()}])

    owner.visit(f"wiki/{path}?view=edit")

    expect(owner.page.get_by_role("alert")).to_contain_text("is not UTF-8 on line 1")


def test_suggestions_are_accepted_and_refused_one_by_one(owner: OfficePage, office: Office) -> None:
    name, path = unique("checklist"), f"team/{unique('rough')}.md"
    office.write(f"team/{name}.md", f"# Launch {name}\n")
    rough = f"##Notes\r\n\r\nFollow the the rules.\r\n\r\nSee Launch {name} first.\r\n"
    office.write(path, rough)
    page = owner.page
    owner.visit(f"wiki/{path}?view=upkeep")
    tally = page.get_by_role("region", name="Suggested edits").get_by_role("status")
    link, heading, doubled = (
        page.get_by_role("group", name=reason) for reason in ("has a page", "A heading", "written twice")
    )
    expect(doubled.get_by_role("insertion")).to_have_text("Follow the rules.")
    assert serious_violations(page) == []

    heading.get_by_role("button", name="Refuse").click()
    link.get_by_role("button", name="Accept").click()
    doubled.get_by_role("button", name="Accept").click()

    expect(tally).to_have_text("0 suggestions, 2 accepted, 1 refused")
    assert (office.wiki / path).read_bytes().decode() == rough.replace("the the", "the").replace(
        f"Launch {name}", f"[Launch {name}](../team/{name}.md)"
    )
    page.reload()
    expect(tally).to_have_text("0 suggestions, 1 refused")
    page.get_by_role("button", name="Bring back refused").click()
    expect(heading).to_be_visible()


def test_a_models_suggestion_lasts_while_it_fits_and_is_taken_once(owner: OfficePage, office: Office) -> None:
    path = f"team/{unique('rough')}.md"
    version = office.write(path, "##Notes\n\nIt came late\n")["version"]
    edits = [{"old": "It came late", "new": "It came late."}]
    by_model = {"id": "1", "kind": "tidy", "reason": "A full stop", "is_by_model": True, "edits": edits}

    def answer_for_the_model(route: Route) -> None:
        if (route.request.post_data_json or {})["model"]:
            route.fulfill(json={"version": version, "suggestions": [by_model], "notices": []})
        else:
            route.continue_()

    page = owner.page
    page.route("**/api/wiki/suggest", answer_for_the_model)
    owner.visit(f"wiki/{path}?view=upkeep")

    page.get_by_role("button", name="Check the wording").click()
    expect(page.get_by_role("group", name="A full stop")).to_contain_text("By a model")
    for reason in ("A heading", "A full stop"):
        page.get_by_role("group", name=reason).get_by_role("button", name="Accept").click()

    expect(page.get_by_role("heading", name="Nothing to suggest")).to_be_visible()
    assert (office.wiki / path).read_text() == "## Notes\n\nIt came late.\n"
