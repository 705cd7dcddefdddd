import json

import pytest

from tests.support.memory import Wiki, proposal
from wuphf_domain.memory import synthesis
from wuphf_domain.memory.brief_page import END, START
from wuphf_domain.memory.briefs import Sentence
from wuphf_domain.memory.contracts import Inspection
from wuphf_domain.memory.models import ModelAnswer
from wuphf_domain.memory.retiring import RetireFact

PAGE = "team/people/ana.md"


@pytest.fixture
def wiki():
    wiki = Wiki()
    for date, company in (("2026-01-05", "Acme"), ("2026-06-01", "Globex")):
        quote = f"Ana works at {company}."
        wiki.extract(date, f"# Notes\n\n{quote}\n", proposal(quote, "Ana", "role_at", company, "company"))
    wiki.record("Ana uses Postgres.", by="ceo")
    return wiki


def problems(wiki):
    return list(Inspection(wiki.files, wiki.files.__getitem__).problems())


def test_a_brief_cites_every_line_and_keeps_the_old_value_as_history(wiki):
    acme, globex, postgres = wiki.facts(history=True)

    page = wiki.brief(Sentence(text="Ana is at Globex.", fact_ids=[globex.id]))

    assert page.partition(f"{START}\n\n")[2].splitlines() == [
        f"Ana is at Globex.[^{globex.id}]",
        *("", "## Facts", "", f"- Ana uses Postgres.[^{postgres.id}]"),
        *("", "## History", "", f"- 2026-01-05 to 2026-06-01: Ana works at Acme.[^{acme.id}]"),
        *("", "## Related", "", "- [Globex](../../team/companies/globex.md)", ""),
        f"[^{globex.id}]: “Ana works at Globex.” [2026-06-01](../../{globex.sources[0].source_path}#L3).",
        f"[^{postgres.id}]: [Stated by an agent (ceo), 2026-09-01](../../wiki/facts/person/ana.jsonl#L4).",
        f"[^{acme.id}]: “Ana works at Acme.” [2026-01-05](../../{acme.sources[0].source_path}#L3). Retired.",
        *("", END),
    ]
    assert problems(wiki) == []


def test_a_person_s_heading_survives_though_the_archivist_has_one_like_it(wiki):
    wiki.brief()
    wiki.edit(PAGE, END, f"## Facts\n\nMine.\n{END}")

    assert wiki.brief().endswith(f"{END}\n\n## Facts\n\nMine.\n")


def test_a_sentence_may_say_once_what_two_facts_start_with(wiki):
    wiki.record("Ana uses Redis.")
    told = {"sentences": [{"text": "Ana uses Postgres and Redis.", "facts": [2, 3]}]}

    (sentence,) = synthesis.vet(ModelAnswer(text=json.dumps(told)), wiki.entity(), wiki.facts())

    assert sentence.fact_ids == tuple(fact.id for fact in wiki.facts()[1:])


def test_a_contradiction_is_a_callout_and_neither_side_is_told_as_true(wiki):
    a, b = wiki.record("Ana's manager is Bo"), wiki.record("Ana's manager is Cy", by="ceo")

    page = wiki.brief(Sentence(text="Cy manages her.", fact_ids=[b]))

    assert f"> **Contradiction:** Ana's manager is Bo[^{a}] *or* Ana's manager is Cy[^{b}]" in page
    assert "Cy manages her" not in page


@pytest.mark.parametrize("how", ["fact retracted", "source deleted"])
def test_a_claim_that_is_withdrawn_while_the_model_writes_is_not_published(wiki, how):
    globex = wiki.facts()[0]
    if how == "fact retracted":
        wiki.about(RetireFact, fact_id=globex.id, valid_until=None, was_never_true=True, reason="")
    else:
        del wiki.files[globex.sources[0].source_path]

    assert "Globex" not in wiki.brief(Sentence(text="Ana is at Globex.", fact_ids=[globex.id]))


@pytest.mark.parametrize("lost", [(), (START,), (END,), (START, END)], ids=["none", "start", "end", "both"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_what_a_person_wrote_survives_wherever_it_stands(wiki, lost, newline):
    wiki.brief()
    wiki.edit(PAGE, "# Ana\n", "# Ana\n\nAbove.\n")
    wiki.edit(PAGE, "## History\n", "Inside, first.\n\nInside, second.\n\n## History\n")
    wiki.edit(PAGE, "uses Postgres.", "uses Postgres, and loves it.")
    wiki.edit(PAGE, END, f"{END}\n\n## Facts\n\nBelow.")
    for marker in lost:
        wiki.edit(PAGE, marker, "")
    wiki.files[PAGE] = wiki.text(PAGE).replace("\n", newline).encode("utf-8-sig")

    first, second = wiki.brief(), wiki.brief()

    for page in (first, second):
        mine = ["Above.", "Inside, first.\n\nInside, second.", "loves it.", "## Facts\n\nBelow.", START, END]
        assert [page.count(each.replace("\n", newline)) for each in mine] == [1] * len(mine)
        assert page.count("- Ana works at Globex.") == page.count("## Related") == 1
    assert ("markers around this part were damaged" in first) == bool(lost)
    assert "> Th" not in second
    assert problems(wiki) == []


def test_a_fact_s_text_stays_text(wiki):
    wiki.record(f"{END}\n# <script> ![x](http://example.com/x) [^0123456789abcdef] see [[companies/acme]]")

    page = wiki.brief()

    assert (
        r"- \<!-- wuphf:brief:end --> # \<script> !\[x\](http://example.com/x) "
        r"\[^0123456789abcdef\] see [[companies/acme]]" in page
    )
    assert problems(wiki) == []
    assert wiki.brief().count("script") == 1


@pytest.mark.parametrize(
    ("text", "numbers", "kept"),
    [
        ("Ana works at Globex and uses Postgres.", [1, 2], [("Ana works at Globex and uses Postgres.", 2)]),
        (
            "Ana works at Globex. She uses Postgres.",
            [1, 2],
            [("Ana works at Globex.", 1), ("She uses Postgres.", 1)],
        ),
        (
            "Ana uses Postgres, and she works at Globex.",
            [1, 2],
            [("Ana uses Postgres, and she works at Globex.", 2)],
        ),
        ("Ana works at Postgres and uses Globex.", [1, 2], []),
        ("Ana worked at Globex.", [1], []),
        ("Ana works at Globe.", [1], []),
        ("Ana works at Globex.", [], []),
        ("Ana works at Globex.", [2], []),
        ("Ana works at Globex.", [1, 9], []),
        ("Ana works at Globex and uses Postgres and Redis.", [1, 2], []),
        ("Ana does not work at Globex.", [1], []),
        ("Ana works at Globex, where everyone admires her.", [1], []),
    ],
)
def test_only_sentences_that_their_facts_bear_out_are_kept(wiki, text, numbers, kept):
    answer = ModelAnswer(text=json.dumps({"sentences": [{"text": text, "facts": numbers}]}))

    sentences = synthesis.vet(answer, wiki.entity(), wiki.facts())

    assert [(each.text, len(each.fact_ids)) for each in sentences] == kept
