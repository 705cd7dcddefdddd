import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.memory import Wiki, day, job
from tests.support.upkeep import accepted
from wuphf_domain.errors import Invalid, TooLarge
from wuphf_domain.learning.lesson_section import with_lessons
from wuphf_domain.memory.brief_page import END, START
from wuphf_domain.memory.dossiers import ReadDossier, dossier
from wuphf_domain.memory.retiring import RetireFact
from wuphf_domain.upkeep.linking import Names, missing_links
from wuphf_domain.upkeep.page import Page
from wuphf_domain.upkeep.repairs import repairs
from wuphf_domain.upkeep.source import source_of
from wuphf_domain.upkeep.suggestions import MOST_OF_A_KIND, Proposal, Splice, suggested
from wuphf_domain.upkeep.updating import Citer, updates
from wuphf_domain.wiki.history import WikiFile
from wuphf_domain.wiki.links import names_of
from wuphf_domain.wiki.search import Document

PLAN, ANA = "team/plan.md", "team/people/ana.md"
MARA = "[Mara Quill](../team/people/mara-quill.md)"
TITLES = {
    "team/people/mara-quill.md": "Mara Quill",
    "team/people/mara.md": "Mara",
    "team/people/bo-1.md": "Bo Lind",
    "team/people/bo-2.md": "Bo Lind",
    "team/people/tanaka.md": "田中",
    "team/projects/apollo.md": "Apollo",
    "team/launch.md": "Launch checklist",
    "team/notes.md": "Notes",
    PLAN: "The plan",
}
NAMES = Names(
    [Document(path=path, type="page", title=title, version="") for path, title in TITLES.items()],
    [(name, path) for path in TITLES for name in names_of(path, ["Moonshot"] if "apollo" in path else [])],
)


def outcomes(rule, source, path=PLAN):
    """The page after each suggestion, were it the only one accepted."""
    page = Page(path, source)
    return [accepted(source, each.model_dump()) for each in suggested(page, "tidy", rule(page))[0]]


def linked(source):
    return outcomes(lambda page: missing_links(page, NAMES), source)


def updated(wiki, source, path=PLAN, begun="2026-01-01"):
    known = [dossier(wiki, "", ReadDossier(kind="people", name="Ana"), wiki.now)]
    citer = Citer(path, wiki.files, wiki.now)
    return outcomes(lambda page: updates(page, citer, known, day(begun)), source, path)


@pytest.mark.parametrize(
    ("content", "cause"),
    [("é".encode("utf-16"), "UTF-16"), (b"one\ncaf\xe9", "not UTF-8 on line 2"), (b"a\0b", "NUL")],
)
def test_a_file_that_cannot_be_written_back_says_why(content, cause):
    with pytest.raises(Invalid, match=cause):
        source_of(WikiFile(path=PLAN, content=content, version="1"))


@given(
    st.lists(st.tuples(st.sampled_from(["a", "a a", "😀"]), st.sampled_from(["\n", "\r\n", "\r"]))), st.data()
)
def test_an_edit_changes_only_its_own_place_however_alike_the_lines(lines, data):
    lines = [*lines, ("a", "")]
    number = data.draw(st.integers(0, len(lines) - 1))
    at = sum(len(text) + 1 for text, _ in lines[:number])
    before, after = ("".join(map("".join, part)) for part in (lines[:number], lines[number:]))

    results = outcomes(lambda _: [Proposal("", [Splice(at, at + 1, "X")])], f"\ufeff{before}{after}")

    assert results == [f"\ufeff{before}X{after[1:]}"]


def test_limits_are_stated():
    page = Page(PLAN, "a")
    suggestions, notices = suggested(page, "link", [Proposal("", [Splice(0, 1, "b")])] * 99)

    assert len(suggestions) == MOST_OF_A_KIND
    assert "the first 30" in notices[0]
    with pytest.raises(TooLarge, match="262,144"):
        Page(PLAN, "a" * 300_000)
    with pytest.raises(Invalid, match="damaged"):
        Page(PLAN, f"{START}\nthe the\n")


@pytest.mark.parametrize(
    ("source", "mended"),
    [
        ("##Goals\r\n#tag\n", "## Goals\r\n#tag\n"),
        ("• one\n•two", "- one\n- two"),
        ("The the plan had had a flaw.", "The plan had had a flaw."),
        ("a \nbreak  \nend  \n\nb", "a\nbreak  \nend\n\nb"),
        ("a\r\n\r\n\r\n\r\nb", "a\r\n\r\nb"),
        ("a[^1]: b\n\n[^1]: one\n[^2]: two\n", "a[^1]: b\n\n[^1]: one\n"),
    ],
)
def test_mechanical_faults_are_repaired(source, mended):
    assert outcomes(repairs, source) == [mended]
    assert outcomes(repairs, mended) == []


@pytest.mark.parametrize(
    "source",
    [
        "\ufeff---\r\nowner: the the Mara Quill \r\n---\r\n",
        "```\nthe the Mara Quill \n\n\n\n##x\n```\n",
        "Run `the the Mara Quill`. <!-- the the Mara Quill -->",
        "See [the the Mara Quill](https://example.org) and “the the Mara Quill”.",
        f"{START}\n\nthe the Mara Quill \n\n\n\n[^1]: unused\n{END}\n",
        with_lessons(b"# Deploy\n", ["- Ask the the Mara Quill."]).decode(),
        "- Ask the the Mara Quill. <!-- 3f1c9a0b -->\n",
        "A claim.[^1]\n\n[^1]: the the Mara Quill\n",
    ],
)
def test_what_is_not_the_authors_prose_is_left_alone(source):
    assert outcomes(repairs, source) + linked(source) == []


def test_the_first_mention_of_the_longest_name_is_linked():
    assert linked("# Mara Quill\r\nAsk Mara Quill's team, or Mara Quill.") == [
        f"# Mara Quill\r\nAsk {MARA}'s team, or Mara Quill."
    ]


def test_titles_aliases_and_unspaced_names_are_linked():
    assert linked("The launch checklist for Moonshot: 明日田中に") == [
        "The [launch checklist](../team/launch.md) for Moonshot: 明日田中に",
        "The launch checklist for [Moonshot](../team/projects/apollo.md): 明日田中に",
        "The launch checklist for Moonshot: 明日[田中](../team/people/tanaka.md)に",
    ]


@pytest.mark.parametrize(
    "source",
    [
        "Mara Quill, that is [[mara-quill]].",
        "Bo Lind is two people.",
        "Notes on apollo and the plan.",
        "Apollo-era files are in docs/Apollo or Apollo.md, from Apollo@example.org or @Apollo.",
        "Marathon.",
    ],
)
def test_a_mention_that_is_linked_ambiguous_or_no_name_is_not_linked(source):
    assert linked(source) == []


def test_a_missing_fact_is_added_with_its_citation_and_then_no_more():
    wiki = Wiki()
    source = job(wiki, "2026-03-01", "Acme")
    fact = wiki.facts()[0].id

    (page,) = updated(wiki, "# Ana\r\n\r\nText.[^1]\r\n\r\n[^1]: Mine.", ANA, begun="2030-01-01")

    assert page.startswith(
        f"# Ana\r\n\r\nText.[^1]\r\n\r\n## Updates\r\n\r\n- Ana works at Acme.[^{fact}]\r\n\r\n"
        f"[^1]: Mine.\r\n[^{fact}]: “Ana works at Acme.” [2026-03-01](../../{source}#L"
    )
    assert updated(wiki, page, ANA) == []
    tea = wiki.record("Ana likes tea.")
    assert f"Acme.[^{fact}]\r\n- Ana likes tea.[^{tea}]\r\n\r\n" in updated(wiki, page, ANA)[0]


def test_a_fact_is_not_added_if_it_is_said_or_older_than_the_page_or_its_source_is_gone():
    wiki = Wiki()
    source = job(wiki, "2026-03-01", "Acme")

    assert len(updated(wiki, "See [[ana]].")) == 1
    assert updated(wiki, "[[ana|Ana]] works at Acme, happily.") == []
    assert updated(wiki, "See [[ana]].", begun="2030-01-01") == []
    del wiki.files[source]
    assert updated(wiki, "See [[ana]].") == []


def test_a_retired_fact_gives_way_to_what_holds_now():
    wiki = Wiki()
    for date, company in (("2026-01-01", "Acme"), ("2026-03-01", "Globex"), ("2026-06-01", "Initech")):
        job(wiki, date, company)
    old, _, new = (fact.id for fact in wiki.facts(history=True))

    (verbatim,) = updated(wiki, f"Note: Ana works at Acme.[^{old}] More.\n")
    (reworded,) = updated(wiki, f"Acme employs her.[^{old}]\n")

    assert verbatim.startswith(
        f"Note: Ana works at Initech.[^{new}] More.\n\n[^{new}]: “Ana works at Initech.”"
    )
    assert reworded.startswith(
        f"Acme employs her.[^{old}] (true until 2026-03-01) Ana works at Initech.[^{new}]"
    )
    assert updated(wiki, verbatim) + updated(wiki, reworded) == []


def test_a_fact_that_was_never_true_is_marked_except_in_a_brief():
    wiki = Wiki()
    tea = wiki.record("Ana likes tea.")
    brief = wiki.brief()
    assert updated(wiki, f"Tea.[^{tea}]")[0].startswith(f"Tea.[^{tea}]\n\n[^{tea}]: [Stated by a person")

    wiki.about(RetireFact, fact_id=tea, was_never_true=True, valid_until=None, reason="")

    assert updated(wiki, f"Tea.[^{tea}]") == [f"Tea.[^{tea}] (never true)"]
    assert updated(wiki, brief, ANA) == []
