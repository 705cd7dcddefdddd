"""A person who edits the wiki's files, and uses git, while the office runs."""

import os
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager

import pytest
import watchfiles

from tests.integration.test_writer import PAGE, Crash, assert_clean, authors, change, crash_in, started
from tests.support.office import unique
from tests.support.repositories import PERSON, commit_by_hand, git, put_files
from tests.support.waiting import wait_for
from wuphf_git.adoption import adopt
from wuphf_git.checkout import Checkout
from wuphf_git.repository import Repository
from wuphf_git.watching import Watch
from wuphf_git.work_tree import WorkTree
from wuphf_wiki_writer.by_hand import ByHand
from wuphf_wiki_writer.writer import Writer

OTHER = "team/other.md"


@pytest.fixture
def wiki(tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    commit_by_hand(tmp_path / "wiki", {PAGE: "page\n", OTHER: "other\n", "team/folder/inner.md": "inner\n"})
    return tmp_path / "wiki"


@pytest.fixture
def checkout(wiki):
    return Checkout(adopt(wiki))


@pytest.fixture
def writer(checkout):
    writer = Writer(checkout)
    writer.recover()
    return writer


@pytest.fixture
def by_hand(checkout, writer):
    return ByHand(checkout, writer)


def subjects(wiki):
    return git(wiki, "log", "--format=%s").splitlines()


def test_edits_are_one_commit_of_the_persons_that_names_them(wiki, checkout):
    git(wiki, "config", "user.name", "Zoë")
    writer = Writer(checkout)
    writer.recover()
    put_files(wiki, {PAGE: "edited"})
    (wiki / OTHER).unlink()
    (wiki / "team/folder").rename(wiki / "team/moved")

    assert ByHand(checkout, writer).commit_edits()

    assert git(wiki, "log", "-1", "--format=%an: %s") == (
        f"Zoë: human: rename team/folder/inner.md to team/moved/inner.md, delete {OTHER}, edit {PAGE}"
    )
    assert_clean(wiki)


def test_files_folders_and_links_may_take_each_others_places(wiki, by_hand, tmp_path):
    shutil.move(wiki / "team/folder", tmp_path / "outside")
    (wiki / "team/folder").symlink_to(tmp_path / "outside")
    (wiki / PAGE).unlink()
    put_files(wiki, {f"{PAGE}/in.md": "x", os.fsdecode(b"team/caf\xe9\n*.md"): "x", "-n": "x"})

    assert by_hand.commit_edits()

    assert git(wiki, "ls-tree", "HEAD", "team/folder").startswith("120000")
    assert_clean(wiki)


def test_what_is_not_knowledge_takes_no_lock_and_holds_up_nothing(wiki, by_hand, monkeypatch):
    put_files(wiki, {".obsidian/app.json": "{}", "team/.page.md.swp": "x", "team/page.md.tmp": "x"})
    put_files(wiki, {".git/info/exclude": "ignored.md", "team/ignored.md": "x"})
    commit_by_hand(wiki / "team/nested", {"theirs.md": "x"})
    os.mkfifo(wiki / "team/pipe.md")
    crash_in(monkeypatch, Checkout, "held")

    assert by_hand.commit_edits()
    assert subjects(wiki) == ["By hand"]


def test_line_ends_that_the_office_stored_are_no_edit_whatever_git_would_make_of_them(wiki, writer, by_hand):
    commit_by_hand(wiki, {".gitattributes": "*.md text\n"})
    writer.write([change("ours\r\n", path="team/two words.md")])

    assert by_hand.commit_edits()
    assert authors(wiki, "team/two words.md") == ["ceo"]


def test_the_logs_that_the_original_leaves_uncommitted_survive_adoption(wiki):
    commit_by_hand(wiki, {".reviews/reviews.jsonl": "one\n"})
    logs = {".reviews/reviews.jsonl": "one\ntwo", ".reads/reads.jsonl": "read", ".dlq/extractions.jsonl": "x"}
    put_files(wiki, logs)

    started(wiki)

    assert {path: git(wiki, "show", f"HEAD:{path}") for path in logs} == logs
    assert_clean(wiki)


def test_what_is_staged_is_left_to_the_person_also_by_a_start(wiki, by_hand):
    put_files(wiki, {PAGE: "staged", OTHER: "not staged", "team/meant.md": "x"})
    git(wiki, "add", PAGE)
    git(wiki, "add", "--intent-to-add", "team/meant.md")
    put_files(wiki, {PAGE: "staged, then edited"})

    assert by_hand.commit_edits()
    started(wiki)
    git(wiki, "commit", "--message=Mine")

    assert subjects(wiki) == ["Mine", f"human: edit {OTHER}", "By hand"]
    assert git(wiki, "show", f"HEAD:{PAGE}", f"HEAD:{OTHER}") == "stagednot staged"


def test_a_file_that_is_staged_after_it_was_noticed_is_left_too(wiki, writer):
    put_files(wiki, {PAGE: "staged"})
    git(wiki, "add", PAGE)

    writer.commit_edits({PAGE})

    assert git(wiki, "status", "--porcelain") == f"M  {PAGE}"


def test_edits_wait_while_git_asks_for_a_commit_message(wiki, by_hand):
    put_files(wiki, {PAGE: "staged", OTHER: "not staged"})
    git(wiki, "add", PAGE)
    editor = {"GIT_EDITOR": f"'{sys.executable}' -c 'import sys; sys.stdin.read()'"}
    command = ["git", "commit", "--quiet", "--edit", "--message=Mine"]
    with subprocess.Popen(command, cwd=wiki, env=PERSON | editor, stdin=subprocess.PIPE):
        wait_for(lambda: "Mine" in (wiki / ".git" / "COMMIT_EDITMSG").read_text(), "open editor")
        assert not by_hand.commit_edits()

    assert by_hand.commit_edits()
    assert subjects(wiki) == [f"human: edit {OTHER}", "Mine", "By hand"]


@pytest.mark.parametrize("operation", ["merge", "rebase"])
def test_edits_wait_for_the_end_of_a_conflict(wiki, by_hand, operation):
    git(wiki, "switch", "--quiet", "--create", "side")
    commit_by_hand(wiki, {PAGE: "side\n"})
    git(wiki, "switch", "--quiet", "main")
    commit_by_hand(wiki, {PAGE: "main\n"})
    with pytest.raises(subprocess.CalledProcessError):
        git(wiki, operation, "side")
    put_files(wiki, {"team/new.md": "meanwhile"})

    assert not by_hand.commit_edits()
    git(wiki, operation, "--abort")
    assert by_hand.commit_edits()

    assert subjects(wiki) == ["human: add team/new.md", "By hand", "By hand"]


def test_the_conflict_markers_of_a_stash_are_not_committed(wiki, by_hand):
    put_files(wiki, {PAGE: "stashed\n"})
    git(wiki, "stash")
    commit_by_hand(wiki, {PAGE: "committed\n"})
    with pytest.raises(subprocess.CalledProcessError):
        git(wiki, "stash", "pop")

    assert by_hand.commit_edits()

    assert git(wiki, "status", "--porcelain") == f"UU {PAGE}"


def test_a_lock_that_made_an_edit_wait_is_not_reported_once_it_is_gone(wiki, writer, by_hand):
    put_files(wiki, {PAGE: "edited", ".git/index.lock": ""})
    os.utime(wiki / ".git/index.lock", (2**32, 2**32))
    assert (by_hand.commit_edits(), bool(writer.blocked)) == (False, True)
    (wiki / ".git/index.lock").unlink()
    git(wiki, "commit", "--all", "--message=Mine")

    assert (by_hand.commit_edits(), writer.blocked) == (True, None)


def test_a_save_during_the_commit_is_left_as_it_is(wiki, by_hand):
    def save_again(command, *_):
        if command == "update-ref":
            put_files(wiki, {PAGE: "second"})

    put_files(wiki, {PAGE: "first"})
    with pytest.MonkeyPatch.context() as patch:
        crash_in(patch, Repository, "run", save_again)
        by_hand.commit_edits()
    by_hand.commit_edits()

    assert git(wiki, "show", f"HEAD~:{PAGE}", f"HEAD:{PAGE}") == "firstsecond"
    assert_clean(wiki)


@pytest.mark.parametrize("step", ["write-tree", "update-ref", "--index-info"])
def test_after_a_crash_at_any_step_the_last_save_is_committed(wiki, by_hand, step):
    put_files(wiki, {PAGE: "first"})
    with pytest.MonkeyPatch.context() as patch:
        crash_in(patch, Repository, "run", lambda *arguments: step in arguments)
        with pytest.raises(Crash):
            by_hand.commit_edits()
    put_files(wiki, {PAGE: "second"})

    started(wiki)

    assert git(wiki, "show", f"HEAD:{PAGE}") == "second"
    assert_clean(wiki)


def test_a_file_that_the_office_has_half_landed_is_no_edit(wiki, writer, by_hand):
    with pytest.MonkeyPatch.context() as patch:
        crash_in(patch, WorkTree, "advance")
        with pytest.raises(Crash):
            writer.write([change("ours")])

    writer.commit_edits({PAGE})

    assert (authors(wiki), (wiki / PAGE).read_text()) == (["A Person", "ceo"], "page\n\nours\n")


def test_the_offices_own_changes_are_told_from_a_persons(wiki, checkout, writer):
    writer.write([change("ours"), change("ours", path="team/new/page.md")])
    put_files(wiki, {PAGE: "mine"})

    paths = (PAGE, OTHER, "team/new", "team/new/page.md")
    assert list(map(checkout.work_tree.is_as_left, paths)) == [False, False, True, True]


@contextmanager
def watching(folder):
    """The names that the folder held at each look, and what the watch said."""
    looks, said = [], []
    watch = Watch(folder, lambda _: True, said.append)

    def look():
        looks.append({file.name for file in folder.glob("*")})
        return True

    thread = threading.Thread(target=watch.run, args=(look,))
    thread.start()
    try:
        wait_for(lambda: looks, "first look")
        yield looks, said
    finally:
        watch.stop()
        thread.join()


@pytest.fixture
def no_sweep(monkeypatch):
    monkeypatch.setattr("wuphf_git.watching._SWEEP_SECONDS", 10**6)


@pytest.mark.usefixtures("no_sweep")
def test_a_watch_outlives_a_name_that_is_not_utf8_and_its_folder(tmp_path):
    folder = put_files(tmp_path / "folder", {"a": ""})
    with watching(folder) as (looks, said):
        for name in (os.fsdecode(b"caf\xe9"), "after", "remade", "later"):
            if name == "remade":
                shutil.rmtree(folder)
            put_files(folder, {name: ""})
            wait_for(lambda name=name: name in looks[-1], "look")

    assert said == []


@pytest.mark.usefixtures("no_sweep")
def test_a_system_with_no_watches_left_is_reported_and_polled(tmp_path, monkeypatch):
    def run_out(*_, **__):
        raise OSError("OS file watch limit reached.")

    monkeypatch.setattr(watchfiles, "watch", run_out)
    with watching(tmp_path) as (looks, said):
        put_files(tmp_path, {"new": ""})
        wait_for(lambda: "new" in looks[-1], "look")

    assert ["watch limit reached" in sentence for sentence in said] == [True]


def test_search_follows_the_folder_and_the_office_is_idle_only_when_it_has(office):
    word, folder = unique("word"), office.wiki / "team" / unique("area")

    def expect(*names):
        wanted = [f"team/{name}" for name in names]
        wait_for(lambda: [hit["path"] for hit in office.search(word)] == wanted, f"hits in {wanted}")

    (office.wiki / ".git/MERGE_HEAD").write_text(office.git("rev-parse", "HEAD"))
    try:
        put_files(folder, {"deep/page.md.tmp": word})
        (folder / "deep/page.md.tmp").replace(folder / "deep/page.md")
        wait_for(lambda: office.get("/status")["lag"].get("commits_by_hand"), "noticed edit")
    finally:
        (office.wiki / ".git/MERGE_HEAD").unlink()
    office.settle()
    assert office.git("status", "--porcelain", str(folder)) == ""
    expect(f"{folder.name}/deep/page.md")
    (folder / "deep").rename(folder / "moved")
    expect(f"{folder.name}/moved/page.md")
    shutil.rmtree(folder)
    expect()


def test_an_entitys_renamed_page_is_no_orphan(office):
    slug, renamed = unique("tia"), f"team/people/{unique('Reed')}.md"
    office.post("/entity/fact", entity_kind="people", entity_slug=slug, fact="Likes tea.")

    (office.wiki / f"team/people/{slug}.md").rename(office.wiki / renamed)
    wait_for(lambda: not office.git("status", "--porcelain", "team/people"), "commit")
    office.settle()

    assert [each for each in office.post("/wiki/lint/run")["findings"] if each["path"] == renamed] == []
