"""A user's own `claude` and `codex`, with a new HOME and a dummy key, loading what the office exports."""

import json
import subprocess

import pytest

from tests.support.assignments import clean_environment
from tests.support.library import skill_text
from tests.support.repositories import put_files
from tests.support.scripted_model import Say, Use, scripted_model

CODEX_SETTINGS = """\
model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
features = {{ apps = false, plugins = false }}
model_providers.scripted = {{ name = "scripted", base_url = "{url}/v1", env_key = "ANTHROPIC_API_KEY" }}
"""
DESCRIPTIONS = {"fold-maps": "Fold maps along their creases.", "wind-clocks": "Wind clocks: Once a week."}


@pytest.fixture(scope="module")
def project(office, tmp_path_factory):
    """With a skill as Notepad saves one, and a playbook."""
    folder = tmp_path_factory.mktemp("project")
    skill = skill_text("Fold Maps", "1. Start at the middle.\n", DESCRIPTIONS["fold-maps"])
    put_files(folder, {"hub/SKILL.md": skill.replace("\n", "\r\n").encode("utf-16")})
    office.cli("skills", "install", "fold-maps", "--from", folder / "hub")
    office.write("team/playbooks/wind-clocks.md", "# Wind clocks\n\nOnce a week.\n")
    for place in (".claude/skills", ".agents/skills"):
        office.cli("skills", "export", *DESCRIPTIONS, "--to", folder / place)
    return folder


@pytest.fixture
def model():
    with scripted_model() as server:
        yield server


@pytest.fixture
def run(office, project, model, tmp_path):
    def in_project(*command):
        with clean_environment(tmp_path, office.environment["PATH"]) as environment:
            environment |= {
                "ANTHROPIC_BASE_URL": model.url,
                "ANTHROPIC_API_KEY": "dummy",
                "DISABLE_AUTOUPDATER": "1",
                "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            }
            return subprocess.check_output(command, cwd=project, input="", text=True)

    put_files(tmp_path, {".codex/config.toml": CODEX_SETTINGS.format(url=model.url)})
    return in_project


def test_claude_lists_them_and_loads_one(run, model):
    model.will(Use("Skill", skill="fold-maps"), Say("Folded."))

    events = run("claude", "--print", "Fold it", "--output-format=stream-json", "--verbose")

    assert set(DESCRIPTIONS) <= set(json.loads(events.splitlines()[0])["skills"])
    assert all(description in json.dumps(model.requests[0]) for description in DESCRIPTIONS.values())
    assert "Start at the middle." in json.dumps(model.requests[-1]["messages"])


def test_codex_lists_them(run, model):
    model.will(Say("Folded."))

    run("codex", "exec", "--ephemeral", "--skip-git-repo-check", "Fold it")

    assert all(f"/{name}/SKILL.md" in json.dumps(model.requests[0]) for name in DESCRIPTIONS)
