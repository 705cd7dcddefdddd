"""A purge of a repository that a person has used in all the ways that git allows."""

import subprocess
from functools import partial

import pytest

from tests.support.repositories import commit_by_hand, git
from wuphf_domain.errors import Conflict
from wuphf_domain.forgetting.purges import ForgetInWiki, Target
from wuphf_git.adoption import adopt
from wuphf_git.checkout import Checkout
from wuphf_wiki_writer.purging import purge_history
from wuphf_wiki_writer.writer import Writer

SECRET = "Zebra99"


class Crash(BaseException):
    pass


@pytest.fixture
def wiki(tmp_path):
    commit_by_hand(root := tmp_path / "wiki", {"team/first.md": "Clean\n"})
    commit_by_hand(root, {"team/a.md": f"One {SECRET}\n", f'team/{SECRET}/"b".md': "Two\n"})
    git(root, "switch", "-qc", "side")
    commit_by_hand(root, {"team/side.md": f"{SECRET} aside\n"})
    git(root, "commit", "-q", "--amend", "-m", f"About {SECRET}", "--author", f"{SECRET} <z@x.test>")
    git(root, "tag", "-am", f"Tag {SECRET}", "v1")
    git(root, "switch", "-q", "-")
    commit_by_hand(root, {"team/c.md": "Three\n"})
    git(root, "merge", "-q", "--no-edit", "side")
    return root


def purge(wiki, **target):
    writer = Writer(checkout := Checkout(adopt(wiki)))
    writer.recover()
    question = ForgetInWiki(id="1", step="purge", target=Target(**target))
    try:
        writer.rewrite(partial(purge_history, checkout, question))
    finally:
        checkout.repository.close()


def everything(wiki):
    objects = subprocess.check_output(["git", "cat-file", "--batch-all-objects", "--batch"], cwd=wiki)
    return objects + b"".join(bytes(each) + each.read_bytes() for each in wiki.rglob("*") if each.is_file())


def shape(wiki):
    return git(wiki, "log", "--all", "--graph", "--format=%at %ct %D")


def test_every_commit_branch_and_tag_stays_without_the_text(wiki):
    before, first = shape(wiki), git(wiki, "rev-list", "--max-parents=0", "HEAD")

    purge(wiki, text=SECRET)

    assert SECRET.encode() not in everything(wiki)
    assert (shape(wiki), git(wiki, "rev-list", "--max-parents=0", "HEAD")) == (before, first)
    assert git(wiki, "show", "v1:team/side.md") == "PURGED aside"
    assert git(wiki, "status", "--porcelain") == git(wiki, "fsck", "--strict") == ""
    assert (wiki / ".git/wuphf/purged").read_text().strip() == git(wiki, "rev-parse", "HEAD")


def test_a_path_goes_under_its_former_names_too(wiki):
    git(wiki, "mv", "team/c.md", "team/d.md")
    git(wiki, "commit", "-qm", "Rename")

    purge(wiki, path="team/d.md")

    assert b"Three" not in everything(wiki)


@pytest.mark.parametrize("step", ["_move_branch", "_finish", "_finish_index"])
def test_a_purge_that_is_cut_short_is_finished_by_the_next(wiki, monkeypatch, step):
    def crash(*_):
        raise Crash

    before = shape(wiki)
    with monkeypatch.context() as patch, pytest.raises(Crash):  # noqa: PT012
        patch.setattr(Checkout, step, crash)
        purge(wiki, text=SECRET)

    purge(wiki, text=SECRET)

    assert SECRET.encode() not in everything(wiki)
    assert (shape(wiki), git(wiki, "status", "--porcelain")) == (before, "")


@pytest.mark.parametrize(("command", "cause"), [("stash", "has a stash"), ("stage", "staged changes")])
def test_a_persons_unfinished_work_stops_a_purge_and_is_kept(wiki, command, cause):
    (wiki / "team/c.md").write_text("Mine\n")
    git(wiki, command, *(["team/c.md"] if command == "stage" else []))

    with pytest.raises(Conflict, match=cause):
        purge(wiki, text=SECRET)

    assert b"Mine" in everything(wiki)
