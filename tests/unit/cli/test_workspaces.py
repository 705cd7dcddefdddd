from contextlib import ExitStack
from functools import partial

import pytest

from wuphf_cli.backups.taking import take_backup
from wuphf_cli.commands.workspace import create, resume, shred
from wuphf_cli.home import Home
from wuphf_cli.workspaces import running
from wuphf_cli.workspaces.apart import own_config
from wuphf_cli.workspaces.registry import read_registry
from wuphf_domain.errors import Conflict, OfficeError


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("WUPHF_HOME", raising=False)
    return Home.at(None)


def test_resume_gives_no_link_to_an_office_that_is_starting_and_then_fails(home, monkeypatch):
    with ExitStack() as starting:
        starting.enter_context(home.supervised())
        monkeypatch.setattr(running.time, "sleep", lambda _: starting.close())

        with pytest.raises(OfficeError, match="has stopped"):
            resume()


def test_shred_asks_nothing_about_an_office_that_it_would_refuse(home):
    home.write_settings({"web_url": "http://broker:7891"})

    with pytest.raises(Conflict, match="Compose"):
        shred()


def test_resume_keeps_the_flags_that_say_where_text_may_go(home):
    home.write_settings({"provider": "ollama", "no_nex": "True", "unsafe": "True"})

    assert running.kept_flags(home) == ["--provider=ollama", "--no-nex"]


@pytest.mark.parametrize("variable", ["WUPHF_CONFIG_PATH", "WUPHF_WORKTREE_PATH"])
def test_a_path_in_a_variable_is_neither_shared_nor_left_behind(home, tmp_path, monkeypatch, variable):
    create("acme")
    home.path.mkdir()
    monkeypatch.setenv(variable, str(tmp_path / "elsewhere"))
    backing_up = partial(take_backup, Home(read_registry().named("acme").home), tmp_path / "a.zip")

    for command in (lambda: resume("acme"), lambda: shred(yes=True), backing_up):
        with pytest.raises(OfficeError, match=variable):
            command()


def test_no_workspace_is_set_up_in_the_settings_of_main(home, tmp_path, monkeypatch):
    create("acme")
    monkeypatch.setenv("WUPHF_CONFIG_PATH", str(file := tmp_path / "main.json"))

    for command in (
        lambda: create("beta", pack="revops"),
        lambda: own_config(Home(read_registry().named("acme").home)),
    ):
        with pytest.raises(OfficeError, match="unset WUPHF_CONFIG_PATH"):
            command()
    assert ([each.name for each in read_registry().all()], own_config(home).path) == (["main", "acme"], file)


def test_a_home_of_the_original_is_shredded_and_comes_back_and_not_an_archive_of_it(home, tmp_path):
    (state := tmp_path / "old/team/broker-state.json").parent.mkdir(parents=True)
    state.write_text("{}")
    shred(yes=True, home=tmp_path / "old")
    [shredded] = tmp_path.glob("old.shredded-*")
    shredded.with_name(f"{shredded.name}.tgz").touch()
    (tmp_path / "old").mkdir()

    with pytest.raises(Conflict, match="not the home"):
        shred(yes=True, home=tmp_path / "old")
    shred(undo=True, home=tmp_path / "old")

    assert state.read_text() == "{}"
