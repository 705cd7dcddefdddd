"""From a dropped file to the sentence that a brief rests on."""

from playwright.sync_api import expect

from tests.support.office import unique

DROP = """([name, text]) => {
  const transfer = new DataTransfer();
  transfer.items.add(new File([text], name));
  return transfer;
}"""


def drop(owner, name, text):
    owner.page.get_by_role("log").dispatch_event(
        "drop", {"dataTransfer": owner.page.evaluate_handle(DROP, [name, text])}
    )


def test_a_dropped_file_becomes_a_brief_whose_citation_opens_its_sentence(owner, team, channel):
    name = unique("Mara")
    said = [f"{name} works at Acme.", *(f"{name} admires {whom}." for whom in ("Ada", "Bo", "Cy", "Di"))]
    owner.open_channel(channel)

    drop(owner, "call.md", "\ufeff# Kickoff call\r\n\r\nWe met. " + " Then *lunch*.\r\n".join(said))

    expect(owner.page.get_by_text("Kept in the wiki as 1 source.")).to_be_visible()
    team.office.settle()
    owner.use_palette(name).get_by_role("option", name=f"{name} team/people").click()
    expect(
        owner.page.get_by_role("complementary", name="Infobox").get_by_role("link", name="Acme")
    ).to_be_visible()
    citation = owner.article.get_by_role("link", name="Source 2")
    cited = citation.evaluate("link => link.parentElement.previousSibling.textContent.trim()")
    assert cited in said
    citation.hover()
    expect(owner.page.get_by_role("tooltip")).to_contain_text(f"“{cited}”")
    citation.click()
    expect(owner.article.get_by_role("heading", name="Kickoff call")).to_be_visible()
    expect(owner.article.get_by_role("mark")).to_have_text(cited.removesuffix("."))


def test_a_file_that_cannot_be_read_is_named_and_the_draft_kept(owner, team):
    owner.composer.fill("see this")

    drop(owner, "broken.pdf", "not a PDF")

    expect(owner.page.get_by_role("alert")).to_contain_text("broken.pdf")
    expect(owner.composer).to_have_value("see this")


def test_an_entity_is_seen_as_of_a_day_and_in_its_graph(owner, team):
    name = unique("Ana")
    for day, text in (("2025-01-05", f"{name} works at Acme."), ("2026-06-10", f"{name} joined Globex.")):
        team.office.post("/artifacts", source="notes", text=text, occurred_at=day)
        team.office.settle()
    owner.visit(f"wiki/team/people/{name.lower()}.md?view=facts")
    facts = owner.page.get_by_role("list", name="Facts").get_by_role("listitem")
    expect(facts).to_contain_text(["Globex", "No longer true"])

    owner.page.get_by_role("slider", name="As of").press("Home")

    expect(facts).to_have_count(1)
    expect(facts).to_contain_text("Acme")
    expect(facts).not_to_contain_text("No longer true")

    owner.page.get_by_role("link", name="Graph").click()
    owner.page.get_by_role("link", name="Globex").click()
    expect(owner.page.get_by_role("link", name=name)).to_be_visible()


def test_a_page_has_contents_backlinks_and_a_history_to_go_back_in(owner, team):
    office, name = team.office, unique("guide")
    office.write(path := f"team/{name}.md", "# Guide\n\n## One\n\nGood.\n\n## Two\n")
    office.write(path, "# Guide\n\n## One\n\nBad.\n\n## Two\n", "replace", commit_message="Spoil it")
    office.write(f"team/{name}-index.md", f"# Shelf\n\n[[{name}]]\n")
    owner.visit(f"wiki/{path}")
    expect(owner.page.get_by_role("navigation", name="Contents").get_by_role("link")).to_have_text(
        ["One", "Two"]
    )
    expect(owner.page.get_by_role("navigation", name="What links here").get_by_role("link")).to_have_text(
        "Shelf"
    )

    owner.page.get_by_role("link", name="History").click()
    expect(owner.page.get_by_role("deletion")).to_have_text("Good.")
    owner.page.get_by_role("link", name=f"Write {path}").click()
    expect(owner.page.get_by_role("insertion").filter(has_text="Good.")).to_be_visible()
    owner.page.get_by_role("button", name="Restore this version").click()
    owner.dialog.get_by_role("button", name="Restore").click()

    expect(owner.page.get_by_role("list", name="Revisions").get_by_role("listitem")).to_have_count(3)
    assert "Good." in (office.wiki / path).read_text()


def test_the_palette_answers_a_question_with_sources_by_keyboard_alone(owner, team):
    word = unique("zone")
    team.office.write(f"team/{word}.md", f"# Shipping\n\nParcels to {word} leave on Tuesday.\n")
    team.office.settle()

    owner.use_palette(f"When do parcels to {word} leave?")
    owner.page.keyboard.press("Enter")

    owner.page.get_by_role("region", name="Answer").get_by_role("link", name="Source 1").press("Enter")
    expect(owner.article.get_by_role("mark")).to_have_text(f"Parcels to {word} leave on Tuesday")
