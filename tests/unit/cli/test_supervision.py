"""The supervisor's rules, shown on small programs."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable

import pytest

from wuphf_cli.home import Home
from wuphf_cli.supervision import supervisor as supervision
from wuphf_cli.supervision.child import LONGEST_DELAY, Program, restart_delay
from wuphf_cli.supervision.processes import Family, ProcessId
from wuphf_cli.supervision.supervisor import Supervisor, end_leftovers
from wuphf_domain.errors import Unavailable

WAITS = "import signal; signal.pause()"


def program(code: str, name: str = "worker", *, is_service: bool = True) -> Program:
    return Program(name, [sys.executable, "-u", "-c", code], os.environ, is_service=is_service)


def starts_a_helper(*, own_session: bool) -> Program:
    return program(
        "import subprocess, sys\n"
        f"print(subprocess.Popen([sys.executable, '-c', {WAITS!r}], start_new_session={own_session}).pid)\n"
        f"{WAITS}"
    )


def supervise_until(supervisor: Supervisor, condition: Callable[[], object], name: str = "worker") -> None:
    deadline = time.monotonic() + 120
    supervisor.wait_until_ready(name, lambda: bool(condition()) or time.monotonic() > deadline)
    assert condition()


@pytest.fixture
def home(tmp_path) -> Home:
    return Home.at(tmp_path)


@pytest.fixture
def said() -> list[str]:
    return []


@pytest.fixture
def supervisor(home, said) -> Supervisor:
    return Supervisor(home.ledger, home.logs, said.append)


def test_killed_child_is_started_again(supervisor, home):
    with supervisor:
        supervisor.start(program(WAITS))
        first = home.processes()["worker"]

        os.kill(first, signal.SIGKILL)

        supervise_until(supervisor, lambda: home.processes().get("worker", first) != first)
    assert "worker was ended by signal 9" in (home.logs / "worker.log").read_text()


@pytest.mark.parametrize("own_session", [False, True])
def test_what_a_killed_child_started_is_ended_before_it_starts_again(supervisor, home, said, own_session):
    with supervisor:
        supervisor.start(starts_a_helper(own_session=own_session))
        supervise_until(supervisor, lambda: said)
        helper = ProcessId.of(int(said[0]))
        if own_session:
            supervise_until(supervisor, lambda: helper in home.ledger.read()["worker"].offspring)

        os.kill(home.processes()["worker"], signal.SIGKILL)

        supervise_until(supervisor, lambda: len(said) == 2)
        assert not helper.is_alive()


def test_stopping_leaves_no_process_behind(supervisor, home, said):
    with supervisor:
        supervisor.start(starts_a_helper(own_session=True))
        supervise_until(supervisor, lambda: said)
        processes = [ProcessId.of(pid) for pid in (home.processes()["worker"], int(said[0]))]

    assert [process.is_alive() for process in processes] == [False, False]
    assert home.processes() == {}


def test_child_that_ignores_the_request_to_stop_is_killed(supervisor, home, said, monkeypatch):
    monkeypatch.setattr(supervision, "STOP_PATIENCE", 0.5)
    with supervisor:
        supervisor.start(program(f"import signal; signal.signal(15, signal.SIG_IGN); print('deaf'); {WAITS}"))
        supervise_until(supervisor, lambda: said)
        child = ProcessId.of(home.processes()["worker"])

    assert not child.is_alive()


def test_child_that_cannot_start_is_heard_once_and_its_log_is_named(supervisor, home, said):
    with supervisor:
        supervisor.start(program("print('Set the key.'); raise SystemExit('the details')"))

        with pytest.raises(Unavailable, match=r"worker\.log"):
            supervisor.wait_until_ready("worker", lambda: False)

    assert said == ["Set the key."]
    assert "the details" in (home.logs / "worker.log").read_text()


def test_user_hears_of_a_dying_server_while_another_process_waits_for_it(supervisor, said):
    with supervisor:
        supervisor.start(program(WAITS), program("raise SystemExit(1)", "nats", is_service=False))

        supervise_until(supervisor, lambda: any("nats process keeps stopping" in notice for notice in said))


def test_slow_start_is_mentioned_with_the_log_to_read(supervisor, home, said, monkeypatch):
    monkeypatch.setattr(supervision, "SLOW_START", 0)
    with supervisor:
        supervisor.start(program(WAITS))

        supervise_until(supervisor, lambda: said)

    assert said == [f"Still waiting for the worker process: see {home.logs / 'worker.log'}."]


def test_output_of_a_server_goes_to_its_log_and_not_to_the_user(supervisor, home, said):
    with supervisor:
        supervisor.start(program(f"print('listening'); {WAITS}", is_service=False))

        supervise_until(supervisor, lambda: "listening" in (home.logs / "worker.log").read_text())

    assert said == []


def test_restarts_slow_down_up_to_a_limit():
    assert restart_delay(1) < restart_delay(2) < restart_delay(3)
    assert restart_delay(100_000) == LONGEST_DELAY


def test_leftovers_are_ended_but_a_stranger_with_a_recorded_pid_is_not(home):
    ours, theirs = (subprocess.Popen([sys.executable, "-c", WAITS], start_new_session=True) for _ in range(2))
    try:
        stranger = ProcessId.of(theirs.pid)
        long_gone = ProcessId(stranger.pid, stranger.started - 60)
        home.ledger.write({"broker": Family(ProcessId.of(ours.pid)), "nats": Family(long_gone)})

        assert end_leftovers(home.ledger) == 1

        assert ours.wait() == -signal.SIGTERM
        assert stranger.is_alive()
    finally:
        for process in (ours, theirs):
            process.kill()
            process.wait()
