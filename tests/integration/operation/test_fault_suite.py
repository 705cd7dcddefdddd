"""Faults in a seeded order, under load. WUPHF_FAULT_SEED and WUPHF_FAULT_ROUNDS make a longer run."""

import os
import random
import signal
import subprocess
import sys
from contextlib import ExitStack, contextmanager, suppress

import pytest

from tests.support import servers
from tests.support.load import under_load
from tests.support.office import SERVICES, OutsideServers, running_office, unique
from tests.support.relay import relay_to
from tests.support.waiting import wait_for

SEED, ROUNDS = int(os.environ.get("WUPHF_FAULT_SEED", 1)), int(os.environ.get("WUPHF_FAULT_ROUNDS", 1))
PROCESSES = [*sorted(SERVICES), "nats"]
IMPATIENT = {"WUPHF_FROZEN_SECONDS": "10", "WUPHF_EMBEDDING_MODEL": "none"}


@pytest.fixture(scope="module")
def relays(outside_servers):
    with relay_to(outside_servers.postgres_url) as rows, relay_to(outside_servers.opensearch_url) as index:
        yield {"postgres": rows, "opensearch": index}


@pytest.fixture(scope="module")
def office(relays, tmp_path_factory):
    outside = OutsideServers(relays["postgres"].url, relays["opensearch"].url)
    home = tmp_path_factory.mktemp("suite") / "home"
    with running_office(home, outside, environment=IMPATIENT, private_nats=True) as running:
        yield running


@pytest.fixture(params=range(SEED, SEED + ROUNDS), ids="seed {}".format)
def chance(request):
    return random.Random(request.param)


def shuffled(chance, things):
    return chance.sample(sorted(things), len(things))


def test_each_process_is_killed(office, chance):
    with under_load(office) as load:
        for victim in shuffled(chance, PROCESSES):
            office.kill(victim)
            load.wait_for_progress()
    load.check_repository()


def test_each_process_freezes_for_good_and_is_replaced(office, chance):
    # NATS alone, or it would stop the others from showing whether they recover.
    services = shuffled(chance, SERVICES)
    with under_load(office) as load:
        for victims in shuffled(chance, [services[:4], services[4:], ["nats"]]):
            frozen = {name: office.pid(name) for name in victims}
            for pid in frozen.values():
                os.kill(pid, signal.SIGSTOP)
            for name, pid in frozen.items():
                wait_for(lambda name=name, pid=pid: office.pid(name) != pid, f"new {name}")
            load.wait_for_progress()
    load.check_repository()


def test_writes_and_messages_go_on_while_either_store_is_cut_off(office, relays, chance):
    with under_load(office) as load:
        for store in shuffled(chance, sorted(relays)):
            with relays[store].cut():
                wait_for(lambda store=store: store in office.get("/status")["down"], f"word of {store}")
                load.wait_for_progress()


@pytest.fixture
def relayed(outside_servers, tmp_path):
    """An office, and its way to the bus."""
    with servers.nats() as url, relay_to(url) as bus:
        settings = IMPATIENT | {"WUPHF_NATS_URL": bus.url}
        with running_office(tmp_path / "home", outside_servers, environment=settings) as office:
            yield office, bus


def test_nothing_is_acknowledged_while_the_bus_is_cut_off(relayed):
    office, bus = relayed
    with under_load(office) as load, bus.cut():
        wait_for(lambda: office.api.get("/ready").status_code == 503, "word of it")
        lost = office.api.post("/messages", json={"channel": "general", "content": "Anyone?"})
        assert lost.status_code == 503
    load.check_repository()


def test_tail_tells_an_outage_from_a_quiet_office(relayed):
    office, bus = relayed
    command = office.command("tail", "--all")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, env=office.environment, **pipes) as tail:
        try:
            office.say("general", marker := unique("quiet"))
            assert any(marker in line for line in tail.stdout)
            with bus.cut():
                assert any("out of reach" in line for line in tail.stdout)
            assert any("is back" in line for line in tail.stdout)
        finally:
            tail.terminate()


def test_the_offices_own_stores_are_killed(tmp_path, chance):
    with running_office(tmp_path / "home", None, environment=IMPATIENT, private_nats=True) as office:
        with under_load(office) as load:
            for victim in shuffled(chance, ["opensearch", "postgres"]):
                office.kill(victim)
                load.wait_for_progress()
        load.check_repository()


@pytest.mark.parametrize("lock", ["index.lock", "HEAD.lock", "refs/heads/main.lock"])
def test_a_git_lock_that_nobody_holds_is_removed(office, lock):
    file = office.wiki / ".git" / lock

    def is_left():
        with suppress(FileExistsError), file.open("x"):
            os.utime(file, (0, 0))
            return True

    with under_load(office) as load:
        wait_for(is_left, "a moment with no lock")
    load.check_repository()


@contextmanager
def another(office, service):
    command = [sys.executable, "-m", f"wuphf_{service.replace('-', '_')}"]
    with subprocess.Popen(command, env=office.environment | {"WUPHF_HOME": str(office.home)}) as process:
        try:
            yield process
        finally:
            process.terminate()


def test_a_second_writer_and_projector_stand_by_and_take_over(office):
    def is_standing_by(service):
        lines = office.api.get("/metrics").text.splitlines()
        return sum(line.startswith("python_info") and f'"{service}"' in line for line in lines) == 2

    with under_load(office) as load, ExitStack() as copies:
        for service in ("wiki-writer", "projector"):
            copies.enter_context(another(office, service))
            wait_for(lambda service=service: is_standing_by(service), f"second {service}")
            load.wait_for_progress()
            office.kill(service)
            # So that the one which the supervisor has started cannot be what carries on.
            with office.paused(service):
                load.wait_for_progress()
    load.check_repository()


@pytest.fixture
def small_disk(tmp_path):
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=96m", "tmpfs", tmp_path]).returncode:
        pytest.skip("Mounting a small disk needs root.")
    yield tmp_path
    subprocess.run(["umount", "--lazy", tmp_path], check=True)


def test_a_full_disk_refuses_writes_and_the_office_recovers_once_there_is_room(outside_servers, small_disk):
    filler = small_disk / "filler"
    with running_office(
        small_disk / "home", outside_servers, environment=IMPATIENT, private_nats=True
    ) as office:
        with under_load(office) as load:

            def is_refused():
                with suppress(OSError), filler.open("ab", buffering=0) as file:
                    while file.write(bytes(2**20)):
                        pass
                return load.refusals

            wait_for(is_refused, "a refusal")
            filler.unlink()
        load.check_repository()
        assert office.git("fsck", "--no-dangling") == ""
