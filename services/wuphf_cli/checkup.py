"""The checks behind `wuphf doctor`. They mend nothing, and work whether or not the office runs."""

import asyncio
import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from wuphf_cli.choices import last_config
from wuphf_cli.home import Address, Home
from wuphf_cli.office import BROKER, SERVERS
from wuphf_cli.ports import claim_web_port
from wuphf_cli.servers.unprivileged import server_account
from wuphf_cli.workspaces.registry import web_port_of
from wuphf_domain.errors import OfficeError, Unavailable
from wuphf_domain.operations import VECTORS, Health, ModelState
from wuphf_providers import choose

LEAST_FREE_BYTES = 1_000_000_000


@dataclass(frozen=True)
class Finding:
    subject: str
    text: str
    wrong: bool = False


def examine(home: Home) -> Iterator[Finding]:
    checks = {"git": _git, "home": _home, "office": _office, "mirror": _mirror, "model": _model}
    for subject, check in checks.items():
        try:
            yield from check(home)
        except OfficeError as error:
            yield Finding(subject, error.message, wrong=True)


def _git(_: Home) -> Iterator[Finding]:
    if path := shutil.which("git"):
        yield Finding("git", path)
    else:
        yield Finding("git", "The wiki needs git, which is not on PATH: install it.", wrong=True)


def _home(home: Home) -> Iterator[Finding]:
    nearest = next(path for path in (home.path, *home.path.parents) if os.path.lexists(path))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)):
        yield Finding(
            "home", f"{nearest} is not a folder you can write to: choose another --home.", wrong=True
        )
        return
    free = shutil.disk_usage(nearest).free
    if free < LEAST_FREE_BYTES:
        yield Finding("home", f"Only {free / 1e6:.0f} MB are free at {nearest}: make room.", wrong=True)
    else:
        yield Finding("home", f"{home.path}, with {free / 1e9:.0f} GB free")
    if home.token_file.exists() and home.token_file.stat().st_mode & 0o077:
        yield Finding("token", f"Other users can read it: run `chmod 600 {home.token_file}`.", wrong=True)


def _office(home: Home) -> Iterator[Finding]:
    supervised = home.has_supervisor()
    if not supervised and (left := home.processes()):
        raise Unavailable(
            f"Its supervisor was killed and left {', '.join(left)} running: run `wuphf up` again."
        )
    try:
        with home.client() as client:
            health = client.status()
    except Unavailable:
        if supervised:
            raise Unavailable(
                f"Its broker does not answer. Unless it is just starting, see {home.logs / BROKER}.log."
            ) from None
        yield from _stopped_office(home)
    else:
        yield from health_findings(home, health)


def _stopped_office(home: Home) -> Iterator[Finding]:
    claim_web_port(Address.load(home.path).web_port or web_port_of(home.path))
    if not all(kind.outside_url for kind in SERVERS):
        server_account()
    yield Finding("office", "Not running: `wuphf up` starts it.")


def health_findings(home: Home, health: Health) -> Iterator[Finding]:
    yield Finding("office", "Running, and idle." if health.idle else "Running.")
    for part, reason in health.down.items():
        log = home.logs / f"{part}.log"
        advice = f"If that lasts, see {log}." if log.exists() else "Check that it runs and can be reached."
        yield Finding(part, f"{reason.rstrip('.')}. {advice}", wrong=True)
    if unembedded := health.waiting.get(VECTORS):
        yield Finding("vectors", f"Search is by keyword only. {unembedded.waiting_for}", wrong=True)
    for each in health.connections:
        yield Finding(each.name, f"{each.state.capitalize()}. {each.detail}", wrong=each.state == "refused")
    if health.dead_letters:
        yield Finding(
            "dead letters",
            f"The services gave up on {health.dead_letters} job(s): `wuphf dlq list` shows why, "
            "and `wuphf dlq retry` or `drop` settles them.",
            wrong=True,
        )


def _mirror(home: Home) -> Iterator[Finding]:
    with suppress(Unavailable), home.client() as client:
        if (state := client.mirror()).url or state.problem:
            yield Finding("mirror", state.describe(), wrong=state.problem is not None)


def _model(home: Home) -> Iterator[Finding]:
    state = _model_state(home)
    if state.problem:
        yield Finding("model", state.problem, wrong=True)
    elif state.provider == "none":
        yield Finding("model", "None was chosen: the wiki and search work, but agents cannot answer.")
    else:
        yield Finding("model", f"{state.provider} is ready.")


def _model_state(home: Home) -> ModelState:
    """As the running office finds it, or else as an office started from this terminal would."""
    try:
        with home.client() as client:
            return client.model()
    except Unavailable:
        config = last_config(home.path)
        problem = asyncio.run(choose(config.runtime(config.llm_provider)).diagnose())
        return ModelState(provider=config.llm_provider, problem=problem)
