from contextlib import ExitStack

import pytest

from wuphf_cli.commands.workspace import resume, shred
from wuphf_cli.home import Home
from wuphf_cli.workspaces import running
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
