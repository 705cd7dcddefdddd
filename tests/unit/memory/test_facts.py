from datetime import timedelta
from itertools import permutations

import pytest

from tests.support.memory import Wiki, day, job, proposal
from wuphf_domain.errors import Conflict, Forbidden, Invalid, NotFound
from wuphf_domain.memory.retiring import ResolveContradiction, RestoreFact, RetireFact

LOG = "wiki/facts/person/ana.jsonl"


@pytest.fixture
def wiki():
    return Wiki()


def test_a_new_manager_supersedes_the_old_who_still_holds_for_an_earlier_day(wiki):
    wiki.record("Ana's manager is Bo")
    before, log_before = wiki.now, wiki.files[LOG]

    newer = wiki.record("Ana's manager is Cy")

    assert wiki.texts() == ["Ana's manager is Cy"]
    assert wiki.texts(as_of=before) == ["Ana's manager is Bo"]
    assert wiki.facts(history=True)[0].superseded_by == newer
    assert wiki.files[LOG].startswith(log_before)


def test_a_value_can_come_back(wiki):
    ids = [wiki.record(f"Ana's manager is {name}") for name in ("Bo", "Cy", "Bo")]

    assert len(set(ids)) == 3
    assert [fact.id for fact in wiki.facts()] == ids[2:]


def test_an_agent_that_repeats_a_retired_value_only_raises_a_question(wiki):
    for name in ("Bo", "Cy", "Bo"):
        wiki.record(f"Ana's manager is {name}", by="ceo")

    assert wiki.disputes() == [("Ana's manager is Cy", "Ana's manager is Bo")]


def test_an_ending_retires_only_what_it_names(wiki):
    wiki.record("Ana uses Postgres")
    redis = wiki.record("Ana uses Redis")
    wiki.record("Bo uses Postgres", "Bo")

    wiki.record("Ana stopped using Redis")

    assert wiki.texts() == ["Ana uses Postgres", "Ana stopped using Redis"]
    assert wiki.texts("Bo") == ["Bo uses Postgres"]
    wiki.about(RestoreFact, fact_id=redis)
    assert wiki.disputes() == [("Ana uses Redis", "Ana stopped using Redis")]


@pytest.mark.parametrize(
    "second",
    [
        "Ana's friend is Cy",
        "Ana's manager is not Cy",
        "Bo's manager is Cy",
        "Ana works at night",
        "Ana works at 9am",
        "Ana works at Globex?",
        "Note: Cy",
    ],
)
def test_what_is_no_new_value_retires_nothing(wiki, second):
    first = ["Ana's manager is Bo", "Ana's friend is Di", "Ana works at Acme", "Note: Di"]

    for fact in (*first, second):
        wiki.record(fact)

    assert (wiki.texts(), wiki.disputes()) == ([*first, second], [])


@pytest.mark.parametrize(
    ("winner", "left"), [("A", ["Bo"]), ("B", ["on leave"]), ("Both", ["Bo", "on leave"])]
)
def test_doubt_is_a_contradiction_until_someone_resolves_it(wiki, winner, left):
    a, b = wiki.record("Ana's manager is Bo"), wiki.record("Ana's manager is on leave")
    assert [fact.disputed_with for fact in wiki.facts()] == [(b,), (a,)]

    wiki.about(ResolveContradiction, a=a, b=b, winner=winner)

    assert (wiki.texts(), wiki.disputes()) == ([f"Ana's manager is {each}" for each in left], [])
    with pytest.raises(Conflict, match="no longer"):
        wiki.about(ResolveContradiction, a=a, b=b, winner="A")


def test_only_a_person_supersedes_what_a_person_stated(wiki):
    stated = wiki.record("Ana works at Acme")

    by_agent = wiki.record("Ana works at Globex", by="ceo")
    job(wiki, "2026-09-02", "Initech")

    assert ("Ana works at Acme", "Ana works at Initech.") in wiki.disputes()
    assert wiki.facts()[0].valid_until is None
    with pytest.raises(Forbidden, match="only a person"):
        wiki.about(ResolveContradiction, by="ceo", a=stated, b=by_agent, winner="B")
    with pytest.raises(Forbidden, match="only a person"):
        wiki.record("Ana has moved on", by="ceo", supersedes=[stated])


def test_a_person_who_says_it_too_gives_a_fact_their_standing(wiki):
    job(wiki, "2026-01-05", "Acme")

    wiki.record("Ana works at Acme")

    (fact,) = wiki.facts()
    assert (fact.stated_by, [each.stated_by for each in fact.sources]) == ("person", ["document", "person"])


JOBS = [("2026-01-05", "Acme"), ("2026-03-01", "Globex"), ("2026-06-01", "Acme"), ("2026-07-01", "Initech")]


@pytest.mark.parametrize("order", list(permutations(JOBS)), ids=range(24))
def test_sources_give_one_history_in_whatever_order_they_come(wiki, order):
    for date, company in order:
        job(wiki, date, company)

    history = [(f.triplet.object, f.valid_from, f.valid_until) for f in wiki.facts(history=True)]

    starts = [day(date) for date, _ in JOBS]
    assert history == list(
        zip([f"company:{c.lower()}" for _, c in JOBS], starts, [*starts[1:], None], strict=True)
    )


def test_two_values_on_one_day_or_an_old_start_said_later_are_doubt(wiki):
    job(wiki, "2024-05-01", "Acme")
    job(wiki, "2026-05-01", "Globex", "Ana has been at Globex since 2015.", since="since 2015")
    other = Wiki()
    job(other, "2026-05-01", "Acme")
    job(other, "2026-05-01", "Globex")

    assert len(wiki.disputes()) == len(other.disputes()) == 1


def test_a_change_that_is_yet_to_come_leaves_the_old_value_current_until_then(wiki):
    job(wiki, "2026-01-05", "Acme")

    job(wiki, "2026-08-20", "Globex", "Ana starts at Globex on 1 October.", since="1 October")

    assert [fact.status for fact in wiki.facts()] == ["current", "upcoming"]
    assert wiki.texts(as_of=day("2026-10-02")) == ["Ana starts at Globex on 1 October. (2026-10-01)"]


def test_confidence_decays_by_type_and_nothing_is_deleted(wiki):
    wiki.record("Is busy", type="status")
    wiki.record("Grew up by the sea", type="background")

    wiki.now += timedelta(days=900)

    assert [fact.confidence for fact in wiki.facts()] == [0.001, 0.5]


def test_a_new_source_confirms_a_fact(wiki):
    job(wiki, "2026-01-05", "Acme")
    (faded,) = wiki.facts()

    job(wiki, "2026-08-30", "Acme", "Ana still works at Acme.")

    (confirmed,) = wiki.facts()
    assert (confirmed.id, len(confirmed.sources)) == (faded.id, 2)
    assert faded.confidence < 0.2 < 0.8 < confirmed.confidence


def test_an_agent_repeating_the_wiki_confirms_nothing(wiki):
    job(wiki, "2026-01-05", "Acme")
    (before,) = wiki.facts()
    repeats = [
        "Ana works at Acme",
        f"According to the wiki, Ana works at Acme.[^{before.id}]",
        "ana works at ACME!",
    ]
    said = proposal("Ana works at Acme.", "Ana", "role_at", "Acme", "company")

    ids = {wiki.record(repeats[turn % 3], by="ceo") for turn in range(20)}
    wiki.extract("2026-08-30", "@ceo: Ana works at Acme.", said, source_type="chat")
    wiki.extract("2026-08-31", "Ana works at Acme.", said, relayed_by="ceo")

    (after,) = wiki.facts()
    assert (ids, after.confirmed_at) == ({before.id}, before.confirmed_at)
    assert [source.stated_by for source in after.sources] == ["document", "agent", "document"]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Owes 5", "Owes -5"),
        ("Likes C++", "Likes C#"),
        ("Plan A first", "Plan first"),
        ("Is on team/platform", "Is on team/sales"),
        ("Owns team/docs/a.md", "Owns team/docs/b.md"),
        ("Keeps the wiki code", "Keeps the source code"),
    ],
)
def test_texts_that_differ_by_a_sign_or_a_word_are_two_facts(wiki, one, other):
    assert wiki.record(one, by="ceo") != wiki.record(other, by="ceo")


def test_a_retirement_by_hand_can_be_undone(wiki):
    fact_id = wiki.record("Ana is on call")

    wiki.about(RetireFact, fact_id=fact_id, valid_until=None, was_never_true=True, reason="A mix-up")
    assert wiki.texts() == wiki.texts(as_of=wiki.now - timedelta(seconds=30)) == []
    wiki.about(RestoreFact, fact_id=fact_id)

    assert wiki.texts() == ["Ana is on call"]
    assert len(wiki.text(LOG).splitlines()) == 3


def test_what_cannot_be_a_fact_is_refused_with_its_cause(wiki):
    with pytest.raises(Invalid, match="over and over"):
        wiki.record("Ana works at Acme. " * 100)
    with pytest.raises(NotFound, match="source_path"):
        wiki.record("Ana is here", source_path="team/nowhere.md")
    assert wiki.files == {}
