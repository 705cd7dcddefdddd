"""Starting an office in the background, and stopping it."""

import os
import subprocess
import sys
import time
from contextlib import suppress

from wuphf_bus.flags import flags_of
from wuphf_cli.home import Home
from wuphf_cli.service_managers import manager_of
from wuphf_cli.supervision.logs import Log
from wuphf_cli.supervision.supervisor import end_leftovers
from wuphf_domain.errors import Conflict, OfficeError, Unavailable
from wuphf_domain.office.config import checked
from wuphf_domain.text import decode, one_line

_PORTS = ("WUPHF_WEB_PORT", "WUPHF_BROKER_PORT")
_LOOK_SECONDS = 0.2


def kept_flags(home: Home) -> list[str]:
    """Those of the last start without which the office's text would go somewhere else."""
    last = flags_of(home.path)
    provider = [f"--provider={last['llm_provider']}"] if "llm_provider" in last else []
    return [*provider, *(["--no-nex"] if checked(last).no_nex else [])]


def start_in_background(home: Home) -> None:
    """Returns once it takes requests."""
    check_ours_to_run(home)
    flags = ["--no-open", f"--home={home.path}", *kept_flags(home)]
    (log := Log(home.logs / "background.log")).trim()
    with log.open() as output:
        supervisor = subprocess.Popen(
            [sys.executable, "-P", "-u", "-m", "wuphf_cli", "up", *flags],
            # One that is set for the main office would have two contend for a port.
            env={name: value for name, value in os.environ.items() if name not in _PORTS},
            cwd="/",
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    while not _answers(home):
        with suppress(subprocess.TimeoutExpired):
            supervisor.wait(_LOOK_SECONDS)
            last_words = decode(log.path.read_bytes()).rstrip().rpartition("\n")[2]
            raise OfficeError(f"The office could not start. {one_line(last_words, 400)}")


def wait_until_open(home: Home) -> None:
    """For one that something else has started, maybe a moment ago."""
    while not _has_started(home):
        if not home.has_supervisor():
            raise OfficeError(f"The office has stopped. Its logs are in {home.logs}.")
        time.sleep(_LOOK_SECONDS)


def stop(home: Home) -> bool:
    """With whether anything of it ran."""
    check_ours_to_run(home)
    return home.stop() | bool(end_leftovers(home.ledger))


def _has_started(home: Home) -> bool:
    """Until its workers have been started, the address may be the last office's."""
    return not home.shared_supervisor() and "wiki-writer" in home.processes()


def _answers(home: Home) -> bool:
    if not _has_started(home):
        return False
    with suppress(Unavailable), home.client() as client:
        return "nats" not in client.status().down
    return False


def check_ours_to_run(home: Home) -> None:
    if home.is_run_elsewhere():
        raise Conflict(f"The office in {home.path} is run by Compose, so use `docker compose`.")
    with suppress(Unavailable):
        if manager_of(home).file.exists():
            raise Conflict(f"A service runs the office in {home.path}. See `wuphf service uninstall`.")
