"""`wuphf workspace` and `wuphf shred`"""

import json
import os
import shlex
import sys
from typing import Annotated

import typer

from wuphf_cli.choices import Provider
from wuphf_cli.commands.doctor import doctor
from wuphf_cli.home import Address, Home, HomeOption
from wuphf_cli.options import AsJson
from wuphf_cli.workspaces import shredding
from wuphf_cli.workspaces.apart import CONFIG_PATH, check_shares_nothing, check_unset
from wuphf_cli.workspaces.registry import MAIN, changing_registry, read_registry, workspace_names
from wuphf_cli.workspaces.running import start_in_background, stop, wait_until_open
from wuphf_config.document import ConfigFile
from wuphf_config.files import make_private_folder
from wuphf_config.original_home import is_left_by_original
from wuphf_config.pack_files import chosen_pack, find_pack, load_pack
from wuphf_domain.errors import Conflict, Invalid, NotFound
from wuphf_domain.office.packs import NO_PACK

workspace = typer.Typer(help="Offices side by side, which share nothing.", no_args_is_help=True)
# The original has it here.
workspace.command(hidden=True)(doctor)

NewName = Annotated[str, typer.Argument(help="Letters, digits and hyphens.")]
Name = Annotated[str, typer.Argument(autocompletion=workspace_names)]
NameOrCurrent = Annotated[
    str | None, typer.Argument(show_default="the current one", autocompletion=workspace_names)
]
Yes = Annotated[bool, typer.Option("--yes", help="Do not ask.")]


@workspace.command("list")
def list_workspaces(as_json: AsJson = False) -> None:
    """Show each workspace. Commands mean the one with a star."""
    registry, rows = read_registry(), []
    for each in registry.all():
        is_running = Home(each.home).has_supervisor()
        port = (is_running and Address.load(each.home).web_port) or each.web_port
        row = {"name": each.name, "current": each.name == registry.current, "running": is_running}
        rows.append(row | {"url": f"http://localhost:{port}", "home": str(each.home)})
    if as_json:
        print(json.dumps(rows))
        return
    width = max(len(each.name) for each in registry.all())
    for row in rows:
        star, state = "*" if row["current"] else " ", "running" if row["running"] else "stopped"
        print(f"{star} {row['name']:<{width}}  {state}  {row['url']}  {row['home']}")


@workspace.command()
def create(
    name: NewName,
    pack: Annotated[
        str | None, typer.Option("--pack", "--blueprint", help="Its team: a name or a file.")
    ] = None,
    provider: Annotated[Provider | None, typer.Option(help="What runs its agents.")] = None,
) -> None:
    """Add a workspace, with a home and a port of its own. It takes no setting or key from the others."""
    with changing_registry() as registry:
        new = registry.add(name)
        check_unset(new.name, [CONFIG_PATH])
        if pack and (pack := chosen_pack(pack)) != NO_PACK:
            load_pack(find_pack(pack, new.home))
        make_private_folder(new.home)
        if settings := {
            key: str(value) for key, value in (("pack", pack), ("llm_provider", provider)) if value
        }:
            ConfigFile(new.home).change(settings)
    print(f"Created {new.name} in {new.home}. Start it with `wuphf workspace resume {new.name}`.")


@workspace.command()
def switch(name: Name) -> None:
    """Make commands mean this workspace. The others go on running."""
    with changing_registry() as registry:
        registry.current = registry.named(name).name
    print(f"The current workspace is {registry.current}.")
    if variable := next(filter(os.environ.get, ("WUPHF_HOME", "WUPHF_RUNTIME_HOME")), None):
        print(f"{variable} is set in this shell, and outranks it.")


@workspace.command()
def pause(name: NameOrCurrent = None) -> None:
    """Stop its office. Work that is owed waits."""
    found = read_registry().named(name)
    print(f"Stopped {found.name}." if stop(Home(found.home)) else f"{found.name} is not running.")


@workspace.command()
def resume(name: NameOrCurrent = None) -> None:
    """Start its office in the background, and print its link."""
    home = Home((found := read_registry().named(name)).home)
    if not home.has_supervisor() or home.shared_supervisor():
        check_shares_nothing(home)
        print(f"Starting {found.name}. Its logs are in {home.logs}.", flush=True)
        start_in_background(home)
    else:
        wait_until_open(home)
    print(f"The office is open: {home.sign_in_link()}")


@workspace.command("shred")
def shred_workspace(name: Name, yes: Yes = False) -> None:
    """Stop a workspace, set all of it aside, and take it off the list."""
    home = Home((found := read_registry().named(name)).home)
    if has_office := found.name == MAIN or home.path.exists():
        _shred(home, is_confirmed=yes)
    else:
        _confirm(f"{found.name} has no office. Take it off the list?", is_confirmed=yes)
    with changing_registry() as registry:
        registry.remove(found.name)
    print(f"To undo it: wuphf workspace restore {found.name}" if has_office else f"Removed {found.name}.")


@workspace.command()
def restore(name: NewName) -> None:
    """Bring back a workspace as it was when it was last shredded."""
    with changing_registry() as registry:
        try:
            found = registry.named(name)
        except NotFound:
            found = registry.add(name)
        _unshred(Home(found.home))
    print(f"Start it with `wuphf workspace resume {found.name}`.")


def shred(
    undo: Annotated[
        bool, typer.Option("--undo", help="Bring back the office that was shredded last.")
    ] = False,
    yes: Yes = False,
    home: HomeOption = None,
) -> None:
    """Start over: stop the office and set all of it aside. The next one opens with onboarding."""
    office = Home.at(home)
    was_a_home = undo and shredding.shredded_beside(office)
    if office.path.exists() and not (was_a_home or _is_a_home(office)):
        raise Conflict(f"{office.path} is not the home of an office.")
    if undo:
        _unshred(office)
    else:
        _shred(office, is_confirmed=yes)
        which = _naming(office)
        print(f"`wuphf up{which}` opens a new office, and `wuphf shred --undo{which}` brings this one back.")


def _naming(home: Home) -> str:
    """What another command needs to mean this home."""
    # --workspace sets that variable, for this command alone.
    if "WUPHF_HOME" not in os.environ and home == Home.at(None):
        return ""
    found = read_registry().at(home.path)
    return f" --workspace {found.name}" if found else f" --home {shlex.quote(str(home.path))}"


def _is_a_home(home: Home) -> bool:
    """A mistyped --home must not move a folder of the user's."""
    has_run = home.has_been_supervised() or home.is_run_elsewhere() or is_left_by_original(home.path)
    return has_run or read_registry().at(home.path) is not None


def _shred(home: Home, *, is_confirmed: bool) -> None:
    if not home.path.exists():
        raise NotFound(f"There is no office in {home.path}.")
    shredding.check_shreddable(home)
    _confirm(f"Set aside the team, chat, tasks, wiki and settings in {home.path}?", is_confirmed=is_confirmed)
    print(f"The office now lies in {shredding.shred(home)}, secrets included, until you delete that.")


def _confirm(question: str, *, is_confirmed: bool) -> None:
    if not is_confirmed:
        if not sys.stdin.isatty():
            raise Invalid("Nothing was shredded. There is no terminal to ask in, so add --yes.")
        typer.confirm(question, abort=True)


def _unshred(home: Home) -> None:
    if newer := shredding.unshred(home):
        print(f"The office that was begun since now lies in {newer}.")
    print(f"The shredded office is back in {home.path}.")
