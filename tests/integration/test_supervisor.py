"""`wuphf up` as a user runs it: the real command, services and private servers."""

import os
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import psutil
import pytest

from tests.support.office import SERVICES, WUPHF
from tests.support.waiting import growing_pause
from wuphf_cli.home import Home
from wuphf_cli.office import SERVERS
from wuphf_cli.ports import free_port
from wuphf_cli.supervision.processes import ProcessId
from wuphf_cli.supervision.supervisor import end_leftovers
from wuphf_domain.errors import Unavailable
from wuphf_domain.wiki.search import SearchQuery

T = TypeVar("T")

EVERY_PROCESS = {"nats", "postgres", "opensearch", *SERVICES}
PATIENCE = 300


def environment(**settings: str) -> dict[str, str]:
    """The caller's environment, without the settings of any other office."""
    about_downloads = ("WUPHF_CACHE_DIR", "WUPHF_CONDA_CHANNEL")
    return {
        k: v for k, v in os.environ.items() if not k.startswith("WUPHF_") or k in about_downloads
    } | settings


def wuphf(*arguments: object, **settings: str) -> subprocess.CompletedProcess[str]:
    command = [WUPHF, *map(str, arguments)]
    return subprocess.run(
        command, env=environment(**settings), capture_output=True, text=True, timeout=PATIENCE
    )


def refusal(result: subprocess.CompletedProcess[str]) -> str:
    assert result.returncode == 1
    [sentence] = result.stderr.splitlines()
    return sentence


@dataclass
class Office:
    home: Home
    port: int
    supervisor: subprocess.Popen[bytes]
    terminal: Path

    def wait_for(self, condition: Callable[[], T]) -> T:
        began = time.monotonic()
        while self.supervisor.poll() is None and (waited := time.monotonic() - began) < PATIENCE:
            with suppress(Unavailable):
                if result := condition():
                    return result
            time.sleep(growing_pause(waited))
        pytest.fail(f"The office did not get there. It said:\n{self.terminal.read_text()}")

    def is_idle(self) -> bool:
        with self.home.client() as client:
            return client.status().idle

    def all_processes(self) -> list[ProcessId]:
        descendants = psutil.Process(self.supervisor.pid).children(recursive=True)
        return [process for child in descendants if (process := ProcessId.of(child.pid))]


@contextmanager
def started(home: Home, port: int, **settings: str) -> Iterator[Office]:
    terminal = home.path.with_name("terminal")
    command = [WUPHF, "--home", home.path, "--web-port", str(port), "--no-open", "--provider", "none"]
    with terminal.open("wb") as output:
        supervisor = subprocess.Popen(command, env=environment(**settings), stdout=output, stderr=output)
    try:
        office = Office(home, port, supervisor, terminal)
        office.wait_for(lambda: "#token=" in terminal.read_text())
        yield office
    finally:
        supervisor.terminate()
        supervisor.wait(PATIENCE)


@pytest.fixture(scope="module", autouse=True)
def fetched_servers() -> None:
    for kind in SERVERS:
        kind.fetch()


@pytest.fixture
def home(tmp_path: Path) -> Iterator[Home]:
    home = Home.at(tmp_path / "an office")
    yield home
    end_leftovers(home.ledger)


class TestRunningOffice:
    @pytest.fixture(scope="class")
    @staticmethod
    def running(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Office]:
        with started(Home.at(tmp_path_factory.mktemp("running") / "an office"), free_port()) as office:
            office.wait_for(office.is_idle)
            yield office

    def test_link_that_it_prints_can_be_asked_for_again(self, running: Office) -> None:
        link = f"http://localhost:{running.port}/#token={running.home.token_file.read_text()}"

        assert link in running.terminal.read_text()
        assert wuphf("link", "--home", running.home.path).stdout == f"{link}\n"

    def test_everything_listens_on_loopback_only(self, running: Office) -> None:
        addresses = {
            connection.laddr.ip.removeprefix("::ffff:")
            for pid in running.home.processes().values()
            for connection in psutil.Process(pid).net_connections()
            if connection.status == psutil.CONN_LISTEN
        }

        assert addresses == {"127.0.0.1"}

    def test_second_up_on_its_home_is_refused_and_disturbs_nothing(self, running: Office) -> None:
        before = running.home.processes()

        second = wuphf("up", "--home", running.home.path, "--web-port", free_port())

        assert "already running" in refusal(second)
        assert running.home.processes() == before

    def test_doctor_finds_it_running(self, running: Office) -> None:
        assert "Running" in wuphf("doctor", "--home", running.home.path).stdout

    def test_it_recovers_when_every_process_is_killed_at_once(self, running: Office) -> None:
        with running.home.client() as client:
            client.post_message("general", "Said before the crash")
            client.write("team/projects/zebra.md", "The zebra crossing is repainted.\n")
        running.wait_for(running.is_idle)
        before = running.home.processes()
        assert set(before) == EVERY_PROCESS

        for pid in before.values():
            os.kill(pid, signal.SIGKILL)

        running.wait_for(
            lambda: len(set(running.home.processes().values()) - set(before.values())) == len(before)
        )
        running.wait_for(running.is_idle)
        with running.home.client() as client:
            assert "Said before the crash" in [message.content for message in client.messages("general")]
            assert [hit.path for hit in client.search(SearchQuery(q="zebra", type=["page"])).hits] == [
                "team/projects/zebra.md"
            ]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM], ids=lambda stop: stop.name)
def test_stopping_it_while_it_starts_leaves_no_process_behind(home: Home, stop: signal.Signals) -> None:
    with started(home, free_port()) as office:
        processes = office.all_processes()
        assert len(processes) >= len(EVERY_PROCESS)

        office.supervisor.send_signal(stop)

        assert office.supervisor.wait(PATIENCE) == 0
    assert [process for process in processes if process.is_alive()] == []
    assert "Traceback" not in office.terminal.read_text()


def test_next_start_recovers_after_the_supervisor_is_killed(home: Home) -> None:
    port = free_port()
    with started(home, port) as first, home.client() as client:
        first.wait_for(lambda: client.post_message("general", "Said before the kill", key="once"))
        leftovers = first.all_processes()
        first.supervisor.kill()
    diagnosis = wuphf("doctor", "--home", home.path)
    assert diagnosis.returncode == 1
    assert "supervisor was killed" in diagnosis.stdout
    # What OpenSearch leaves if it is stopped at the wrong moment of its first start.
    (home.servers / "opensearch" / "config" / "opensearch.keystore.tmp").touch()

    with started(home, port) as second, home.client() as client:
        assert [process for process in leftovers if process.is_alive()] == []
        second.wait_for(second.is_idle)
        assert "Said before the kill" in [message.content for message in client.messages("general")]


def test_server_that_the_environment_names_is_used_and_not_started(home: Home) -> None:
    outside = f"http://127.0.0.1:{free_port()}"

    with started(home, free_port(), WUPHF_OPENSEARCH_URL=outside) as office:
        assert set(home.processes()) == EVERY_PROCESS - {"opensearch"}
        assert home.setting_file("opensearch_url").read_text() == outside
        office.wait_for(lambda: "WRONG opensearch" in wuphf("doctor", "--home", home.path).stdout)


def test_taken_port_gets_one_sentence(home: Home) -> None:
    with socket.create_server(("127.0.0.1", 0)) as occupant:
        port = occupant.getsockname()[1]

        assert f"Port {port} is taken" in refusal(wuphf("up", "--home", home.path, "--web-port", port))


def test_failed_download_gets_one_sentence(home: Home, tmp_path: Path) -> None:
    result = wuphf(
        *("up", "--home", home.path, "--web-port", free_port()),
        WUPHF_CACHE_DIR=str(tmp_path / "cache"),
        WUPHF_CONDA_CHANNEL=(tmp_path / "no-channel").as_uri(),
    )

    assert "Could not download" in refusal(result)
    assert home.processes() == {}
