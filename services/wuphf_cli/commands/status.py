"""`wuphf status`"""

import json
import re
import shlex
from contextlib import suppress
from typing import Annotated

import typer

from wuphf_cli.home import Address, Home, HomeOption
from wuphf_cli.listening import bus_settings
from wuphf_cli.options import AsJson
from wuphf_domain.errors import OfficeError, Unavailable
from wuphf_domain.office.controls import Controls
from wuphf_domain.wiki.mirrors import MirrorState


def status(
    home: HomeOption = None,
    as_json: AsJson = False,
    for_nats: Annotated[
        bool, typer.Option("--nats", help="Print shell lines that connect the `nats` CLI, with the password.")
    ] = False,
) -> None:
    """Show the office's processes, who is paused, and what work is still owed."""
    office = Home.at(home)
    if for_nats:
        print(f"export NATS_URL={shlex.quote(_bus_url(office))}")
        if ca_file := bus_settings(office).ca_file:
            print(f"export NATS_CA={shlex.quote(str(ca_file))}")
        return
    processes, controls, mirror = office.processes(), Controls(), MirrorState()
    try:
        with office.client() as client:
            health, problem = client.status(), None
            if "nats" not in health.down:
                controls = client.controls()
            if not health.down:
                with suppress(Unavailable):
                    mirror = client.mirror()
    except OfficeError as error:
        health, problem = None, error.message
    if as_json:
        reported = health.model_dump(mode="json") if health else {"idle": False, "down": {"broker": problem}}
        print(
            json.dumps(
                {
                    "processes": processes,
                    "bus": _bus_address(office),
                    "paused": list(controls.paused),
                    "mirror_problem": mirror.problem,
                    **reported,
                }
            )
        )
        return
    for name, pid in processes.items():
        print(f"{name:<14}pid {pid}")
    if health is None:
        raise OfficeError(str(problem))
    if bus := _bus_address(office):
        elsewhere = f" --home {shlex.quote(str(office.path))}" if home else ""
        print(f'Bus: {bus}. To connect the `nats` CLI: eval "$(wuphf status --nats{elsewhere})"')
    for part, reason in health.down.items():
        print(f"Down: {part}. {reason}")
    for part, owed in health.lag.items():
        if owed:
            print(f"Behind: {part}, by {owed:,}")
    for part, backlog in health.waiting.items():
        print(f"Waiting for a model: {part}, with {backlog.owed:,}. {backlog.waiting_for}")
    for connection in health.connections:
        print(f"Outside: {connection.describe()}")
    if mirror.problem:
        print(mirror.describe())
    if health.dead_letters:
        print(f"Dead letters: {health.dead_letters:,}. `wuphf dlq list` shows why.")
    if controls.paused:
        print(controls.pause_notice)
    elif health.idle:
        print("The office is up and idle.")


def _bus_url(office: Home) -> str:
    """As seen from the host: under Compose, the services know the server by another name."""
    url, published = bus_settings(office).nats_url, Address.load(office.path).published_nats
    return f"{url.rpartition('@')[0]}@{published}" if published else url


def _bus_address(office: Home) -> str | None:
    """Without the password, since a status gets pasted into chats and bug reports."""
    try:
        servers = _bus_url(office).split(",")
    except OfficeError:
        return None
    return ",".join(re.sub(r"^(\w+://)?.*@", r"\1", url.strip()) for url in servers)
