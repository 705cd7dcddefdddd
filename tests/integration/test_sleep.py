"""A laptop's sleep, as far as a test can have one: every process of an office is frozen, and goes on."""

import asyncio
import os
import signal
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from functools import partial

import psutil

from tests.support.scripted_model import Fail, Hold, Say, Use
from tests.support.team import scripted_team
from tests.support.waiting import PATIENCE, wait_for
from wuphf_bus.aggregates import Aggregates
from wuphf_bus.bus import connect
from wuphf_bus.envelope import Origin
from wuphf_bus.settings import BusSettings
from wuphf_bus.wakefulness import GAP_SECONDS
from wuphf_cli.home import Home
from wuphf_domain.office.desk import TurnDue, renew_lease
from wuphf_domain.work.course import lease
from wuphf_domain.work.routines import Routine, RoutineChanged

COMPLETE = Use("team_task", action="complete", note="Finished.")
# Longer than a seat is kept, an acknowledgement is waited for, and the limit on silence.
GAP = timedelta(seconds=GAP_SECONDS + 20)


@contextmanager
def asleep(office):
    supervisor = psutil.Process(office.process.pid)
    supervisor.suspend()
    frozen = [supervisor, *supervisor.children(recursive=True)]
    try:
        _signal(frozen, signal.SIGSTOP)
        yield
    finally:
        _signal(frozen, signal.SIGCONT)


def _signal(processes, signum):
    for process in processes:
        with suppress(ProcessLookupError):
            os.kill(process.pid, signum)


def is_overdue(task):
    return task["lease_until"] and datetime.fromisoformat(task["lease_until"]) < datetime.now(UTC)


def test_a_sleep_in_mid_turn_costs_no_task_anything_and_a_missed_routine_fires_once(
    outside_servers, tmp_path
):
    slow, cut_off = Hold(COMPLETE), Hold(Fail(400, "The connection was reset."))
    scripts = {"Slow": [slow], "Cut off": [cut_off], "Waits": [Say("@ceo which one?")]}

    def script(turn):
        if turn.title == "Cut off" and cut_off.released.is_set():
            return [COMPLETE]
        return scripts.get(turn.title) if turn.agent == turn.task.get("owner") else []

    with scripted_team(tmp_path / "home", outside_servers, private_nats=True) as team:
        office, room = team.office, team.office.new_channel()
        office.post("/config", turn_timeout=GAP.seconds - 2, max_concurrent_agents=4)
        team.follows(script)
        office.post("/routines", name="yearly", cron="0 0 1 1 *", channel=room, message="Happy new year")
        [routine] = office.get("/routines")["routines"]
        office.ask("dm-ceo", "Load what a turn needs")
        waits = team.open("Waits", channel=room, owner="eng")
        wait_for(lambda: team.task(waits)["lease_until"], "lease")
        tasks = [
            team.open("Slow", channel=room, owner="eng"),
            team.open("Cut off", channel=room, owner="gtm"),
        ]
        assert slow.reached.wait(PATIENCE)
        assert cut_off.reached.wait(PATIENCE)

        async def set_what_falls_due_in_the_gap():
            soon, origin = datetime.now(UTC) + GAP / 2, Origin("you")
            async with connect(BusSettings.load(office.home).nats_url, "test") as bus:
                due = Routine(**routine | {"next_at": soon})
                await bus.append(RoutineChanged(routine=due, change="set"), origin)
                await Aggregates(bus).change_task(
                    waits, "short lease", lambda task: lease(task, task.round, soon), origin
                )
                turn = (await Aggregates(bus).desk("eng")).running
                # Another item for the desk waits for the lease to run out, and is handled first on waking.
                await bus.append(TurnDue(agent="eng"), origin)
                os.kill(office.pid("agent-runner"), signal.SIGSTOP)
                await Aggregates(bus).change_desk(
                    "eng", partial(renew_lease, turn=turn, lease_until=soon), origin
                )

        before = Home.at(office.home).processes()
        asyncio.run(set_what_falls_due_in_the_gap())
        with asleep(office):
            wakes_at = datetime.now(UTC) + GAP
            wait_for(lambda: datetime.now(UTC) > wakes_at, "morning")
        cut_off.released.set()
        wait_for(lambda: not is_overdue(team.task(waits)), "look at the lease")
        assert (team.task(waits)["status"], team.task(waits)["nudges"]) == ("in_progress", 0)
        slow.released.set()
        wait_for(lambda: all(team.task(each)["status"] == "done" for each in tasks), "finished tasks")
        office.settle()

        turns = [office.get("/turns", task=each)["turns"] for each in tasks]
        assert [(turn["attempt"], turn["ending"]["outcome"]) for turn in turns[0]] == [(1, "done")]
        assert {turn["attempt"] for turn in turns[1]} == {1}
        assert len(team.notices(room, "The machine has slept")) == 1
        assert len(team.notices(room, "Happy new year")) == 1
        assert Home.at(office.home).processes() == before
        assert office.get("/status")["dead_letters"] == 0
