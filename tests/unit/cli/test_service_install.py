"""`wuphf service`, against a scripted systemctl and launchctl."""

import plistlib
import shutil
import socket
import stat
import subprocess
import sys

import pytest

from wuphf_cli.home import Home
from wuphf_config.document import ConfigFile

AWKWARD = """my 100% "best" $HOME\\n; it's é"""
# Each notes its arguments, and keeps a file while the service is up.
SCRIPTS = {
    "systemctl": """case "$2" in
        restart) [ -e "$HOME/broken" ] && echo "Failed to connect" >&2 && exit 1; echo 1 > "$HOME/up" ;;
        disable) : > "$HOME/up" ;;
        show) [ -s "$HOME/up" ] && echo running || echo dead ;;
    esac""",
    "launchctl": """case "$1" in
        bootstrap) [ -s "$HOME/up" ] && exit 5; echo 1 > "$HOME/up" ;;
        bootout) : > "$HOME/up" ;;
        print) [ -s "$HOME/up" ] && echo "	state = running" || exit 113 ;;
    esac""",
}


class Machine:
    def __init__(self, folder, manager):
        self.folder, self.home = folder, folder / AWKWARD
        (programs := folder / "bin").mkdir()
        if manager:
            (programs / manager).write_text(f'#!/bin/sh\necho "$*" >> "$HOME/calls"\n{SCRIPTS[manager]}\n')
            (programs / manager).chmod(0o755)
        self.environment = {"HOME": str(folder), "PATH": str(programs)}
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]

    def service(self, *arguments, **variables):
        command = [sys.executable, "-m", "wuphf_cli", "service", *arguments, "--home", self.home]
        done = subprocess.run(command, env=self.environment | variables, capture_output=True, text=True)
        assert "Traceback" not in done.stderr
        return done

    def install(self, *arguments, **variables):
        return self.service("install", f"--web-port={self.port}", *arguments, **variables)

    @property
    def files(self):
        return [path for suffix in ("service", "plist") for path in self.folder.rglob(f"*.{suffix}")]

    @property
    def command(self):
        options = ["--no-open", f"--home={self.home}", f"--web-port={self.port}"]
        return [sys.executable, "-P", "-m", "wuphf_cli", "up", *options]


@pytest.mark.parametrize("manager", SCRIPTS)
def test_a_service_is_installed_replaced_and_removed(tmp_path, manager):
    machine = Machine(tmp_path, manager)
    assert "No service is installed" in machine.service("status").stderr

    assert "--env OPENAI_API_KEY" in machine.install(OPENAI_API_KEY="dummy-key").stdout
    [file] = machine.files
    assert "dummy-key" not in file.read_text()
    assert machine.install("--env", "OPENAI_API_KEY", OPENAI_API_KEY="dummy-key").returncode == 0
    assert "dummy-key" in file.read_text()
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert "is running" in machine.service("status").stdout

    assert machine.service("uninstall").returncode == 0
    assert (machine.files, (tmp_path / "up").read_text()) == ([], "")


def test_launchd_is_given_each_word_as_it_is_with_the_last_provider(tmp_path):
    machine = Machine(tmp_path, "launchctl")
    Home.at(machine.home).write_settings({"provider": "ollama"})

    machine.install(WUPHF_OLLAMA_MODEL=AWKWARD)

    job = plistlib.loads(machine.files[0].read_bytes())
    assert job["ProgramArguments"] == machine.command
    assert ConfigFile(machine.home).values() == {"llm_provider": "ollama"}
    assert job["EnvironmentVariables"]["WUPHF_OLLAMA_MODEL"] == AWKWARD


def test_systemd_is_given_each_word_as_it_is(tmp_path):
    machine = Machine(tmp_path, "systemctl")

    machine.install(WUPHF_OLLAMA_MODEL="50% of %h")

    unit = machine.files[0].read_text()
    assert rf'''"--home={tmp_path}/my 100%% \"best\" $HOME\\n; it's é"''' in unit
    assert f'ExecStart=":{sys.executable}" ' in unit
    assert 'Environment="WUPHF_OLLAMA_MODEL=50%% of %%h"' in unit


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="systemd is not installed")
def test_systemd_finds_no_fault_in_the_unit(tmp_path):
    machine = Machine(tmp_path, "systemctl")
    machine.install(WUPHF_OLLAMA_MODEL=AWKWARD)
    [file] = machine.files

    verdict = subprocess.run(
        [shutil.which("systemd-analyze"), "--user", "--man=no", "verify", file],
        env=machine.environment | {"XDG_RUNTIME_DIR": str(tmp_path)},
        capture_output=True,
        text=True,
    )

    assert verdict.returncode == 0, verdict.stderr
    assert file.name not in verdict.stderr


def test_what_cannot_be_installed_leaves_no_file(tmp_path):
    machine = Machine(tmp_path, "systemctl")

    assert "not one line of text" in machine.install(WUPHF_NOTE="a\nExecStartPre=/bin/false").stderr
    assert "'UNSET' is not one" in machine.install("--env", "UNSET=secret").stderr
    with Home.at(machine.home).supervised():
        assert "An office is running" in machine.install().stderr
    (tmp_path / "broken").touch()
    assert "Failed to connect" in machine.install().stderr

    assert machine.files == []


def test_a_system_with_neither_manager_is_told_what_to_run(tmp_path):
    assert "wuphf up --no-open" in Machine(tmp_path, None).install().stderr
