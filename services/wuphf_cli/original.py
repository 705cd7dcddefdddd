"""What is checked and said at a start, for someone who comes from the original WUPHF."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from wuphf_cli.home import Home
from wuphf_cli.ports import LOOPBACK, is_listening
from wuphf_config.document import ConfigFile
from wuphf_config.files import write_private
from wuphf_config.original_home import is_left_by_original
from wuphf_domain.errors import Conflict, Invalid
from wuphf_domain.moving.settings import UNUSED_VARIABLES

USUAL_PORT = 7890
# Its commands that only call an office, and may outlive it.
_CLIENTS = frozenset(("mcp-team", "log", "task"))
_TOKEN, _TOKEN_FILE = "WUPHF_BROKER_TOKEN", "WUPHF_BROKER_TOKEN_FILE"
_NEEDS_PORT = "it goes with --broker-port"


class _Running(NamedTuple):
    pid: int
    home: Path
    has_workspace: bool


def check_original_is_stopped(home: Home, broker_port: int | None) -> None:
    """It would go on writing the state that is being taken in, and the wiki beside our writer."""
    is_left, is_first_start = is_left_by_original(home.path), not home.has_been_supervised()
    if not (is_left or is_first_start):
        return
    running = list(_originals())
    if here := [each.pid for each in running if each.home == home.path]:
        raise Conflict(f"The original WUPHF (process {here[0]}) is running on {home.path}. Stop it first.")
    # It does not show where a workspace lies, so that counts only against the start that takes the state in.
    if is_left and is_first_start and (unsure := [each.pid for each in running if each.has_workspace]):
        raise Conflict(
            f"The original WUPHF (process {unsure[0]}) is running in a workspace, which may be {home.path}. "
            "Stop it first."
        )
    # Its answer does not name its home, so it counts only where no process has told more.
    if is_left and not running and _answers_as_the_original(port := broker_port or USUAL_PORT):
        raise Conflict(
            f"The original WUPHF answers on port {port}, and may be running on {home.path}. Stop it first. "
            "If it runs on another home, give this office another --broker-port."
        )


def notices(home: Home, broker_port: int | None) -> Iterator[str]:
    unused = UNUSED_VARIABLES | ({} if broker_port else dict.fromkeys((_TOKEN, _TOKEN_FILE), _NEEDS_PORT))
    yield from (f"{name} is not used: {why}." for name, why in unused.items() if os.environ.get(name))
    yield from ConfigFile(home.path).notices()


def share_token_with_scripts(home: Home) -> None:
    """There is one owner's token, so the one that the scripts know becomes it."""
    if token := os.environ.get(_TOKEN, "").strip():
        if not re.fullmatch(r"[A-Za-z0-9._~-]{16,}", token):
            raise Invalid(f"{_TOKEN} needs at least 16 characters: letters, digits, and any of . _ ~ -")
        write_private(home.token_file, token, durable=True)
    if file := os.environ.get(_TOKEN_FILE):
        write_private(Path(file).expanduser(), home.owner_token())


def _originals() -> Iterator[_Running]:
    """It is a program of that name, where ours is a script that Python runs."""
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if Path(process.exe()).name.startswith("wuphf") and _CLIENTS.isdisjoint(process.cmdline()[1:2]):
                variables = process.environ()
                if base := variables.get("WUPHF_RUNTIME_HOME") or variables.get("HOME"):
                    flags = {word.partition("=")[0] for word in process.cmdline()}
                    home = Path(process.cwd(), base, ".wuphf").resolve()
                    yield _Running(process.pid, home, not flags.isdisjoint(("--workspace", "-workspace")))


def _answers_as_the_original(port: int) -> bool:
    if not is_listening(port):
        return False
    import httpx2

    with suppress(httpx2.HTTPError, ValueError):
        health = httpx2.get(f"http://{LOOPBACK}:{port}/health", timeout=2, trust_env=False).json()
        return isinstance(health, dict) and not health.keys().isdisjoint(("session_mode", "focus_mode"))
    return False
