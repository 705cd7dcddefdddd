import pytest

from wuphf_domain.wiki.hand_edits import LONGEST_BURST_SECONDS, Burst, describe_changes, is_editors_own


@pytest.mark.parametrize(
    "path",
    [".obsidian/app.json", "team/v/.obsidian", "team/.a.md.swp", "team/a.md~", "team/#a.md#", ".git/HEAD"],
)
def test_an_editors_files_are_known_at_any_depth(path):
    assert is_editors_own(path)


@pytest.mark.parametrize("path", ["team/#1.md", "team/tmp/a.md", ".reviews/reviews.jsonl", ".gitignore"])
def test_other_files_are_knowledge(path):
    assert not is_editors_own(path)


def test_a_burst_ends_with_a_pause_or_when_it_has_lasted_too_long():
    assert not Burst(first=0, last=2).is_over(2.3)
    assert Burst(first=0, last=2).is_over(3)
    assert Burst(first=0, last=LONGEST_BURST_SECONDS).is_over(LONGEST_BURST_SECONDS)


def test_a_subject_names_the_first_changes_and_counts_the_rest():
    changes = [("a", "1", None), ("b", None, "1"), ("c", None, "1"), ("d", "2", None), ("e", "3", "4")]

    assert describe_changes(changes) == "rename a to b, add c, delete d and 1 more"
