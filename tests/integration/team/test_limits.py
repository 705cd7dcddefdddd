"""What stops waste, and that it keeps the work."""

import json
import os
import signal
import subprocess
import sys
import threading

import pytest

from tests.support.office import unique
from tests.support.scripted_model import Drip, Fail, Hold, Say, Use
from tests.support.waiting import PATIENCE, wait_for


def answers(office, channel):
    return [text for sender, text in office.said(channel) if sender not in ("you", "system")]


def test_twenty_notes_and_one_mention_cost_the_lead_one_turn(team, office, room):
    notes = [Use("team_broadcast", content=f"Step {n} is done.") for n in range(20)]
    team.follows(lambda turn: turn.agent == "eng" and [*notes, Use("team_broadcast", content="@ceo ready")])

    with team.configured(max_steps=30):
        office.ask(room, "@eng go")

    assert [turn.agent for turn in team.turns] == ["eng", "ceo"]


def test_an_agent_that_mentions_itself_does_not_wake(team, office, room):
    team.follows(lambda _: [Say("@ceo think again")])

    office.ask(room, "Go")

    assert len(team.turns) == 1


def test_an_agent_with_nothing_to_add_says_nothing(team, office, room):
    team.follows(lambda turn: [Say("@eng for your information" if turn.agent == "ceo" else "NO_REPLY.")])

    assert [sender for sender, _ in office.ask(room, "Go")] == ["ceo"]
    assert "say NO_REPLY" in team.turns[1].packet


def test_two_agents_that_mention_each_other_stop_at_thirty_turns_and_can_be_told_to_go_on(team, office, room):
    team.follows(lambda _: [Say("@ceo @eng your turn")])

    office.ask(room, "Talk")

    assert (len(team.turns), len(team.notices(room, "/resume"))) == (30, 1)
    with team.configured(max_turns_without_progress=4):
        office.ask(room, "/resume")
    assert (len(team.turns), len(team.notices(room, "no task advancing"))) == (34, 2)


def test_the_daily_budget_holds_work_says_so_once_and_lets_it_go_on_when_raised(team, office, room):
    team.follows(lambda turn: [Say(f"Seen: {'first' in turn.new} {'second' in turn.new}")])
    spent = office.get("/usage")["budgets"][0]["spent"]["tokens"]

    with team.configured(daily_budget_tokens=spent + 1):
        office.ask(room, "Within the budget")
        office.ask(room, "first")
        office.ask(room, "second")
        assert (len(team.turns), len(team.notices(room, "/config set daily_budget_tokens"))) == (1, 1)
    office.settle()

    assert answers(office, room) == ["Seen: False False", "Seen: True True"]


def test_a_task_over_its_budget_is_blocked_until_the_person_resumes_it(team, office, room):
    team.follows(lambda _: [Say("Not yet.")])
    with team.configured(task_budget_tokens=100):
        task_id = team.open("Costly", channel=room, owner="eng")
        office.settle()
        assert (team.task(task_id)["blocked_by"], len(team.turns)) == ("limit", 1)
        assert len(team.notices(room, "task_budget_tokens")) == 1

        team.follows(lambda _: [Use("team_task", action="complete", note="Done.")])
        office.ask(room, f"/task resume {task_id}")

    assert team.task(task_id)["status"] == "done"
    assert office.get("/usage")["tasks"][task_id]["input_tokens"] == 300


def test_background_jobs_have_a_share_and_a_model_of_their_own(team, office, room):
    team.follows(lambda _: [Say("Here")])
    word = unique("Word")

    with team.configured(background_budget_tokens=0, background_model="small"):
        office.post("/artifacts", source="notes", text=f"{word} uses Figma.")
        assert office.ask(room, "Hello") == [("ceo", "Here")]
        assert "background_budget_tokens" in office.get("/status")["waiting"]["extractor"]["waiting_for"]
        assert len(team.notices("general", "Background jobs have used")) == 1

    wait_for(lambda: any(word in data for _, data in team.model.questions), "extraction")


def test_a_usage_limit_rests_the_provider_until_it_resets(team, office, room):
    refusals = [Fail(429, "slow down", headers={"Retry-After": "4"})]
    team.follows(lambda turn: [refusals.pop() if refusals else Say(f"Back: {turn.agent}")])

    office.ask(room, "First")
    office.say(room, "@eng second")
    wait_for(lambda: len(answers(office, room)) == 2, "answers")

    assert (len(team.turns), len(team.notices(room, "usage limit"))) == (3, 1)
    first, second, _ = team.model.requests
    assert second.at - first.at >= 4


def test_a_pause_keeps_what_is_asked(team, office, room):
    team.follows(lambda turn: [Say(turn.agent)])
    office.ask(room, "/pause")
    office.ask(room, "@eng @gtm hello")
    assert (team.turns, len(team.notices(room, "Work is paused"))) == ([], 1)

    office.ask(room, "/resume eng")
    assert answers(office, room) == ["eng"]
    office.ask(room, "/resume")
    assert answers(office, room) == ["eng", "gtm"]


def test_a_canceled_turn_says_nothing_more_and_its_cost_is_kept(team, office, room):
    late = Hold(Say("Too late"))
    team.follows(lambda _: [Use("team_poll"), late])
    office.say(room, "Go")
    assert late.reached.wait(PATIENCE)

    assert "Turns: 1" in team.command(room, "/cancel")
    late.released.set()

    [turn] = map(json.loads, office.cli("log", "--limit", 1, "--json").stdout.splitlines())
    assert (turn["ending"]["outcome"], turn["ending"]["usage"]["input_tokens"]) == ("canceled", 100)
    assert (turn["wake"]["reason"], turn["calls"][0]["tool"], answers(office, room)) == (
        "lead",
        "team_poll",
        [],
    )


def test_a_turn_may_outlast_the_timeout_while_its_model_speaks(team, office, room):
    team.follows(lambda _: [Drip(*"patience", pause=0.5)])

    with team.configured(turn_timeout=3):
        assert office.ask(room, "Slowly") == [("ceo", "patience")]

    with office.api.stream("GET", "/agent-stream/ceo") as stream:
        lines = list(iter(stream.iter_lines().__next__, "event: replay-end"))
    spoken = [json.loads(line.removeprefix("data: ")) for line in lines if line.startswith("data: ")]
    assert "".join(each["text"] for each in spoken if each["turn_id"] == spoken[-1]["turn_id"]) == "patience"


@pytest.fixture
def second_runner(office):
    environment = office.environment | {"WUPHF_HOME": str(office.home), "WUPHF_PROVIDER": "ollama"}
    beat = office.home.with_name(unique("beat"))
    runner = subprocess.Popen(
        [sys.executable, "-m", "wuphf_agent_runner"],
        env=environment | {"WUPHF_HEARTBEAT_FILE": os.fspath(beat)},
    )
    wait_for(beat.exists, "second runner")
    yield runner
    runner.terminate()
    runner.wait()


@pytest.mark.usefixtures("second_runner")
def test_two_runners_keep_to_one_cap_and_give_each_task_one_turn(team, office, room):
    lock, inside, most = threading.Lock(), set(), []

    def script(turn):
        with lock:
            (inside.discard if turn.results else inside.add)(turn.title)
            most.append(len(inside))
        return [Use("team_task", action="complete", note="Done.")]

    team.follows(script)
    plan = [{"title": f"Job {n}", "assignee": ("ceo", "eng", "gtm")[n % 3]} for n in range(12)]
    with team.configured(max_concurrent_agents=1), office.paused("agent-runner"):
        office.post("/tasks/plan", channel=room, tasks=plan[:2])
        wait_for(lambda: team.turns, "turn of the second runner")
        os.kill(office.pid("agent-runner"), signal.SIGCONT)
        office.post("/tasks/plan", channel=room, tasks=plan[2:])
        office.settle()

    assert (max(most), len(team.turns)) == (1, 12)
