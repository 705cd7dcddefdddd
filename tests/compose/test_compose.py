"""The office in containers, scaled out. It needs Docker, and the images that `docker compose build` makes."""

import json
import os
import shlex
import subprocess

import httpx2
import nats
import pytest

from deploy.node import ROOT
from tests.support.load import under_load
from tests.support.office import Api, unique
from tests.support.waiting import wait_for
from wuphf_cli.ports import free_port

SCALED = ("broker", "agent-runner", "extractor", "synthesizer", "linter", "skill-scanner", "bridge")


class Containers(Api):
    def __init__(self):
        self.ports = {"WUPHF_WEB_PORT": str(free_port()), "WUPHF_NATS_PORT": str(free_port())}
        chosen = {
            "COMPOSE_PROJECT_NAME": unique("test"),
            "WUPHF_PROVIDER": "none",
            "WUPHF_EMBEDDING_MODEL": "none",
        }
        self._environment = os.environ | self.ports | chosen

    def docker(self, *arguments):
        done = subprocess.run(
            ["docker", *arguments], cwd=ROOT, env=self._environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    def sign_in(self):
        link = self.docker("compose", "run", "--rm", "cli", "link")
        super().__init__(self.ports["WUPHF_WEB_PORT"], link.strip().partition("#token=")[2])

    def copies(self, service):
        return self.docker("compose", "ps", "--quiet", service).split()


@pytest.fixture(scope="module")
def office():
    containers = Containers()
    try:
        containers.docker(
            "compose", "up", "--detach", "--no-build", *(f"--scale={name}=2" for name in SCALED)
        )
        containers.sign_in()
        containers.settle()
        yield containers
    finally:
        print(containers.docker("compose", "logs", "--tail", "20"))
        containers.docker("compose", "down", "--volumes")


def test_only_the_page_and_nats_are_published_and_on_loopback(office):
    listed = [json.loads(line) for line in office.docker("compose", "ps", "--format", "json").splitlines()]
    ports = [port for container in listed for port in container["Publishers"] or ()]

    assert {(port["URL"], str(port["PublishedPort"])) for port in ports if port["PublishedPort"]} == {
        ("127.0.0.1", port) for port in office.ports.values()
    }


async def test_the_host_reaches_the_bus_with_what_status_prints(office):
    [_, line] = shlex.split(office.docker("compose", "run", "--rm", "cli", "status", "--nats"))
    async with await nats.connect(line.removeprefix("NATS_URL="), allow_reconnect=False) as client:
        assert (await client.jetstream().stream_info("OFFICE")).state.messages


def test_no_process_runs_as_root(office):
    for container in office.docker("compose", "ps", "--quiet").split():
        users = [
            line.split()[0] for line in office.docker("top", container, "-o", "uid,pid").splitlines()[1:]
        ]
        assert users
        assert "0" not in users


def test_every_copy_is_on_the_bus(office):
    def counts():
        lines = [
            line for line in office.api.get("/metrics").text.splitlines() if line.startswith("python_info")
        ]
        return {sum(f'"{name}"' in line for line in lines) for name in (*SCALED, "wiki-writer")}

    wait_for(lambda: counts() == {2}, "two of each")


def test_brokers_restart_in_turn_and_no_request_is_refused(office):
    with under_load(office) as load:
        for broker in office.copies("broker"):
            office.docker("restart", broker)
            wait_for(
                lambda broker=broker: "(healthy)" in office.docker("ps", "--filter", f"id={broker}"), "health"
            )

    assert load.refusals == set()


def test_either_writer_carries_on_when_the_other_is_killed(office):
    with under_load(office) as load:
        for writer in office.copies("wiki-writer"):
            office.docker("kill", writer)
            load.wait_for_progress()
            office.docker("start", writer)


def test_with_no_broker_the_proxy_answers_as_the_api_would(office):
    office.docker("compose", "stop", "broker")
    answer = httpx2.get(f"{office.api.base_url}health", trust_env=False, timeout=60)
    office.docker("compose", "start", "broker")

    assert (answer.status_code, answer.json()["code"]) == (503, "unavailable")
    office.settle()
