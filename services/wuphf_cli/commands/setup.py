"""`wuphf init`, `wuphf config` and `wuphf pack`"""

import json
import shutil
import sys
from typing import Annotated, Any

import typer

from wuphf_bus.flags import variables
from wuphf_cli.choices import Provider
from wuphf_cli.home import Home, HomeOption
from wuphf_cli.options import AsJson, read_secret
from wuphf_cli.workspaces.apart import own_config
from wuphf_config.files import write_private
from wuphf_config.original_home import is_left_by_original
from wuphf_config.pack_files import chosen_pack, find_pack, load_pack, pack_files, pack_lines
from wuphf_domain.errors import Conflict, Invalid, Unavailable
from wuphf_domain.office.config import SECRET_KEYS, checked, key_named
from wuphf_domain.text import decode

config = typer.Typer(help="Show and change the settings.", invoke_without_command=True)
pack = typer.Typer(help="The teams that an office can start with.", no_args_is_help=True)

_CLIS = {
    "claude": Provider.CLAUDE_CODE,
    "codex": Provider.CODEX,
    "opencode": Provider.OPENCODE,
    "ollama": Provider.OLLAMA,
}


def init(
    company: Annotated[str | None, typer.Option(help="Its name.")] = None,
    description: Annotated[str | None, typer.Option(help="What it does.")] = None,
    owner: Annotated[str | None, typer.Option(help="Your name.")] = None,
    team: Annotated[
        str | None, typer.Option("--pack", help="A name from `wuphf pack list`, or a file.")
    ] = None,
    provider: Annotated[Provider | None, typer.Option(help="What runs the agents.")] = None,
    home: HomeOption = None,
) -> None:
    """Write config.json. In a terminal, it asks for what no flag gives."""
    from tzlocal import get_localzone_name

    office = Home.at(home)
    file = own_config(office)
    known = file.values()
    installed = next((kind for program, kind in _CLIS.items() if shutil.which(program)), Provider.CLAUDE_CODE)

    def settled(key: str, given: str | None, question: str, default: str = "") -> str:
        usual = str(known.get(key, default))
        if given is None and sys.stdin.isatty():
            return str(typer.prompt(question, default=usual, show_default=bool(usual)))
        return usual if given is None else given

    packs, providers = ", ".join(pack_files(office.path)), ", ".join(Provider)
    answers = {
        "company_name": settled("company_name", company, "Your company's name"),
        "company_description": settled("company_description", description, "What it does, in a sentence"),
        "owner_name": settled("owner_name", owner, "Your name"),
        "pack": chosen_pack(settled("pack", team, f"The team ({packs})", "starter")),
        "llm_provider": settled("llm_provider", provider, f"What runs the agents ({providers})", installed),
    }
    # What is kept is not written back: it may only stand in for the original's value.
    changes = {key: answer for key, answer in answers.items() if answer != known.get(key)}
    if "pack" in changes or not is_left_by_original(office.path):
        load_pack(find_pack(answers["pack"], office.path))
    file.change(changes | {"time_zone": known.get("time_zone") or get_localzone_name()})
    print(f"Wrote {file.path}. `wuphf doctor` checks the model, and `wuphf up` opens the office.")


@config.callback()
def show(context: typer.Context, as_json: AsJson = False, home: HomeOption = None) -> None:
    """With no command, show them all."""
    if context.invoked_subcommand:
        return
    shown = _current(Home.at(home))
    lines = (f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in shown.items())
    print(json.dumps(shown) if as_json else "\n".join(lines))


@config.command("get")
def get_key(key: str, home: HomeOption = None) -> None:
    """Show one."""
    print(json.dumps(_current(Home.at(home))[key_named(key)], ensure_ascii=False))


@config.command("set")
def set_key(
    key: str,
    value: Annotated[str | None, typer.Argument(help="Leave out a secret, to be asked for it.")] = None,
    home: HomeOption = None,
) -> None:
    """Change one, also while the office runs."""
    key = key_named(key)
    given: object = read_secret(key) if value is None and key in SECRET_KEYS else value
    if given is None:
        raise Invalid(f"Give a value for {key}.")
    if key == "mcp_servers":
        try:
            given = json.loads(str(given))
        except ValueError as error:
            raise Invalid(f"mcp_servers is not valid JSON: {error}.") from None
    _change(Home.at(home), key, given)


@config.command("unset")
def unset_key(key: str, home: HomeOption = None) -> None:
    """Give one its default again."""
    _change(Home.at(home), key_named(key), None)


@pack.command("list")
def list_packs(home: HomeOption = None) -> None:
    """Those that come with the office, and your own in the home's packs/."""
    print("\n".join(pack_lines(Home.at(home).path)))


@pack.command()
def copy(
    source: str, name: Annotated[str, typer.Argument(help="The copy's name.")], home: HomeOption = None
) -> None:
    """Make a pack of your own to edit."""
    office = Home.at(home)
    if not name.replace("-", "").isalnum():
        raise Invalid("A pack's name has only letters, digits and hyphens.")
    if (target := office.path / "packs" / f"{name.lower()}.toml").exists():
        raise Conflict(f"{target} already exists.")
    load_pack(file := find_pack(chosen_pack(source), office.path))
    write_private(target, decode(file.read_bytes()))
    print(f"Edit {target}. A new office takes it with `--pack {name}`; a running one with `/init {name}`.")


def _current(office: Home) -> dict[str, Any]:
    try:
        with office.client() as client:
            return client.config()
    except Unavailable:
        return checked(own_config(office).values() | variables()).shown()


def _change(office: Home, key: str, value: object) -> None:
    try:
        with office.client() as client:
            shown = client.configure({key: value})
    except Unavailable:
        (file := own_config(office)).change({key: value})
        shown = checked(file.values()).shown()
    print(f"{key} = {json.dumps(shown[key], ensure_ascii=False)}")
