"""What may not overturn a fact, and what a person's ruling outlasts."""

import json

import pytest

from tests.support.memory import Wiki, day, job, proposal
from wuphf_domain.errors import Conflict, Forbidden
from wuphf_domain.memory.merging import MergeEntities
from wuphf_domain.memory.recording import Claim, RecordFact
from wuphf_domain.memory.retiring import ResolveContradiction, RestoreFact, RetireFact

ACME, GLOBEX = "Ana works at Acme.", "Ana works at Globex."
AT_ACME = proposal(ACME, "Ana", "works_at", "Acme", "company")


@pytest.fixture
def wiki():
    """Ana has changed her job."""
    wiki = Wiki()
    job(wiki, "2026-01-05", "Acme")
    job(wiki, "2026-06-01", "Globex")
    return wiki


def retire_current(wiki, *, was_never_true):
    fact_id = wiki.facts()[0].id
    wiki.about(RetireFact, fact_id=fact_id, valid_until=None, was_never_true=was_never_true, reason="")
    return fact_id


def test_what_is_only_supposed_is_kept_in_words_and_retires_nothing(wiki):
    job(wiki, "2026-07-01", "Initech", "Ana might join Initech.")

    assert [(fact.text, bool(fact.triplet)) for fact in wiki.facts()] == [
        (GLOBEX, True),
        ("Ana might join Initech.", False),
    ]


@pytest.mark.parametrize("older", [f"Bo wrote:\n> {ACME}", f"From: Bo\nSent: Monday\n\n{ACME}"])
def test_an_old_mail_in_a_reply_is_no_news(wiki, older):
    before = wiki.facts(history=True)

    wiki.extract("2026-08-03", f"From: Cy\nTo: Bo\n\nThanks!\n\n{older}", AT_ACME, source_type="email")

    assert [f.sources for f in wiki.facts(history=True)] == [f.sources for f in before]
    assert wiki.texts() == [GLOBEX]


def test_the_body_of_a_mail_is_news(wiki):
    wiki.extract("2026-08-03", f"From: Cy\nTo: Bo\n\n{ACME}", AT_ACME, source_type="email")

    assert wiki.texts() == [ACME]


@pytest.mark.parametrize("comes_first", [False, True])
def test_a_source_with_no_date_only_raises_a_question(comes_first):
    wiki = Wiki()
    steps = [
        lambda: job(wiki, "2026-06-01", "Globex"),
        lambda: wiki.extract("2026-09-01", ACME, AT_ACME, is_dated=False),
    ]

    for step in steps[::-1] if comes_first else steps:
        step()

    assert wiki.disputes() == [(GLOBEX, ACME)]


def test_an_agent_that_rewords_history_only_raises_a_question(wiki):
    wiki.record("Ana works for Acme", by="ceo")

    assert wiki.disputes() == [(GLOBEX, "Ana works for Acme")]


def test_a_backdated_change_is_not_retired_as_it_arrives():
    wiki = Wiki()
    wiki.record(ACME)

    wiki.record(GLOBEX, valid_from=day("2026-08-15"))

    assert wiki.disputes() == [(GLOBEX, ACME)]


def test_what_a_false_fact_had_displaced_holds_again(wiki):
    retire_current(wiki, was_never_true=True)

    assert wiki.texts() == [ACME]


def test_what_a_false_fact_had_displaced_holds_until_the_next_value(wiki):
    false = wiki.facts()[0].id
    job(wiki, "2026-08-01", "Initech")

    wiki.about(RetireFact, fact_id=false, valid_until=None, was_never_true=True, reason="")

    assert wiki.texts(as_of=day("2026-07-01")) == [ACME]
    assert wiki.texts() == ["Ana works at Initech."]


def test_a_retirement_and_its_undoing_cover_every_wording_of_a_single_value(wiki):
    job(wiki, "2026-07-01", "Globex", "Ana is employed by Globex.")

    fact_id = retire_current(wiki, was_never_true=False)
    assert wiki.texts() == []
    wiki.about(RestoreFact, fact_id=fact_id)

    assert wiki.texts() == [GLOBEX, "Ana is employed by Globex."]


@pytest.mark.parametrize(("was_never_true", "left"), [(True, [ACME]), (False, [])])
def test_what_a_person_retired_comes_back_only_with_news(wiki, was_never_true, left):
    fact_id = retire_current(wiki, was_never_true=was_never_true)

    job(wiki, "2026-06-01", "Globex", source=f"{GLOBEX}\nA typo is mended.")
    for since in (None, day("2026-07-01")):
        with pytest.raises(Conflict, match="A person retired"):
            wiki.record("Ana works for Globex", by="ceo", valid_from=since)
    with pytest.raises(Forbidden, match="only a person"):
        wiki.about(RestoreFact, by="ceo", fact_id=fact_id)
    assert wiki.texts() == left

    wiki.now = day("2026-10-02")
    job(wiki, "2026-10-01", "Globex")
    assert wiki.texts() == [GLOBEX]


def test_two_values_that_may_both_hold_outlast_the_next_mention(wiki):
    job(wiki, "2026-06-01", "Initech")
    a, b = (fact.id for fact in wiki.facts())
    wiki.about(ResolveContradiction, a=a, b=b, winner="Both")

    job(wiki, "2026-07-01", "Globex")

    assert (wiki.texts(), wiki.disputes()) == ([GLOBEX, "Ana works at Initech."], [])


def test_an_agent_cannot_close_its_own_dispute_with_a_person():
    wiki = Wiki()
    a, b = wiki.record(ACME), wiki.record(GLOBEX, by="ceo")

    with pytest.raises(Forbidden, match="only a person"):
        wiki.about(ResolveContradiction, by="ceo", a=a, b=b, winner="Both")


def test_one_sentence_may_end_a_value_and_start_it_again():
    wiki, note = Wiki(), "Ana left Acme in 2020 and rejoined Acme in 2024."
    left, back = (
        AT_ACME | {"quote": note, "since": year, "ended": year == "2020"} for year in ("2020", "2024")
    )

    wiki.extract("2026-03-01", note, left, back)

    assert [(f.negated, f.status) for f in wiki.facts(history=True)] == [
        (True, "retired"),
        (False, "current"),
    ]


def test_whoever_records_a_fact_is_told_what_it_did(wiki):
    def record(text, by):
        return wiki.do(RecordFact, by, claim=Claim(entity_kind="people", entity_slug="Ana", fact=text))

    before = wiki.facts()[0].id

    stated, doubted = record("Ana works at Initech", "you"), record("Ana works at Hooli", "ceo")

    assert (stated["superseded"], stated["contradicts"]) == (before, "")
    assert (doubted["superseded"], doubted["contradicts"]) == ("", stated["fact_id"])


def test_questions_grow_no_faster_than_the_values():
    wiki = Wiki()

    for number in range(30):
        job(wiki, "2026-01-05", f"Firm{number}")

    assert 29 <= len(wiki.disputes()) <= 90


def test_a_merge_asks_once_however_many_sources_each_side_has():
    def log(name, company):
        triplet = {"subject": name, "predicate": "role_at", "object": company}
        rows = ({"id": f"{name}{n}", "text": company, "created_at": "2026-01-05"} for n in range(30))
        return "".join(f"{json.dumps(row | {'triplet': triplet})}\n" for row in rows)

    wiki = Wiki({f"wiki/facts/person/{name}.jsonl": log(name, name) for name in ("ana", "anna")})

    wiki.about(MergeEntities, "anna", into_kind=None, into_slug="ana")

    assert wiki.disputes() == [("ana", "anna")]
