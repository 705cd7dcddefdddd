from datetime import UTC, datetime, timedelta

from wuphf_domain.retrieval.entries import Entry
from wuphf_domain.retrieval.following import Lead, follow
from wuphf_domain.retrieval.question import Question
from wuphf_domain.retrieval.ranking import Candidate, Ranking
from wuphf_domain.wiki.search import SearchQuery

NOW = datetime(2026, 3, 11, tzinfo=UTC)


def passage(number, path, bm25, text="Text."):
    return Candidate(Entry(number, "page", path, path, number, number, text), bm25)


def fact(number, subject, predicate, thing, bm25, days_old=0):
    date = NOW - timedelta(days=days_old)
    entry = Entry(
        number, "fact", subject, subject, number, number, "", date=date, valid_from=date, fact_type="status"
    )
    return Candidate(entry._replace(subject=subject, predicate=predicate, object=thing), bm25)


def order(words, *candidates, named=(), leads=(), **more):
    ranking = Ranking(Question.read(SearchQuery(q=words, **more), NOW), frozenset(named), candidates)
    ranked = ranking.rank(candidates)
    return [each.entry.id for each in follow(ranking, [each.entry.id for each in ranked], leads, ranked)]


def test_only_the_best_passage_of_a_named_page_goes_ahead_of_a_better_match():
    found = passage(1, "acme", 5), passage(2, "acme", 4), passage(3, "notes", 10)

    assert order("Acme pricing", *found, named=["acme"]) == [1, 3, 2]


def test_a_page_that_is_led_to_moves_up_but_not_past_the_first_hit():
    found = passage(1, "start", 10), passage(2, "rival", 9.9), passage(3, "linked", 9.8)

    assert order("two words", *found, leads=[Lead(1, "linked", "linked")]) == [1, 3, 2]


def test_a_name_inside_a_longer_one_leads_nowhere():
    found = passage(1, "start", 10), passage(2, "acme", 2), passage(3, "labs", 1)

    assert order("two words", *found, leads=[Lead(1, "acme", "acme"), Lead(1, "acme-labs", "labs")]) == [
        1,
        3,
        2,
    ]


def test_two_facts_that_join_the_questions_names_come_first():
    found = (
        fact(1, "bo", "leads", "apollo", 10),
        fact(2, "ana", "leads", "apollo", 9),
        fact(3, "ana", "role_at", "acme", 3),
    )

    assert sorted(order("Who at Acme leads Apollo?", *found)[:2]) == [2, 3]


def test_a_claim_that_is_made_again_and_again_leaves_room_for_others():
    repeats = [fact(number, "ana", "role_at", "acme", 10, days_old=number) for number in range(1, 6)]

    assert order("about Ana", *repeats, fact(9, "ana", "uses", "vim", 9))[:2] == [1, 9]


def test_a_phrase_counts_only_as_whole_words_except_where_there_are_no_spaces():
    found = (
        passage(1, "a", 10, "The net thirtyfold. 発表"),
        passage(2, "b", 1, "Terms: NET, thirty. 新製品の発売は"),
    )

    assert order('"net thirty"', *found) == order('"発売"', *found) == [2, 1]


def test_an_identifier_counts_inside_text_with_no_spaces_and_as_a_pages_name():
    named = Candidate(Entry(3, "page", "team/INV-2041.md", "Invoice", 1, 1, "Paid."), 1)
    found = passage(1, "a", 10, "INV 7, 2041"), passage(2, "b", 2, "請求書INV-2041は支払済み"), named

    assert order("INV-2041", *found) == [2, 3, 1]
