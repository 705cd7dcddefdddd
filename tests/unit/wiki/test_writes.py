import pytest

from wuphf_domain.errors import Conflict, Invalid, TooLarge
from wuphf_domain.limits import FILE_BYTES
from wuphf_domain.text import decode
from wuphf_domain.wiki.writes import FileChange, apply, version_of


def change(mode, content=b"new", expected=None):
    return FileChange(path="team/a.md", content=content, mode=mode, expected_version=expected)


def test_a_version_is_gits_blob_id():
    assert version_of(b"") == "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391"


@pytest.mark.parametrize(
    ("current", "after"),
    [
        (None, b"a\nb"),
        (b"", b"a\nb\n"),
        (b"old", b"old\n\na\nb\n"),
        (b"old\n\n", b"old\n\na\nb\n"),
        (b"\xef\xbb\xbfold\r\n", b"\xef\xbb\xbfold\r\n\r\na\r\nb\r\n"),
    ],
)
def test_a_section_follows_a_blank_line_with_the_files_own_line_ends(current, after):
    assert apply(change("append_section", b"a\nb"), current) == after


def test_an_append_that_would_garble_the_file_is_refused():
    with pytest.raises(Invalid, match="not UTF-8"):
        apply(change("append_section"), "old".encode("utf-16"))


def test_a_replacement_made_from_a_garbled_reading_is_refused():
    latin_1 = "Résumé".encode("latin-1")

    with pytest.raises(Invalid, match="not UTF-8"):
        apply(change("replace", decode(latin_1).encode()), latin_1)
    assert apply(change("replace", "Résumé".encode()), latin_1) == "Résumé".encode()


def test_appends_cannot_grow_a_file_past_the_limit():
    with pytest.raises(TooLarge):
        apply(change("append_section"), b"x" * FILE_BYTES)


@pytest.mark.parametrize("current", [b"changed", None])
def test_a_stale_version_is_a_conflict(current):
    with pytest.raises(Conflict):
        apply(change("replace", expected=version_of(b"as read")), current)


def test_keep_adds_only_what_is_missing():
    assert (apply(change("keep"), None), apply(change("keep"), b"old")) == (b"new", b"old")
