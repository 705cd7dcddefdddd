"""Real servers for tests: containers where Docker answers, else the supervisor's private copies.

Each context manager yields a URL that is ready for use. A server that cannot be had fails the run.
"""

import os
import secrets
import socket
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

import docker
import psycopg
from testcontainers.core.container import DockerContainer

from wuphf_cli.home import Home
from wuphf_cli.servers.nats import NATS
from wuphf_cli.servers.opensearch import OPENSEARCH
from wuphf_cli.servers.postgres import POSTGRES
from wuphf_cli.servers.server import ServerKind
from wuphf_cli.supervision.supervisor import Supervisor
from wuphf_domain.errors import Unavailable

# The same variables and defaults as in docker-compose.yml.
IMAGES = {
    "WUPHF_NATS_IMAGE": "nats:2.10.29-alpine",
    "WUPHF_POSTGRES_IMAGE": "pgvector/pgvector:0.8.2-pg18-trixie",
    "WUPHF_OPENSEARCH_IMAGE": "opensearchproject/opensearch:3.5.0",
}
PATIENCE = 300

Probe = Callable[[str], object]


def nats() -> AbstractContextManager[str]:
    if not docker_answers():
        return private(NATS, greet_nats)
    container = _container("WUPHF_NATS_IMAGE").with_command("--jetstream")
    return _contained(container, "nats://{address}", 4222, greet_nats)


def postgres() -> AbstractContextManager[str]:
    if not docker_answers():
        return private(POSTGRES, greet_postgres)
    password = secrets.token_hex()
    container = _container("WUPHF_POSTGRES_IMAGE").with_envs(
        POSTGRES_USER="wuphf", POSTGRES_PASSWORD=password
    )
    return _contained(container, f"postgresql://wuphf:{password}@{{address}}/wuphf", 5432, greet_postgres)


def opensearch() -> AbstractContextManager[str]:
    if not docker_answers():
        return private(OPENSEARCH, greet_opensearch)
    settings = {
        "discovery.type": "single-node",
        "cluster.routing.allocation.disk.threshold_enabled": "false",
        "DISABLE_SECURITY_PLUGIN": "true",
        "DISABLE_INSTALL_DEMO_CONFIG": "true",
        "OPENSEARCH_JAVA_OPTS": "-Xms512m -Xmx512m",
    }
    container = _container("WUPHF_OPENSEARCH_IMAGE").with_envs(**settings)
    return _contained(container, "http://{address}", 9200, greet_opensearch)


def greet_nats(url: str) -> None:
    address = urlsplit(url)
    with socket.create_connection((address.hostname, address.port), timeout=5) as connection:
        # Docker's proxy accepts connections before the server behind it does.
        if not connection.recv(4):
            raise ConnectionResetError


def greet_postgres(url: str) -> None:
    psycopg.connect(url, connect_timeout=5).close()


def greet_opensearch(url: str) -> None:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    direct.open(f"{url}/_cluster/health?wait_for_status=yellow&timeout=1s", timeout=5).close()


def answers(probe: Probe, url: str) -> bool:
    try:
        probe(url)
    except (OSError, psycopg.OperationalError):
        return False
    return True


@cache
def docker_answers() -> bool:
    try:
        return docker.from_env(timeout=5).ping()
    except (docker.errors.DockerException, OSError):
        return False


@contextmanager
def private(kind: ServerKind, probe: Probe) -> Iterator[str]:
    with tempfile.TemporaryDirectory(prefix=f"wuphf-test-{kind.name}-") as folder:
        home = Home.at(Path(folder))
        server = kind.configure(kind.fetch(), home.servers / kind.name)
        with Supervisor(home.ledger, home.logs, print) as supervisor:
            supervisor.start(server.program)
            deadline = time.monotonic() + PATIENCE
            try:
                supervisor.wait_until_ready(kind.name, lambda: _ready_in_time(probe, server.url, deadline))
            except (Unavailable, TimeoutError) as error:
                error.add_note((home.logs / f"{kind.name}.log").read_text(errors="replace")[-4000:])
                raise
            yield server.url


def _container(variable: str) -> DockerContainer:
    return DockerContainer(os.environ.get(variable) or IMAGES[variable])


@contextmanager
def _contained(container: DockerContainer, template: str, port: int, probe: Probe) -> Iterator[str]:
    with container.with_exposed_ports(port):
        url = template.format(
            address=f"{container.get_container_host_ip()}:{container.get_exposed_port(port)}"
        )
        deadline = time.monotonic() + PATIENCE
        while not _ready_in_time(probe, url, deadline):
            time.sleep(0.1)
        yield url


def _ready_in_time(probe: Probe, url: str, deadline: float) -> bool:
    if time.monotonic() > deadline:
        raise TimeoutError(f"The server at port {urlsplit(url).port} did not answer within {PATIENCE} s.")
    return answers(probe, url)
