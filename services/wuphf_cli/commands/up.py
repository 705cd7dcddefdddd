"""`wuphf up`"""

import os
import sys
import threading
import webbrowser
from typing import Annotated

import typer

from wuphf_cli.choices import DEFAULT_WEB_PORT, Choices, Provider
from wuphf_cli.home import Home, HomeOption
from wuphf_domain.office.packs import DEFAULT_PACK


def up(
    home: HomeOption = None,
    web_port: Annotated[
        int,
        typer.Option(envvar="WUPHF_WEB_PORT", min=1, max=65535, metavar="PORT", help="The web page's port."),
    ] = DEFAULT_WEB_PORT,
    no_open: Annotated[bool, typer.Option("--no-open", help="Do not open a browser.")] = False,
    pack: Annotated[
        str, typer.Option(envvar="WUPHF_PACK", help="The team that a new office starts with.")
    ] = DEFAULT_PACK,
    provider: Annotated[
        Provider, typer.Option(envvar="WUPHF_PROVIDER", help="What runs the agents.")
    ] = Provider.CLAUDE_CODE,
    collab: Annotated[
        bool,
        typer.Option(
            "--collab", envvar="WUPHF_COLLAB", help="Wake the lead too when a message names others."
        ),
    ] = False,
) -> None:
    """Run an office until Ctrl-C. Bare `wuphf` does the same."""
    from wuphf_cli.office import run_office, say

    office = Home.at(home)

    def announce() -> None:
        link = office.sign_in_link()
        say(f"The office is open: {link}\nIts logs are in {office.logs}. Ctrl-C stops it.")
        if not no_open:
            _open_browser(link)

    run_office(office, Choices(web_port, pack, provider, collab), announce)


def _open_browser(link: str) -> None:
    # Without a screen, webbrowser would start a text browser in this very terminal.
    if sys.platform == "darwin" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))):
        # With some browsers, the call lasts until they are closed.
        threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
