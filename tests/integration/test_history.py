"""Earlier versions: read from a repository, and brought back through the API."""

import os

import pytest

from tests.support.office import unique
from tests.support.repositories import commit_by_hand, git
from wuphf_domain.errors import NotFound
from wuphf_domain.wiki.history import DIFF_CHARACTERS, ReadAudit, ReadDiff, ReadHistory, ReadVersion
from wuphf_domain.wiki.writes import version_of
from wuphf_git.repository import Repository
from wuphf_wiki_writer.past import read_audit, read_diff, read_history, read_version

OLD, NEW = "team/old.md", "team/new.md"
TEXT = "".join(f"Line {number}\n" for number in range(20))


@pytest.fixture
def wiki(tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    commit_by_hand(tmp_path, {OLD: TEXT})
    return tmp_path


@pytest.fixture
def renamed(wiki):
    git(wiki, "mv", OLD, NEW)
    commit_by_hand(wiki, {NEW: f"{TEXT}Added\n"})
    return Repository(wiki)


def past(wiki, path, **more):
    revisions = read_history(Repository(wiki), ReadHistory(path=path, **more)).revisions
    return [(revision.path, revision.version) for revision in revisions]


def test_history_goes_through_a_rename_and_ends_with_a_deletion(wiki, renamed):
    git(wiki, "rm", NEW)
    git(wiki, "commit", "--message=Gone")

    assert past(wiki, NEW) == [
        (NEW, None),
        (NEW, version_of(f"{TEXT}Added\n".encode())),
        (OLD, version_of(TEXT.encode())),
    ]
    limited = [read_history(renamed, ReadHistory(path=NEW, limit=limit)) for limit in (1, 2, 3)]
    assert [(len(each.revisions), each.has_more) for each in limited] == [(1, True), (2, True), (3, False)]


def test_a_page_that_resembles_another_has_a_history_of_its_own(wiki):
    commit_by_hand(wiki, {NEW: TEXT})

    assert [path for path, _ in past(wiki, NEW)] == [NEW]


def test_history_holds_both_sides_of_a_merge(wiki):
    git(wiki, "switch", "--quiet", "--create", "side")
    commit_by_hand(wiki, {OLD: f"First\n{TEXT}"})
    git(wiki, "switch", "--quiet", "main")
    commit_by_hand(wiki, {OLD: f"{TEXT}Last\n"})
    git(wiki, "merge", "--no-edit", "side")

    versions = [version for _, version in past(wiki, OLD)]

    assert (len(set(versions)), versions[0]) == (4, git(wiki, "rev-parse", f"HEAD:{OLD}"))


@pytest.mark.parametrize("path", ["--all", "team/*.md", ":(glob)**", "team"])
def test_a_path_is_no_option_pattern_or_folder(wiki, path):
    with pytest.raises(NotFound, match="never been"):
        past(wiki, path)


def test_a_version_is_named_by_itself_or_by_a_commit_also_from_before_a_rename(wiki, renamed):
    commit_by_hand(wiki, {"team/other.md": "other"})

    def read(name):
        version = git(wiki, "rev-parse", "--short", name)
        return read_version(renamed, ReadVersion(path=NEW, version=version)).content.decode()

    assert [read("HEAD~2"), read(f"HEAD~2:{OLD}"), read("HEAD")] == [TEXT, TEXT, f"{TEXT}Added\n"]
    with pytest.raises(NotFound, match="has no version"):
        read("HEAD:team/other.md")


def test_a_diff_is_by_default_the_last_change_also_across_a_rename(renamed):
    assert read_diff(renamed, ReadDiff(path=NEW)).diff.endswith(" Line 18\n Line 19\n+Added\n")
    first = read_diff(renamed, ReadDiff(path=NEW, new=version_of(TEXT.encode())))
    assert (first.old_version, first.diff.splitlines()[:2]) == (None, ["@@ -0,0 +1,20 @@", "+Line 0"])


def test_a_diff_is_bounded_and_of_text_only(wiki):
    files = {OLD: "long\n" * DIFF_CHARACTERS, "team/a.png": b"\0\xff", NEW: "Größe\n".encode("utf-16")}
    commit_by_hand(wiki, files)

    long, picture, wide = (read_diff(Repository(wiki), ReadDiff(path=path)) for path in files)

    assert (len(long.diff), long.is_cut_short) == (DIFF_CHARACTERS, True)
    assert (picture.diff, picture.is_binary) == ("", True)
    assert wide.diff == "@@ -0,0 +1 @@\n+Größe\n"


def test_the_audit_pages_through_every_commit_once(wiki):
    commit_by_hand(wiki, {f"team/{number}.md": "x" for number in range(101)})
    git(wiki, "commit", "--allow-empty", "--allow-empty-message", "--message=")
    commit_by_hand(wiki, {os.fsdecode(b"team/caf\xe9.md"): "x"})

    first = read_audit(Repository(wiki), ReadAudit(limit=2))
    second = read_audit(Repository(wiki), ReadAudit(limit=2, before=first.next_before))

    entries = first.entries + second.entries
    assert [entry.commit for entry in entries] == git(wiki, "rev-list", "HEAD").split()
    assert [(len(entry.paths), entry.path_count) for entry in entries] == [(1, 1), (0, 0), (100, 101), (1, 1)]
    assert (first.entries[0].paths, second.next_before) == (["team/caf\ufffd.md"], None)


@pytest.fixture
def path():
    return f"team/{unique('area')}/page.md"


def test_a_revert_is_a_new_commit_made_once_and_only_over_the_version_that_was_read(office, path):
    first = office.write(path, "first\n", commit_message="Begin")
    second = office.write(path, "second\n", "replace")
    wish = {"path": path, "version": first["commit_sha"]}

    for stale in ({}, {"expected_sha": first["version"]}):
        refused = office.api.post("/wiki/revert", json=wish | stale)
        assert (refused.status_code, refused.json()["current_sha"]) == (409, second["version"])
    done, again = (office.post("/wiki/revert", path, **wish, expected_sha=second["version"]) for _ in "12")

    assert (done, (office.wiki / path).read_text()) == (again, "first\n")
    revisions = office.get("/wiki/history", path=path)["revisions"]
    assert [each["commit"] for each in revisions] == [each["commit_sha"] for each in (done, second, first)]
    assert [revisions[-1][name] for name in ("author", "actor", "subject")] == ["human", "you", "Begin"]
    assert office.get("/wiki/diff", path=path)["diff"] == "@@ -1 +1 @@\n-second\n+first\n"
    assert office.get("/wiki/diff", path=path, old=first["version"])["diff"] == ""
    assert office.api.get("/wiki/version", params=wish | {"version": second["version"]}).text == "second\n"
    assert done["commit_sha"] in [entry["commit"] for entry in office.get("/wiki/audit")["entries"]]


def test_a_deleted_page_comes_back(office, path):
    version = office.write(path, "text")["version"]

    deleted = office.post("/wiki/delete", path=path, expected_sha=f'"{version}"')
    assert not (office.wiki / path).parent.exists()
    refused = office.api.post("/wiki/revert", json={"path": path, "version": deleted["commit_sha"]})
    office.post("/wiki/revert", path=path, version=version)

    assert (refused.status_code, "deleted" in refused.text) == (404, True)
    assert (office.wiki / path).read_text() == "text"


def test_only_pages_are_reverted_or_deleted(office):
    kept = office.post("/artifacts", source=unique("mail"), text="Immutable")
    body = {"path": kept["path"], "expected_sha": kept["version"]}

    assert office.api.post("/wiki/delete", json=body).status_code == 400
    assert office.api.post("/wiki/revert", json=body | {"version": kept["version"]}).status_code == 400


@pytest.mark.parametrize(
    ("route", "query"),
    [
        ("version", {"version": "--stat"}),
        ("version", {"version": "abcdef0\n"}),
        ("diff", {"old": "HEAD~"}),
        ("audit", {"before": "--all"}),
        ("audit", {"limit": 501}),
        ("history", {"path": "../token"}),
    ],
)
def test_what_is_no_version_or_no_path_is_refused(office, route, query):
    assert office.api.get(f"/wiki/{route}", params={"path": NEW} | query).status_code == 400
