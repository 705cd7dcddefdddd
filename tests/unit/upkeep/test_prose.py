import json

import pytest

from tests.support.secrets import GITHUB_TOKEN
from wuphf_domain.learning.lesson_section import with_lessons
from wuphf_domain.memory.brief_page import END, START
from wuphf_domain.memory.models import ModelAnswer
from wuphf_domain.upkeep.page import Page
from wuphf_domain.upkeep.prose import Paragraph, paragraphs_of, vet

OLD = "Basically, Ana did not recieve the 40 crates that Bo sent to [[depot]] in two trucks.[^1] Run `make`."
NEW = "Ana did not receive the 40 crates Bo sent to [[depot]] in two trucks.[^1] Run `make`."


def vetted(text, paragraph=1, **more):
    answer = json.dumps({"edits": [{"paragraph": paragraph, "text": text, "reason": "Spelling"}]})
    return vet(ModelAnswer(text=answer, **more), [Paragraph(7, OLD)])


def test_the_model_sees_only_the_authors_paragraphs_and_no_secret():
    text = (
        f"---\ntitle: one two three four five\n\n---\n# A heading of five words\n\n{OLD}\n\n"
        f"> Someone else said these words.\n\nThe key to it all is {GITHUB_TOKEN}.\n\n"
        f"{START}\n\nThe archivist wrote this sentence.\n\n{END}\n\n[^1]: A footnote of some words.\n"
    )
    page = Page("team/a.md", with_lessons(text.encode(), ["- A lesson of some words."]).decode())

    assert paragraphs_of(page) == ([Paragraph(text.index(OLD), OLD)], [])


def test_a_long_page_says_that_the_model_gets_only_its_start():
    paragraphs, notices = paragraphs_of(Page("team/a.md", f"{OLD}\n\n" * 200))

    assert len(paragraphs) == 8_000 // len(OLD)
    assert "8,000" in notices[0]


def test_a_tidier_paragraph_is_proposed():
    assert vetted(NEW) == ([("Spelling", [(7, 7 + len(OLD), NEW)], True)], [])


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ("[^1]", "", "a citation"),
        ("[[depot]]", "[[dock]]", "a link"),
        ("[[depot]]", "[[depot]](//example.org)", "a link"),
        ("`make`", "`make clean`", "code"),
        ("40", "400", "a number"),
        ("two", "ten", "a number"),
        (" not", "", "a denial"),
        ("Bo", "Bob", "a name"),
        ("Bo", "Bo and Cy", "a name"),
        ("Ana did not receive the 40 crates Bo", "Bo did not receive the 40 crates Ana", "a name"),
        ("crates", "stolen crates", "words of its own"),
        (" Run", "\n\nRun", "form"),
        ("Ana", "# Ana", "form"),
        (" Run", f"\n{START}\nRun", "form"),
        ("crates", "**crates**", "form"),
    ],
)
def test_an_edit_that_does_more_than_tidy_is_left_out(right, wrong, cause):
    proposals, (notice,) = vetted(NEW.replace(right, wrong))

    assert proposals == []
    assert cause in notice


def test_an_edit_that_is_none_or_misplaced_or_cut_short_is_left_out():
    assert vetted(OLD) == vetted(NEW, is_cut_short=True) == ([], [])
    assert "not for a paragraph" in vetted(NEW, paragraph=2)[1][0]
