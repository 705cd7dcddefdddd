"""`wuphf up`"""

import os
import sys
import threading
import webbrowser
from typing import Annotated, Literal, get_args

import typer

from wuphf_cli.choices import Choices, Provider
from wuphf_cli.commands.original import run_slash_command
from wuphf_cli.home import Home, HomeOption
from wuphf_cli.options import WebPort
from wuphf_cli.workspaces.apart import check_shares_nothing
from wuphf_cli.workspaces.registry import web_port_of
from wuphf_config.pack_files import FROM_SCRATCH, chosen_pack
from wuphf_domain.errors import Invalid
from wuphf_domain.office.config import MemoryBackend


def up(
    home: HomeOption = None,
    web_port: WebPort = None,
    broker_port: Annotated[
        int | None,
        typer.Option(
            envvar="WUPHF_BROKER_PORT",
            min=1,
            max=65535,
            metavar="PORT",
            help="Also serve the routes here, with no /api before them.",
        ),
    ] = None,
    no_open: Annotated[bool, typer.Option("--no-open", help="Do not open a browser.")] = False,
    pack: Annotated[
        str | None,
        typer.Option(
            "--pack", "--blueprint", show_default="starter", help="A new office's team: a name or a file."
        ),
    ] = None,
    from_scratch: Annotated[
        bool, typer.Option("--from-scratch", help="Open a new office with a lead alone.")
    ] = False,
    provider: Annotated[
        Provider | None,
        typer.Option(
            envvar=["WUPHF_LLM_PROVIDER", "WUPHF_PROVIDER"],
            show_default="claude-code",
            help="What runs the agents.",
        ),
    ] = None,
    collab: Annotated[bool, typer.Option("--collab", help="Let agents wake each other directly.")] = False,
    one_on_one: Annotated[
        str | None,
        typer.Option("--1o1", metavar="[MEMBER]", help="Talk with one agent alone; else the lead."),
    ] = None,
    opus_ceo: Annotated[bool, typer.Option("--opus-ceo", help="Run the lead on Claude Opus.")] = False,
    memory_backend: Annotated[
        str | None,
        typer.Option(
            help="markdown, nex, gbrain or none. It is saved for later starts.",
            autocompletion=lambda: get_args(MemoryBackend),
        ),
    ] = None,
    no_nex: Annotated[bool, typer.Option("--no-nex", help="Send nothing to Nex.")] = False,
    api_key: Annotated[
        str | None, typer.Option(help="For Nex. Others can see a flag, so prefer `wuphf config set api_key`.")
    ] = None,
    unsafe: Annotated[
        bool,
        typer.Option(
            "--unsafe", help="Where there is no sandbox, run agents' commands with all your rights."
        ),
    ] = False,
    cmd: Annotated[
        str | None, typer.Option(help="Start nothing: give the running office this slash command.")
    ] = None,
    output: Annotated[Literal["text", "json"], typer.Option("--format", help="Of --cmd's answer.")] = "text",
    legacy_tui: Annotated[bool, typer.Option("--legacy-tui", hidden=True)] = False,
) -> None:
    """Run an office until Ctrl-C. Bare `wuphf` does the same."""
    from wuphf_cli.office import run_office, say

    if cmd is not None:
        run_slash_command(Home.at(home), cmd, as_json=output == "json")
        return
    if legacy_tui:
        raise Invalid("Start the office without --legacy-tui, and run `wuphf chat` in another terminal.")
    if from_scratch and pack:
        raise Invalid("Give either --from-scratch or --pack.")
    check_shares_nothing(office := Home.at(home))
    web_port = web_port or web_port_of(office.path)

    def announce() -> None:
        link = office.sign_in_link()
        say(f"The office is open: {link}\nIts logs are in {office.logs}. Ctrl-C stops it.")
        if not no_open:
            _open_browser(link)

    given = {
        "pack": FROM_SCRATCH if from_scratch else pack and chosen_pack(pack),
        "provider": provider,
        "collab": collab,
        "one_on_one": one_on_one and one_on_one.removeprefix("@").lower(),
        "opus_ceo": opus_ceo,
        "memory_backend": memory_backend and memory_backend.strip().lower(),
        "no_nex": no_nex,
        "api_key": api_key and api_key.strip(),
        "unsafe": unsafe,
    }
    flags = {name: str(value) for name, value in given.items() if value}
    run_office(office, Choices(web_port, flags, broker_port), announce)


def _open_browser(link: str) -> None:
    # Without a screen, webbrowser would start a text browser in this very terminal.
    if sys.platform == "darwin" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))):
        # With some browsers, the call lasts until they are closed.
        threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
