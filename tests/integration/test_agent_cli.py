"""How the runner treats an agent's CLI that is missing, broken or stuck. A script stands in for the CLI."""

import json
import shutil
import sys

import psutil
import pytest

from tests.support.office import running_office
from tests.support.waiting import wait_for


class StandIn:
    def __init__(self, folder):
        self.folder, self.program = folder, folder / "claude"

    def does(self, code):
        preamble = ["import json, os, pathlib, subprocess, sys", f"os.chdir({str(self.folder)!r})"]
        self.program.write_text("\n".join([f"#!{sys.executable}", *preamble, code]))
        self.program.chmod(0o755)

    def answers(self, text):
        self.does(f"print(json.dumps({{'type': 'result', 'result': {text!r}}}))")

    def left(self, name):
        return wait_for((self.folder / name).read_text, name)


@pytest.fixture(scope="module")
def cli(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bin")
    (folder / "git").symlink_to(shutil.which("git"))
    return StandIn(folder)


@pytest.fixture(scope="module")
def office(outside_servers, cli, tmp_path_factory):
    # Only this folder, so that a real CLI is never found.
    settings = {"PATH": str(cli.folder), "WUPHF_TURN_TIMEOUT": "10", "UNRELATED_SECRET": "x"}
    home = tmp_path_factory.mktemp("cli") / "home"
    with running_office(home, outside_servers, "--provider", "claude-code", environment=settings) as running:
        yield running


def test_a_cli_that_comes_and_goes_needs_no_restart(office, cli):
    cli.answers("Here")
    cli.program.chmod(0o644)
    [(_, advice)] = office.ask("dm-ceo", "Hello")
    cli.program.chmod(0o755)

    assert "npm install" in advice
    assert office.ask("dm-ceo", "Hello again") == [("ceo", "Here")]


def test_a_task_whose_cli_has_gone_is_blocked_and_not_left_running(office, cli):
    cli.answers("Here")
    cli.program.chmod(0o644)

    task_id = office.post("/tasks", title="Anything", owner="eng")["task"]["id"]
    office.settle()

    assert office.get(f"/tasks/{task_id}")["task"]["blocked_by"] == "failure"
    assert "npm install" in office.said("general")[-1][1]


def test_a_cli_that_fails_is_quoted(office, cli):
    cli.does("print('not json'); sys.exit('out of cheese')")

    [(_, said)] = office.ask("dm-ceo", "Hello")

    assert "status 1. out of cheese" in said


def test_a_turn_that_never_reaches_its_tools_is_given_up_after_three_attempts(office, cli):
    init = {"type": "system", "subtype": "init", "mcp_servers": [{"status": "failed"}]}
    cli.does(f"open('attempts', 'a').write('x'); print({json.dumps(init)!r})")

    [(_, said)] = office.ask("dm-ceo", "Hello")

    assert ("cut off 3 times" in said, cli.left("attempts")) == (True, "xxx")


def test_a_turns_token_serves_its_own_tools_until_the_timeout_ends_it_whole(office, cli):
    cli.does(
        "stubborn = 'import signal as s; s.signal(s.SIGINT, s.SIG_IGN); s.pause()'\n"
        "child = subprocess.Popen([sys.executable, '-c', stubborn])\n"
        "pathlib.Path('run').write_text(json.dumps([child.pid, dict(os.environ), sys.argv]))\n"
        "child.wait()"
    )
    asked = office.say("dm-ceo", "Hello")
    child, environment, arguments = json.loads(cli.left("run"))
    token = environment["OFFICE_TOKEN"]
    as_agent = {"Authorization": f"Bearer {token}", "Accept": "application/json, text/event-stream"}

    def call(tool):
        request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool}}
        return office.api.post("/mcp", json=request, headers=as_agent)

    assert "There is no tool 'team_poll'" in call("team_poll").text
    assert office.api.get("/messages", headers=as_agent).status_code == 401
    assert token not in " ".join(arguments)
    assert not [name for name in environment if name.startswith(("WUPHF", "UNRELATED"))]

    office.settle()

    assert "silent for 10 seconds" in office.said("dm-ceo", asked)[0][1]
    assert call("team_wiki_search").status_code == 401
    assert not psutil.pid_exists(child) or psutil.Process(child).status() == psutil.STATUS_ZOMBIE
