import pytest

from tests.support.memory import Wiki, proposal
from wuphf_domain.errors import Conflict, Invalid
from wuphf_domain.memory.merging import MERGE_LOG, AddAlias, MergeEntities, UnmergeEntity, read_merges


def slugs_after(*names, kind="people"):
    wiki = Wiki()
    for number, name in enumerate(names):
        wiki.record(f"Fact {number}", name, kind=kind)
    return sorted(path.split("/")[2].removesuffix(".md") for path in wiki.files if path.startswith("team/"))


def test_spellings_of_one_name_are_one_entity():
    assert slugs_after("Zoë O’Neil", "zoë o'neil", "ZOE\u0308  O'NEIL", "zoë-o-neil") == ["zoë-o-neil"]
    assert slugs_after("Acme Corp.", "ACME", "Acme, CORP", kind="company") == ["acme-corp"]


def test_names_that_are_only_alike_are_kept_apart():
    assert slugs_after("東京", "大阪", "José", "Jose", "Ana", "Ana Silva") == sorted(
        ["東京", "大阪", "josé", "jose", "ana", "ana-silva"]
    )
    assert slugs_after("C++", "C#", "C++", "C", "c", "C", kind="topics") == ["c", "c-2", "c-3"]
    assert slugs_after("Acme Inc", "Acme GmbH", kind="companies") == ["acme-gmbh", "acme-inc"]


def test_a_merge_is_undone_by_the_name_that_it_was_given():
    wiki = Wiki()
    wiki.record("One")
    wiki.record("Two", "A. Silva")
    wiki.about(MergeEntities, "A. Silva", into_kind=None, into_slug="Ana")

    wiki.about(UnmergeEntity, "A. Silva")

    assert (wiki.texts(), wiki.texts("A. Silva")) == (["One"], ["Two"])


def test_a_slug_outlasts_a_change_of_name():
    wiki = Wiki()
    wiki.record("One", "Ana Silva")
    wiki.edit("team/people/ana-silva.md", "# Ana Silva", "# Ana Costa")
    wiki.about(AddAlias, "Ana Costa", alias="Nita")

    for name in ("Ana Costa", "Ana Silva", "nita"):
        wiki.record(f"Known as {name}", name)

    assert len(wiki.facts("ana-silva")) == 4


def test_a_page_that_a_person_made_is_the_entity():
    wiki = Wiki({"team/people/Ana Silva.md": "---\naliases: [Nita]\n---\nMy notes.\n"})

    wiki.record("One", "Nita")

    assert sorted(wiki.files) == ["team/people/Ana Silva.md", "wiki/facts/person/ana-silva.jsonl"]


def test_a_name_that_two_bear_is_not_guessed():
    wiki = Wiki({f"team/people/{slug}.md": "---\naliases: Sam\n---\n" for slug in ("sam-a", "sam-b")})

    with pytest.raises(Conflict, match="sam-a, sam-b"):
        wiki.record("One", "Sam")
    wiki.extract("2026-01-01", "Sam uses Vim.", proposal("Sam uses Vim.", "Sam", "uses", "Vim"))

    assert (wiki.texts("sam"), wiki.texts("sam-a")) == (["Sam uses Vim."], [])


def test_a_merge_leaves_a_redirect_and_can_be_undone():
    wiki = Wiki()
    wiki.record("Ana works at Acme", "Ana")
    wiki.record("Works at Globex", "Ana Silva")
    wiki.edit("team/people/ana.md", "# Ana\n", "# Ana\n\nMet her in May.\n")
    before = wiki.text("team/people/ana.md")

    wiki.about(MergeEntities, "Ana", into_kind=None, into_slug="Ana Silva")

    assert wiki.entity("Ana").slug == "ana-silva"
    assert wiki.disputes("Ana Silva") == [("Ana works at Acme", "Works at Globex")]
    assert "Merged into [[people/ana-silva]]." in wiki.text("team/people/ana.md")
    with pytest.raises(Invalid, match="already lead"):
        wiki.about(MergeEntities, "Ana Silva", into_kind=None, into_slug="Ana")
    wiki.record("Ana works at Initech", "Ana")

    wiki.about(UnmergeEntity, "ana")

    assert wiki.text("team/people/ana.md") == before
    assert [(fact.text, fact.settled_with != ()) for fact in wiki.facts("Ana")] == [
        ("Ana works at Acme", True)
    ]
    assert wiki.texts("Ana Silva") == ["Ana works at Initech"]
    assert [row.op for row in read_merges(wiki.text(MERGE_LOG))] == ["merge", "unmerge"]


def test_redirects_in_a_circle_or_to_nowhere_lose_no_entity():
    leading = {"a": "b", "b": "a", "c": "gone"}
    wiki = Wiki(
        {f"team/people/{slug}.md": f"---\ncanonical_slug: {to}\n---\n" for slug, to in leading.items()}
    )

    for slug in leading:
        wiki.record(f"Of {slug}", slug)

    assert [wiki.texts(slug) for slug in leading] == [["Of a"], ["Of b"], ["Of c"]]
