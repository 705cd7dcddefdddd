from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wuphf_domain.retrieval.periods import periods_in
from wuphf_domain.retrieval.question import Question, exact_parts
from wuphf_domain.wiki.search import SearchQuery

NOW = datetime(2026, 3, 11, 15, tzinfo=UTC)


def read(text):
    return Question.read(SearchQuery(q=text), NOW)


@pytest.mark.parametrize(
    ("text", "keywords"),
    [("What did Ana's team do?", "ana team"), ("Who runs IT?", "runs it?"), ("The Who", "the who")],
)
def test_function_words_are_dropped_unless_they_are_all_that_there_is(text, keywords):
    assert read(text).keywords == keywords


@pytest.mark.parametrize(
    "part",
    ["INV-2041", "a3f9c1", "launch_date", "config.yaml", "ana@example.com", "10.2.3", "204199", "getUser"],
)
def test_an_identifier_is_exact(part):
    assert exact_parts(f"Where is {part}?") == (part,)


@pytest.mark.parametrize(
    "text",
    [
        "the 10th of 2025",
        "Q4 in the 1990s",
        "a 30-day trial at 10:30am",
        "a follow-up, e.g. and/or",
        'an "open quote',
        '""',
        "an iPhone",
    ],
)
def test_ordinary_words_are_not(text):
    assert exact_parts(text) == ()


@pytest.mark.parametrize("text", ['say "net thirty"', "say “net thirty”", "„net thirty“", "«net thirty»"])
def test_a_phrase_is_exact_in_any_quotation_marks(text):
    assert exact_parts(text) == ("net thirty",)


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("on 4 March 2025", "2025-03-04", "2025-03-05"),
        ("on MARCH 4th, 2025", "2025-03-04", "2025-03-05"),
        ("2025-03-04", "2025-03-04", "2025-03-05"),
        ("in Dec. 2024", "2024-12-01", "2025-01-01"),
        ("Q4 2025", "2025-10-01", "2026-01-01"),
        ("during 2023", "2023-01-01", "2024-01-01"),
        ("yesterday", "2026-03-10", "2026-03-11"),
        ("last week", "2026-03-02", "2026-03-09"),
        ("this month", "2026-03-01", "2026-04-01"),
    ],
)
def test_a_date_is_read_in_any_of_its_spellings(text, start, end):
    assert [(str(each.start.date()), str(each.end.date())) for each in periods_in(text, NOW)] == [
        (start, end)
    ]


@pytest.mark.parametrize("text", ["May I ask April?", "INV-2025", "31 June 2025", "2025-13"])
def test_what_only_looks_like_a_date_is_none(text):
    assert periods_in(text, NOW) == []


def test_a_day_that_only_leap_years_have_is_found_in_those():
    assert [each.start.year for each in periods_in("on 29 February", NOW)] == [2016, 2020, 2024]


@given(
    st.lists(
        st.sampled_from(['"', "“", "may", "ſep", "31", "2025", "-", "İ", "*", "AND", "last", "week", " "]),
        min_size=1,
    )
)
def test_any_text_can_be_read(pieces):
    assert all(each.start < each.end for each in read("".join(["?", *pieces])[:500]).periods)


@pytest.mark.parametrize("now", [datetime.min.replace(tzinfo=UTC), datetime.max.replace(tzinfo=UTC)])
def test_a_date_can_be_read_at_the_ends_of_the_calendar(now):
    assert all(each.widened() for each in periods_in("yesterday, this year or in January", now))
