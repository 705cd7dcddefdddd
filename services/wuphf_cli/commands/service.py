"""`wuphf service`"""

import os
import sys
from typing import Annotated

import typer

from wuphf_bus.flags import flags_of
from wuphf_cli.choices import Choices, Provider
from wuphf_cli.home import Address, Home, HomeOption
from wuphf_cli.options import WebPort
from wuphf_cli.ports import claim_web_port
from wuphf_cli.service_managers import RUNNING, manager_of
from wuphf_cli.units import Launch
from wuphf_cli.workspaces.apart import check_shares_nothing
from wuphf_cli.workspaces.registry import web_port_of
from wuphf_config.document import ConfigFile
from wuphf_config.files import make_private_folder
from wuphf_domain.errors import Conflict, Invalid, NotFound, Unavailable

service = typer.Typer(help="Keep the office running, with systemd or launchd.", no_args_is_help=True)

_CARRIED = ("PATH", "XDG_CACHE_HOME")
_KEYS = ("ANTHROPIC_API_KEY", "CLAUDE_CODE_OAUTH_TOKEN", "OPENAI_API_KEY", "OPENCLAW_GATEWAY_TOKEN")


@service.command()
def install(
    home: HomeOption = None,
    web_port: WebPort = None,
    provider: Annotated[
        Provider | None, typer.Option(show_default="that of the last start", help="What runs the agents.")
    ] = None,
    env: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A variable to copy from this shell, besides PATH and WUPHF_*."),
    ] = None,
) -> None:
    """Start the office now, at each login, and whenever it stops. Installing again replaces the service."""
    check_shares_nothing(office := Home.at(home))
    web_port = web_port or web_port_of(office.path)
    manager, environment = manager_of(office), _environment(env or [])
    chosen = provider or flags_of(office.path).get("llm_provider")
    Choices(web_port).check(office.path)
    options = ("--no-open", f"--home={office.path}", f"--web-port={web_port}")
    launch = Launch(
        [sys.executable, "-P", "-m", "wuphf_cli", "up", *options], environment, office.logs / "service.log"
    )
    is_running = office.has_supervisor()
    if (
        is_running
        and not office.shared_supervisor()
        and not (manager.file.exists() and manager.state() == RUNNING)
    ):
        raise Conflict(f"An office is running in {office.path}. Stop it, and install again.")
    if not is_running or Address.load(office.path).web_port != web_port:
        claim_web_port(web_port)
    make_private_folder(office.logs)
    launch.log.touch(0o600)
    if chosen:
        # As a flag of the service, it would undo a later `/provider` at each start.
        ConfigFile(office.path).change({"llm_provider": str(chosen)})
    manager.install(launch)
    print(f"Installed {manager.file}, with the variables {', '.join(environment)}.")
    for name in _KEYS:
        if os.environ.get(name) and name not in environment:
            print(f"{name} was left out. If the agents need it, install again with `--env {name}`.")
    print(f"The office is starting, and `wuphf link` then prints its link. {manager.lifetime()}")


@service.command()
def uninstall(home: HomeOption = None) -> None:
    """Stop the office, and remove its service. The home stays."""
    manager = manager_of(office := Home.at(home))
    if not manager.file.exists():
        print(f"No service is installed for {office.path}.")
        return
    manager.uninstall()
    print(f"Stopped and removed {manager.name}.")


@service.command()
def status(home: HomeOption = None) -> None:
    """Say whether the service runs. If not, exit with 1."""
    manager = manager_of(office := Home.at(home))
    if not manager.file.exists():
        raise NotFound(f"No service is installed for {office.path}. `wuphf service install` adds one.")
    if (state := manager.state()) != RUNNING:
        raise Unavailable(f"{manager.name} is not running ({state}). See {office.logs / 'service.log'}.")
    print(f"{manager.name} is running. `wuphf status` shows the office's parts.")


def _environment(asked_for: list[str]) -> dict[str, str]:
    for name in asked_for:
        if name not in os.environ:
            raise Invalid(
                f"--env takes the name of a variable that is set: {name.partition('=')[0]!r} is not one."
            )
    return {
        name: value
        for name, value in sorted(os.environ.items())
        if name in (*_CARRIED, *asked_for) or (name.startswith("WUPHF_") and name != "WUPHF_HOME")
    }
