"""`wuphf mcp`"""

import asyncio
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

import typer

from wuphf_cli.choices import Provider
from wuphf_cli.home import Home, HomeOption
from wuphf_cli.mcp.descriptions import start_describing
from wuphf_cli.shared.settings import SharedSettings
from wuphf_config.pack_files import built_in_names
from wuphf_domain.errors import Invalid
from wuphf_domain.office.clients import check_name

mcp = typer.Typer()

NameOption = Annotated[
    str | None, typer.Option(show_default="the client's own", help="The author of what the client writes.")
]
ProviderOption = Annotated[
    Provider | None,
    typer.Option(
        envvar="WUPHF_PROVIDER",
        show_default="the home's last, or claude-code",
        help="The model of a shared office, which finds the facts in sources.",
    ),
]


@mcp.callback(invoke_without_command=True)
def serve(
    context: typer.Context, home: HomeOption = None, name: NameOption = None, provider: ProviderOption = None
) -> None:
    """Give an MCP client the memory, over stdio. If no office runs, a shared one is started."""
    if context.invoked_subcommand:
        if any(getattr(context.get_parameter_source(p), "name", "") == "COMMANDLINE" for p in context.params):
            raise Invalid(f"Put the options after `{context.invoked_subcommand}`.")
        return
    office, name = Home.at(home), name and check_name(name, built_in_names())
    settings = SharedSettings.load(office.path)
    # Before the slow imports, so that both take their time at once.
    described = start_describing()

    from wuphf_cli.mcp import server
    from wuphf_cli.shared.starter import Starter

    with suppress(KeyboardInterrupt):
        asyncio.run(
            server.serve(office, Starter(office, provider), name, settings.start_wait_seconds, described)
        )


@mcp.command()
def install(
    client: Annotated[Literal["claude", "codex"], typer.Argument(help="Claude Code or Codex.")],
    home: HomeOption = None,
    name: NameOption = None,
    provider: ProviderOption = None,
) -> None:
    """Set a client up to use the memory in all its projects. It is safe to repeat."""
    from wuphf_cli.mcp.install import HOSTS, install

    # In full: a client has another PATH and another folder, and Codex passes on no WUPHF_ variable.
    command = [str(Path(sys.argv[0]).absolute()), "mcp", "--home", str(Home.at(home).path)]
    if name:
        command += ["--name", check_name(name, built_in_names())]
    if provider:
        command += ["--provider", provider.value]
    print(install(HOSTS[client], command))
    # So that the first session finds the list ready.
    start_describing()()


@mcp.command()
def stop(home: HomeOption = None) -> None:
    """Stop the shared office now. A client's next call starts it again."""
    office = Home.at(home)
    print(
        "Stopped the shared office." if office.stop_shared() else f"No shared office runs in {office.path}."
    )
