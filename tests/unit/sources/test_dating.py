from datetime import UTC, date, datetime
from io import BytesIO

import pytest

from wuphf_domain.errors import Invalid
from wuphf_domain.wiki.ingestion import Choices
from wuphf_sources.dating import own_date
from wuphf_sources.reading import read_file

METADATA = datetime(2019, 1, 1, tzinfo=UTC)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("2020-01-01.md", "---\ncreated: 2021-01-01\nDate: '2026-03-04'\n---\n# 2022-01-01\n"),
        ("a.md", "---\ncreated: 2026-03-04T10:00:00+02:00\n---\n"),
        ("a.md", '---\ndate: "[[2026-03-04]]"\n---\n'),
        ("a.md", "---\ndate: 4. März 2026\n---\n"),
        ("2026-03-04 standup.md", "---\ndate: {{date}}\n---\n# 2022-01-01\n"),
        ("standup_20260304.txt", ""),
        ("2026_3_4.md", ""),
        ("notes_4_March_2026.md", ""),
        ("a.md", "# Standup, March 4th, 2026\n"),
        ("a.md", "# Réunion du 4 mars 2026\n"),
        ("a.md", "# 2026年3月4日の会議\n"),
        ("a.md", "# Standup\n\nWith Ana\n**Date:** 4 Mar 2026, Lisbon\n"),
        ("a.txt", "Standup\nWednesday, 4 March 2026\n"),
        ("03-04-2026.md", "# 4 March 2026\n"),
    ],
)
def test_a_source_is_dated_by_the_first_place_that_says(name, text):
    assert own_date(name, text, METADATA).date() == date(2026, 3, 4)


@pytest.mark.parametrize(
    "text",
    [
        "We launch on 9 March 2027.\n",
        "# Plan\n\n- launch 2027-03-09\n",
        "# Sprint 12 2026\n",
        "# Top 10 goals 2026\n",
        "# Release 1.2.26, order 120260304\n",
    ],
)
def test_a_date_that_is_about_something_else_does_not_count(text):
    assert own_date("a.md", text) is None
    assert own_date("a.md", text, METADATA) == METADATA


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        (
            "a.md",
            "---\ndate: 03/04/2026\n---\n",
            "'03/04/2026' in its front matter could mean more than one day",
        ),
        ("03.04.2026.md", "# 2025-01-01\n", "'03.04.2026' in its name could mean more than one day"),
        ("a.md", "Date: 03/04/26\n", "'03/04/26' in its first lines is not a date with its year"),
        ("2026-02-30.md", "", "'2026-02-30' in its name is not a date"),
    ],
)
def test_an_unclear_date_is_refused_and_the_user_s_settles_it(name, text, said):
    with pytest.raises(Invalid, match="--date") as refusal:
        own_date(name, text, METADATA)
    [found] = read_file(name, BytesIO(f"{text}Hello".encode()), Choices(date="2026-04-03"))

    assert said in refusal.value.message
    assert found.source.occurred_at.date() == date(2026, 4, 3)


def test_figures_that_fit_one_order_only_are_clear():
    assert own_date("25.03.2026.md", "") == own_date("a.md", "Date: 3/25/2026")
    assert own_date("25.03.2026.md", "").date() == date(2026, 3, 25)
