"""A real office, started as a user starts one, on servers that the tests share."""

import json
import os
import signal
import socket
import subprocess
import sys
import uuid
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

import httpx2
import psycopg

from tests.support import servers
from tests.support.repositories import git
from tests.support.waiting import wait_for
from wuphf_bus.settings import ProjectionSettings
from wuphf_cli.fetching.cache import cache_folder
from wuphf_cli.home import Home
from wuphf_cli.servers.nats import NATS
from wuphf_retrieval.encoder import find_file

WUPHF = Path(sys.executable).with_name("wuphf")
OPEN_ROUTES = ("/api/health", "/api/ready", "/api/join/{token}")
SERVICES = {
    "broker",
    "wiki-writer",
    "projector",
    "agent-runner",
    "extractor",
    "synthesizer",
    "linter",
    "skill-scanner",
    "bridge",
}


@dataclass(frozen=True)
class OutsideServers:
    postgres_url: str
    opensearch_url: str

    @contextmanager
    def for_one_office(self):
        """The environment that gives an office a database and an index of its own."""
        name = f"office_{uuid.uuid4().hex[:12]}"
        with psycopg.connect(self.postgres_url, autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        try:
            yield {
                "WUPHF_POSTGRES_URL": urlsplit(self.postgres_url)._replace(path=f"/{name}").geturl(),
                "WUPHF_OPENSEARCH_URL": self.opensearch_url,
                "WUPHF_SEARCH_INDEX": name,
            }
        finally:
            httpx2.delete(f"{self.opensearch_url}/{name}.*", trust_env=False, timeout=60)


class Api:
    """An office, wherever it runs, as its owner calls it."""

    def __init__(self, port, token):
        self.url, self.token = f"http://localhost:{port}", token
        self.link = f"{self.url}/#token={token}"
        self.api = httpx2.Client(
            base_url=f"http://127.0.0.1:{port}/api",
            headers={"Authorization": f"Bearer {token}"},
            timeout=60,
            trust_env=False,
        )

    def settle(self):
        try:
            wait_for(
                lambda: self._running() and self.api.get("/status").json().get("idle"),
                "idle office",
                is_costly=True,
            )
        except AssertionError as error:
            with suppress(httpx2.TransportError):
                error.add_note(self.api.get("/status").text)
            raise

    def get(self, route, **query):
        return _json(self.api.get(route, params=query))

    def post(self, route, key=None, **body):
        return _json(self.api.post(route, json=body, headers={"Idempotency-Key": key} if key else {}))

    def write(self, path, content, mode="create", **more):
        return self.post("/wiki/write", path=path, content=content, mode=mode, **more)

    def say(self, channel, content):
        return self.post("/messages", channel=channel, content=content)["id"]

    def said(self, channel, since_id=0):
        found = self.get("/messages", channel=channel, since_id=since_id, limit=500)["messages"]
        return [(message["from"], message["content"]) for message in found]

    def ask(self, channel, content):
        """All that is said in answer, once the office is at rest again."""
        asked = self.say(channel, content)
        self.settle()
        return self.said(channel, asked)

    def search(self, words, **narrowing):
        return self.get("/search", q=words, **narrowing)["hits"]

    def skill(self, name):
        return self.get(f"/skills/{name}")["skill"]

    def served(self, name):
        return self.post(f"/skills/{name}/invoke")["instructions"]

    def new_channel(self):
        return self.post("/channels", slug=unique("room"))["slug"]

    def _running(self):
        return True


class Office(Api):
    def __init__(self, home, port, process, environment):
        self.home, self.process, self.environment = home, process, environment
        self.wiki = home / "wiki"
        super().__init__(
            port, wait_for(lambda: self._running() and (home / "token").read_text().strip(), "token")
        )

    @property
    def output(self):
        return output_file(self.home).read_text()

    def git(self, *arguments):
        return git(self.wiki, *arguments)

    def command(self, *arguments):
        return [WUPHF, *map(str, arguments), "--home", self.home]

    def cli(self, *arguments, check=True):
        done = subprocess.run(self.command(*arguments), env=self.environment, capture_output=True, text=True)
        assert "Traceback" not in done.stderr
        assert done.returncode == 0 or not check, done.stderr
        return done

    def events(self):
        return [json.loads(line) for line in self.cli("tail", "--no-follow", "--json").stdout.splitlines()]

    def pid(self, name):
        return wait_for(lambda: Home.at(self.home).processes().get(name), f"running {name}")

    def kill(self, name):
        """Returns once the supervisor has started another."""
        os.kill(killed := self.pid(name), signal.SIGKILL)
        wait_for(lambda: self.pid(name) != killed, f"new {name}")

    @contextmanager
    def paused(self, name):
        os.kill(pid := self.pid(name), signal.SIGSTOP)
        try:
            yield
        finally:
            os.kill(pid, signal.SIGCONT)

    def _running(self):
        assert self.process.poll() is None, self.output
        return True


@contextmanager
def running_office(home, outside, *flags, environment=None, private_nats=False):
    """The supervisor runs NATS with `private_nats`, and the other two servers with no `outside`."""
    fetch_embedding_model()
    user_folder = home.with_name(f"{home.name}-user")
    user_folder.mkdir(parents=True, exist_ok=True)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with ExitStack() as stack:
        # Nothing of the person who runs the tests: no login, no key, no git identity.
        variables = {
            "PATH": os.environ["PATH"],
            "HOME": str(user_folder),
            "WUPHF_CACHE_DIR": str(cache_folder()),
        }
        variables |= (stack.enter_context(outside.for_one_office()) if outside else {}) | (environment or {})
        if private_nats:
            NATS.fetch()
        elif "WUPHF_NATS_URL" not in variables:
            variables["WUPHF_NATS_URL"] = stack.enter_context(servers.nats())
        output = stack.enter_context(output_file(home).open("w"))
        command = [WUPHF, "up", "--home", home, "--web-port", str(port), "--no-open"]
        process = subprocess.Popen(
            [*command, *(flags or ("--provider", "none"))], env=variables, stdout=output, stderr=output
        )
        stack.callback(process.wait)
        stack.callback(process.terminate)
        office = Office(home, port, process, variables)
        stack.callback(office.api.close)
        office.settle()
        yield office


@cache
def fetch_embedding_model():
    """Its files. An office under test has none of the variables that the way to the Hub may need."""
    defaults = {name: field.default for name, field in ProjectionSettings.model_fields.items()}
    names = (defaults["embedding_file"], "tokenizer.json")
    return {name: find_file(defaults["embedding_model"], name, cache_folder() / "models") for name in names}


def output_file(home):
    return home.with_name(f"{home.name}.out")


def unique(stem):
    return f"{stem}{uuid.uuid4().hex[:10]}"


def _json(response):
    assert response.is_success, f"{response.status_code}: {response.text}"
    return response.json()
