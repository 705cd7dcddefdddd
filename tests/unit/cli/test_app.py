import sys
from importlib.metadata import version
from pathlib import Path
from subprocess import run

import pytest

from wuphf_cli.app import main, with_command


def exit_of(monkeypatch: pytest.MonkeyPatch, *arguments: str | Path) -> object:
    monkeypatch.setattr(sys, "argv", ["wuphf", *map(str, arguments)])
    with pytest.raises(SystemExit) as stop:
        main()
    return stop.value.code


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ([], ["up"]),
        (["--no-open", "--pack", "starter"], ["up", "--no-open", "--pack", "starter"]),
        (["doctor"], ["doctor"]),
        (["--help"], ["--help"]),
        (["-h"], ["-h"]),
        (["--version"], ["--version"]),
    ],
)
def test_bare_wuphf_means_up(typed, meant):
    assert with_command(typed) == meant


def test_version_is_the_installed_one(monkeypatch, capsys):
    assert exit_of(monkeypatch, "--version") == 0
    assert capsys.readouterr().out == f"wuphf {version('wuphf')}\n"


def test_unknown_pack_is_refused_before_anything_is_created(monkeypatch, tmp_path):
    sentence = exit_of(monkeypatch, "--home", tmp_path / "home", "--pack", "circus")

    assert "There is no pack 'circus'" in sentence
    assert not (tmp_path / "home").exists()


def test_address_that_would_leave_the_broker_off_loopback_is_refused(monkeypatch, tmp_path):
    monkeypatch.setenv("WUPHF_WEB_HOST", "127.0.0.2")

    assert "WUPHF_WEB_HOST must be" in exit_of(monkeypatch, "--home", tmp_path)


def test_link_of_a_home_that_never_ran_says_how_to_start_it(monkeypatch, tmp_path):
    assert "run `wuphf up` first" in exit_of(monkeypatch, "link", "--home", tmp_path)


def imported_by(*arguments):
    script = "import atexit, sys, wuphf_cli.app as a; atexit.register(lambda: print(*sys.modules)); a.main()"
    done = run([sys.executable, "-c", script, *arguments], capture_output=True, text=True, check=True)
    return set(done.stdout.splitlines()[-1].split())


def test_listing_the_commands_imports_no_heavy_library():
    imported = imported_by("--help")

    assert "wuphf_cli.commands.share" in imported
    assert not {"fastapi", "git", "opensearchpy", "psycopg", "pydantic_ai", "rattler"} & imported


@pytest.mark.parametrize("command", ["up", "search", "workspace"])
def test_a_command_imports_neither_the_others_nor_the_bus_client(command):
    assert not {"wuphf_cli.commands.share", "nats"} & imported_by(command, "--help")


def test_a_misspelt_command_is_told_the_nearest(monkeypatch, capsys):
    assert exit_of(monkeypatch, "serch") == 2
    assert "Did you mean 'search'" in capsys.readouterr().err
