import pytest
from hypothesis import given
from hypothesis import strategies as st

from wuphf_domain.errors import Conflict, Invalid
from wuphf_domain.wiki.imports import distinct_names
from wuphf_domain.wiki.paths import Names, check_path, kind_of


@pytest.mark.parametrize(
    "folder", [".git", ".GiT", ".git. ", "GIT~1", ".g\u200dit", ".git::$INDEX_ALLOCATION"]
)
def test_no_spelling_of_the_git_folder_passes(folder):
    with pytest.raises(Invalid, match=r"enters \.git"):
        check_path(f"team/{folder}/config")


@pytest.mark.parametrize(
    ("path", "kind"),
    [
        ("team/a.MD", "page"),
        ("README.md", "page"),
        ("wiki/artifacts/mail/1.md", "artifact"),
        ("agents/ceo/notebook/a.md", "notebook"),
        ("index/all.md", None),
        (".archive/team/a.md", None),
        ("team/a.png", None),
    ],
)
def test_what_a_file_is_to_search(path, kind):
    assert kind_of(path) == kind


@pytest.mark.parametrize(
    "twin", ["team/CAFÉ.md", "team/cafe\u0301.md", "Team/other.md", "team", "team/café.md/x.md"]
)
def test_a_name_that_macos_would_take_for_another_is_not_free(twin):
    with pytest.raises(Conflict):
        Names(["team/café.md"]).check_free(twin)


def test_twins_that_a_wiki_came_with_can_both_be_written():
    names = Names(["team/a.md", "team/A.md"])

    assert [names.check_free(path) for path in ("team/a.md", "team/A.md")] == [None, None]


def test_of_twin_files_the_first_keeps_its_name():
    chosen = distinct_names(["Notes/A.md", "notes/a.md", "Notes/a (2).md"])

    assert list(chosen.values()) == ["Notes/A.md", "Notes/a (3).md", "Notes/a (2).md"]


def test_a_twin_that_is_already_in_the_wiki_keeps_its_name():
    assert distinct_names(["TODO.md", "todo.md"], {"todo.md"}) == {
        "todo.md": "todo.md",
        "TODO.md": "TODO (2).md",
    }


@given(st.lists(st.from_regex(r"([dD]/){0,2}[aA]( \(2\))?\.(md|MD)", fullmatch=True), unique=True))
def test_imported_names_never_clash(paths):
    names, chosen = Names(), list(distinct_names(paths).values())
    for path in chosen:
        names.check_free(path)
        names.add(path)

    assert len(set(chosen)) == len(paths)
