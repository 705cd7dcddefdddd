"""Running a whole office on this machine: which processes it has, and in what order they start."""

import os
import signal
import sys
import uuid
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from pydantic import Field

from wuphf_bus.settings import Settings
from wuphf_cli import original
from wuphf_cli.choices import Choices
from wuphf_cli.credentials import provide_office_secrets
from wuphf_cli.fetching.cache import cache_folder
from wuphf_cli.home import Home
from wuphf_cli.ports import LOOPBACK, claim_web_port, is_listening
from wuphf_cli.servers.nats import NATS
from wuphf_cli.servers.opensearch import OPENSEARCH
from wuphf_cli.servers.postgres import POSTGRES
from wuphf_cli.supervision.child import Program
from wuphf_cli.supervision.supervisor import FROZEN_AFTER, Supervisor, end_leftovers
from wuphf_domain.errors import Invalid

SERVERS = (NATS, POSTGRES, OPENSEARCH)
BROKER = "broker"
WORKERS = (
    "wiki-writer",
    "projector",
    "agent-runner",
    "extractor",
    "synthesizer",
    "linter",
    "skill-scanner",
    "bridge",
)

# A turn needs the broker to the end, and a request needs the others.
_STOPPED_FIRST = {"agent-runner": -2, BROKER: -1}
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class _Supervising(Settings):
    frozen_seconds: Annotated[float, Field(ge=10)] = FROZEN_AFTER


def run_office(home: Home, choices: Choices, on_open: Callable[[], None], *, shared: bool = False) -> None:
    """Run until a signal asks to stop. `on_open` is called once the web page answers."""
    if (os.environ.get("WUPHF_WEB_HOST") or LOOPBACK) not in (LOOPBACK, "0.0.0.0"):
        raise Invalid(
            f"WUPHF_WEB_HOST must be {LOOPBACK} or 0.0.0.0: the agents reach the broker on loopback."
        )
    choices.check(home.path)
    original.check_original_is_stopped(home, choices.broker_port)
    frozen_after = _Supervising.load(home.path).frozen_seconds
    # Until there are children to stop, each of these signals unwinds as Ctrl-C does.
    _on_stop_signal(_interrupt)
    if not shared and home.shared_supervisor():
        say("Taking over from the shared office. Its clients carry on with this one.")
    with home.supervised(shared=shared):
        if end_leftovers(home.ledger):
            say("Stopped the processes that the last run left behind.")
        claim_web_port(choices.web_port)
        if choices.broker_port:
            claim_web_port(choices.broker_port, "--broker-port")
        for notice in original.notices(home, choices.broker_port):
            say(notice)
        servers = {
            kind.name: kind.configure(kind.fetch(), home.servers / kind.name)
            for kind in SERVERS
            if not kind.outside_url
        }
        settings = {
            **choices.as_settings(),
            **{kind.setting: kind.outside_url or servers[kind.name].url for kind in SERVERS},
            "web_url": f"http://{LOOPBACK}:{choices.web_port}",
            "model_cache": str(cache_folder() / "models"),
            "use_file": str(home.use_file),
            # For commands that are given in another shell.
            "ca_file": (ca_file := os.environ.get("WUPHF_CA_FILE", "")) and str(Path(ca_file).absolute()),
            "run": uuid.uuid4().hex,
        }
        provide_office_secrets(home)
        if choices.broker_port:
            original.share_token_with_scripts(home)
        choices.save(home.path)
        home.write_settings(settings)

        with Supervisor(home.ledger, home.logs, say, frozen_after) as supervisor:
            _on_stop_signal(supervisor.ask_to_stop)
            # A first message needs only the broker, so the workers do not compete with it for the processor.
            supervisor.start(
                _service(BROKER, home, settings), *(server.program for server in servers.values())
            )
            if supervisor.wait_until_ready(BROKER, lambda: is_listening(choices.web_port)):
                supervisor.start(*(_service(name, home, settings) for name in WORKERS))
                on_open()
                supervisor.run()


def say(notice: str) -> None:
    # The terminal may be gone, and the office must still stop in order.
    with suppress(OSError):
        print(notice, flush=True)


def _service(name: str, home: Home, settings: Mapping[str, str]) -> Program:
    # The environment outranks the settings files, but must not outrank a flag.
    settled = {f"WUPHF_{setting.upper()}" for setting, value in settings.items() if value}
    if settings["provider"]:
        settled.add("WUPHF_LLM_PROVIDER")
    inherited = {variable: value for variable, value in os.environ.items() if variable not in settled}
    heartbeat = home.path / "run" / f"{name}.heartbeat"
    return Program(
        name,
        # -P: a module in the user's current folder must not stand in for one of ours.
        [sys.executable, "-P", "-u", "-m", f"wuphf_{name.replace('-', '_')}"],
        {**inherited, "WUPHF_HOME": str(home.path), "WUPHF_HEARTBEAT_FILE": str(heartbeat)},
        is_service=True,
        stop_order=_STOPPED_FIRST.get(name, 0),
        heartbeat=heartbeat,
        gives_way=name == "projector",
    )


def _on_stop_signal(action: Callable[[], None]) -> None:
    for signum in _STOP_SIGNALS:
        # Under nohup, a hang-up is to be ignored.
        if signum != signal.SIGHUP or signal.getsignal(signum) != signal.SIG_IGN:
            signal.signal(signum, lambda *_: action())


def _interrupt() -> None:
    raise KeyboardInterrupt
