"""The `wuphf` commands of the team."""

import json
import subprocess

import pytest

from tests.support.office import WUPHF
from tests.support.scripted_model import Say, Use
from tests.support.team import scripted_team
from tests.support.waiting import wait_for


def wuphf(home, *arguments):
    command = [WUPHF, *map(str, arguments), "--home", home]
    done = subprocess.run(command, env={"PATH": "", "HOME": home}, input="", capture_output=True, text=True)
    assert "Traceback" not in done.stderr
    return done


def test_an_office_opens_with_the_pack_and_the_company_that_were_set_up(outside_servers, tmp_path):
    home = tmp_path / "home"
    wuphf(home, "pack", "copy", "coding-team", "mine")
    with (home / "packs/mine.toml").open("a") as pack:
        pack.write(
            '\n[[members]]\nslug = "docs"\nname = "Writer"\n\n[[channels]]\nslug = "bugs"\nname = "Bugs"\n'
        )
    wuphf(home, "init", "--company", "Acme Ltd", "--pack", "Mine", "--provider", "codex")

    with scripted_team(home, outside_servers, "--1o1", "--opus-ceo") as team:
        team.follows(lambda turn: [Say(turn.agent)])

        assert team.office.ask("bugs", "@docs hello") == [("ceo", "ceo")]
        assert ("Name: Acme Ltd" in team.turns[0].prefix, "@docs (Writer)" in team.turns[0].prefix) == (
            True,
            True,
        )
        assert team.office.cli("config", "get", "opus_ceo").stdout == "true\n"


@pytest.mark.parametrize(
    ("config", "flags", "cause"),
    [
        ("{", (), "config.json"),
        ("{}", ("--pack", "nope"), "Packs: coding-team"),
        ("{}", ("--memory-backend", "x"), "markdown"),
    ],
)
def test_a_bad_setting_is_refused_before_anything_starts(tmp_path, config, flags, cause):
    (tmp_path / "config.json").write_text(config)

    assert cause in wuphf(tmp_path, "up", *flags).stderr
    assert [each.name for each in tmp_path.iterdir()] == ["config.json"]


def test_a_task_is_started_reviewed_and_looked_back_on(team, office, room):
    team.follows(lambda _: [Use("team_task", action="complete", note="Drafted.")])
    started = office.cli("task", "start", "Write", "it", "--owner", "@CEO", "--review", "--channel", room)
    task_id = started.stdout.partition(":")[0]
    office.settle()
    assert f"{task_id}: Write it (review, @ceo, for the owner to review)" in office.cli("task", "list").stdout

    office.cli("task", "approve", task_id.removeprefix("task-"))

    assert json.loads(office.cli("task", "list", "--all", "--json").stdout)["tasks"][-1]["status"] == "done"
    assert "is done" in office.cli("task", "block", task_id, "why", check=False).stderr
    assert "team_task: complete" in office.cli("log", "--task", task_id).stdout
    assert f"{task_id}: 200 tokens in, 14 out" in office.cli("usage").stdout


def test_status_says_who_is_paused(team, office):
    office.post("/pause")
    office.settle()

    assert office.cli("status").stdout.endswith("Paused: all. `/resume` goes on.\n")
    office.post("/resume", agent="ceo")
    assert json.loads(office.cli("status", "--json").stdout)["paused"] == ["eng", "gtm"]
    office.post("/resume")
    assert "Paused" not in office.cli("status").stdout


def test_a_large_ingest_tells_its_cost_first(team, office, tmp_path):
    (tmp_path / "long.txt").write_text(("Nothing of note. " * 40 + "\n\n") * 1_000)

    with team.configured(background_budget_tokens=0):
        first, *_, last = office.cli("ingest", tmp_path / "long.txt").stdout.splitlines()
        office.settle()
        for file in (office.wiki / "wiki/artifacts/notes").iterdir():
            file.unlink()
        wait_for(lambda: not office.git("status", "--short"), "commit")

    assert ("171 model calls" in first, last[:5]) == (True, "1 new")


def test_the_benchmark_prints_each_turn_and_the_cost_at_rest(team, office):
    team.follows(lambda _: [Say("Focus.")])
    before = office.get("/usage")["total"]

    lines = office.cli("benchmark", "--idle-seconds", 1).stdout.splitlines()

    assert [line.split()[:4] for line in lines[2:-1]] == [
        *([str(turn), "100", "0%", "7"] for turn in range(1, 11)),
        ["all", "1,000", "0%", "70"],
    ]
    assert ("0 model calls" in lines[-1], office.get("/usage")["total"]) == (True, before)
