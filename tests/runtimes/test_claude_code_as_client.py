"""A user's own `claude`, with a new HOME and a dummy key, using the memory against a scripted model."""

import json
import shutil
import subprocess

import pytest

from tests.support.mcp_clients import unopened_home
from tests.support.office import WUPHF
from tests.support.repositories import git
from tests.support.scripted_model import Say, Use, scripted_model

PAGE = "team/decisions/database.md"


@pytest.fixture
def model():
    with scripted_model() as server:
        yield server


def test_what_one_session_records_the_next_recalls(tmp_path, outside_servers, model):
    assert shutil.which("claude"), "These tests need the claude CLI on PATH: run `make test-runtimes`."
    with unopened_home(tmp_path, outside_servers) as (home, environment):
        environment |= {
            "ANTHROPIC_BASE_URL": model.url,
            "ANTHROPIC_API_KEY": "dummy",
            # On a busy machine, it would send its first request without the tools.
            "CLAUDE_CODE_MCP_STARTUP_WAIT_MS": "120000",
            "DISABLE_AUTOUPDATER": "1",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }

        def run(*command):
            done = subprocess.run(
                command, env=environment, cwd=tmp_path, input="", capture_output=True, text=True
            )
            assert done.returncode == 0, done.stdout + done.stderr
            return done.stdout

        def ask(prompt):
            return run("claude", "--print", prompt, "--allowedTools", "mcp__wuphf-office")

        install = (WUPHF, "mcp", "install", "claude", "--home", home.path)
        assert "`claude mcp add-json --scope user` added it" in run(*install)
        assert "Nothing was changed" in run(*install)

        model.will(Use("team_wiki_write", article_path=PAGE, content="We chose Postgres.\n"), Say("Noted."))
        assert ask("Remember our choice").strip() == "Noted."
        assert "mcp__wuphf-office__team_wiki_search" in [tool["name"] for tool in model.requests[0]["tools"]]
        assert "Recall before you answer" in json.dumps(model.requests[0])
        assert git(home.path / "wiki", "log", "--format=%an", "--", PAGE) == "claude-code"
        office = home.shared_supervisor()

        model.will(Use("team_wiki_search", pattern="postgres"), Say("Postgres."))
        ask("Which database?")
        assert "We chose Postgres." in json.dumps(model.requests[-1]["messages"])
        assert office.is_alive()
