import pytest
from hypothesis import given
from hypothesis import strategies as st

from wuphf_domain.wiki.passages import MOST_SEPARATE_LINES, PASSAGE_CHARACTERS, passages, title_of

WRAPPED = "This sentence is long enough that an editor"


def spans(text):
    return [(passage.line, passage.end_line) for passage in passages(text)]


def test_hard_wrapped_lines_are_joined():
    [passage] = passages(f"\n{WRAPPED}\n> would wrap it.\n")

    assert (passage.line, passage.end_line, passage.text) == (2, 3, f"{WRAPPED} would wrap it.")


@pytest.mark.parametrize(
    "line", ["- an item", "2. an item", "# A heading", "| a | row |", "Ana: hi", "田中：はい", "[10:42] hi"]
)
def test_some_lines_stand_alone(line):
    assert spans(f"{WRAPPED}\n{line}") == [(1, 1), (2, 2)]


def test_a_definition_of_a_link_to_another_page_is_no_passage():
    lines = [
        "[the big plan of the year]: ../plan.md 'Plan'",
        "[^1]: plan.md",
        "[site]: https://example.com/a.md",
    ]

    assert spans("\n".join(lines)) == [(2, 2), (3, 3)]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_lines_count_alike_whatever_ends_them(line_end):
    assert spans(line_end.join(["One.", "", "---", "Two\x0c\u2028."])) == [(1, 1), (4, 4)]


def test_a_file_of_very_many_lines_is_packed_into_few_passages():
    found = list(passages("- a\n\n" * MOST_SEPARATE_LINES))

    assert (len(found) < MOST_SEPARATE_LINES / 100, found[-1].end_line) == (True, 2 * MOST_SEPARATE_LINES - 1)


@given(st.lists(st.text("ab.:- 日", max_size=40).flatmap(lambda s: st.sampled_from([s, s * 40])), max_size=8))
def test_passages_are_short_and_hold_every_word_on_the_lines_that_they_name(lines):
    found = list(passages("\n".join(lines)))

    def letters(text):
        return [character for character in text if character.isalpha()]

    assert all(len(passage.text) <= PASSAGE_CHARACTERS for passage in found)
    assert letters("".join(passage.text for passage in found)) == letters("".join(lines))
    for passage in found:
        assert passage.text in " ".join(line.strip() for line in lines[passage.line - 1 : passage.end_line])


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("---\n# a comment\n---\n# The title\n", "The title"),
        ("```\n# a comment\n```\n## Not the top\n", "Its name"),
        ("# Cafe\u0301\r\n", "Café"),
    ],
)
def test_the_title_is_the_first_top_heading_or_else_the_files_name(text, title):
    assert title_of("team/Its name.md", text) == title
