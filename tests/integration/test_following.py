"""`wuphf import --follow`, and what an import says about secrets."""

import os
import shutil
import signal
import subprocess

import pytest

from tests.integration.test_commands import files_in
from tests.support.office import unique
from tests.support.repositories import put_files
from tests.support.waiting import wait_for
from wuphf_cli.follower import Follower
from wuphf_cli.home import Home
from wuphf_domain.errors import Conflict, NotFound
from wuphf_domain.limits import FILE_BYTES, FILES_PER_WRITE
from wuphf_domain.wiki.copies import RECORD_NAME


@pytest.fixture
def to():
    return f"team/{unique('copy')}"


@pytest.fixture
def vault(tmp_path):
    files = {"Plan.md": "plan", "Notes/a.md": "a", "Notes/b.png": b"\0b", ".obsidian/app.json": "{}"}
    return put_files(tmp_path / "My vault", files)


@pytest.fixture
def said():
    return []


@pytest.fixture
def sync(office, vault, to, said):
    """Each call is a new run, which knows only what the wiki holds."""

    def run(overwrite=False):
        follower = Follower(Home.at(office.home), vault, to, said.append)
        follower.begin(overwrite=overwrite)
        wait_for(follower.sync, "sync")
        return visible(office.wiki / to)

    return run


def visible(folder):
    return {name: content for name, content in files_in(folder).items() if not name.startswith(".")}


def test_the_command_follows_through_a_restart_until_ctrl_c(office, vault, to, tmp_path):
    log = tmp_path / "log"
    command = office.command("import", vault, "--to", to, "--follow")

    def wait_until_current():
        wait_for(lambda: visible(office.wiki / to) == visible(vault), "current copy")

    with log.open("w") as output, subprocess.Popen(command, env=office.environment, stderr=output) as process:
        try:
            wait_until_current()
            with office.paused("wiki-writer"):
                (vault / "Notes").rename(vault / "Moved")
                office.kill("broker")
            wait_until_current()
            vault.rename(tmp_path / "away")
            wait_for(lambda: "is gone or empty" in log.read_text(), "notice")
            (tmp_path / "away").rename(vault)
            put_files(vault, {"Plan.md": "edited"})
            before = files_in(vault)
            wait_until_current()
            process.send_signal(signal.SIGINT)
            assert process.wait() == 0
        finally:
            process.kill()

    office.settle()
    assert ("Traceback" in log.read_text(), files_in(vault)) == (False, before)
    assert str(tmp_path) not in (office.wiki / to / RECORD_NAME).read_text()
    history = office.get("/wiki/history", path=f"{to}/Moved/a.md")["revisions"]
    assert [revision["path"] for revision in history] == [f"{to}/Moved/a.md", f"{to}/Notes/a.md"]


def test_what_changed_between_runs_is_caught_up_and_nothing_else_is_committed(office, vault, to, sync):
    put_files(vault, {f"many/{number}.md": str(number) for number in range(FILES_PER_WRITE + 1)})
    assert sync() == visible(vault)
    shutil.rmtree(vault / "many")
    (vault / "Plan.md").unlink()
    put_files(vault, {"Notes/a.md": "edited", "Plan.md/inner.md": "a folder now", "many": "a file now"})

    assert sync() == visible(vault)

    head = office.git("rev-parse", "HEAD")
    sync()
    assert (office.git("rev-parse", "HEAD"), office.git("status", "--porcelain", to)) == (head, "")


def test_a_rename_may_change_only_letter_case(vault, sync):
    sync()
    (vault / "Plan.md").rename(vault / "plan.md")
    (vault / "Notes").rename(vault / "NOTES")

    assert sorted(sync()) == ["NOTES/a.md", "NOTES/b.png", "plan.md"]


def test_a_hand_edit_is_replaced_but_kept_and_only_copies_are_deleted(office, vault, to, sync):
    sync()
    put_files(office.wiki / to, {"Plan.md": "by hand", "Notes/b.png": "by hand", "mine.md": "mine"})
    wait_for(lambda: not office.git("status", "--porcelain", to), "commit")
    (vault / "Notes/a.md").unlink()

    assert sync() == visible(vault) | {"mine.md": b"mine"}
    assert "-by hand" in office.get("/wiki/diff", path=f"{to}/Plan.md")["diff"]


def test_an_empty_mount_point_deletes_nothing(vault, sync, said):
    before = sync()
    shutil.rmtree(vault)
    vault.mkdir()

    assert sync() == before
    assert "is gone or empty" in said[-1]


def test_what_cannot_be_read_keeps_its_copy_and_holds_back_nothing(vault, sync, said, monkeypatch):
    before, scandir = sync(), os.scandir
    put_files(vault, {"Plan.md": b"x" * (FILE_BYTES + 1), "back\\slash.md": "x", "new.md": "new"})

    def refusing(folder):
        if folder == vault / "Notes":
            raise PermissionError(13, "Permission denied")
        return scandir(folder)

    monkeypatch.setattr(os, "scandir", refusing)

    assert sync() == before | {"new.md": b"new"}
    assert sum(remark.startswith("Left out") for remark in said) == 3


def test_the_copy_is_read_only_until_it_is_unfollowed(office, vault, to, sync):
    sync()
    follower = Follower(Home.at(office.home), vault, to, print)
    version = office.api.get("/wiki/read", params={"path": f"{to}/Plan.md"}).headers["ETag"]

    refused = [
        office.api.post("/wiki/write", json={"path": f"{to}/Notes/new.md", "content": "x"}),
        office.api.post("/wiki/delete", json={"path": f"{to}/Plan.md", "expected_sha": version}),
    ]
    assert [(each.status_code, "vault 'My vault'" in each.text) for each in refused] == [(403, True)] * 2
    assert office.cli("import", vault, "--to", to, check=False).stderr.count("read-only") == 1
    office.write(f"{to}-beside/page.md", "x")

    office.cli("import", "--unfollow", to)

    office.write(f"{to}/Plan.md", "mine", "replace")
    with pytest.raises(NotFound, match="no longer follows"):
        follower.sync()


def test_following_takes_over_an_import_but_replaces_other_versions_only_if_told(office, vault, to, sync):
    office.cli("import", vault, "--to", to)
    put_files(vault, {"Plan.md": "newer"})

    with pytest.raises(Conflict, match="--overwrite"):
        sync()
    sync(overwrite=True)
    (vault / "Notes/a.md").unlink()

    assert sync() == visible(vault)


def test_a_copy_follows_one_vault_that_is_not_the_wiki(office, to, sync, tmp_path):
    before = sync()
    other = put_files(tmp_path / "other", {"x.md": "x"})

    for source, reason in ((other, "follows another vault"), (office.wiki, "copy itself")):
        assert reason in office.cli("import", source, "--to", to, "--follow", check=False).stderr
    assert visible(office.wiki / to) == before


def test_a_step_of_following_stays_in_its_folder_and_no_field_is_ignored(office, to):
    page = office.write(f"{to}-beside/page.md", "x")["path"]
    step = {"folder": to, "record": {"vault": "v", "files": []}, "record_version": None, "removed": [page]}
    misspelt = {"files": [{"path": f"{to}/a.md", "content": ""}], "overwite": True}

    for body in ({"follow": step}, misspelt, {"files": []}):
        assert office.api.post("/wiki/import", json=body).status_code == 400


def test_an_import_keeps_a_secret_and_says_where_it_is(office, vault, to, sync, said):
    token = "ghp_" + "a1B2c3" * 6
    put_files(vault, {"keys.md": f"# Keys\n{token}\n"})

    warning = office.cli("import", vault, "--to", f"{to}-once").stderr

    assert token in (office.wiki / f"{to}-once/keys.md").read_text()
    assert token.encode() in sync()["keys.md"]
    for told in (warning, "\n".join(said)):
        assert "keys.md seems to hold 1 secret" in told
        assert ("line 2" in told, token in told) == (True, False)
