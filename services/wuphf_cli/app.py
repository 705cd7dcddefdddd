"""The entry point: it names the commands, and turns a failure into one plain sentence."""

import os
import sys
from itertools import takewhile, zip_longest
from typing import Annotated

import typer

from wuphf_cli.commands.actions import action
from wuphf_cli.commands.asyncapi import asyncapi
from wuphf_cli.commands.backup import backup, restore
from wuphf_cli.commands.chat import chat
from wuphf_cli.commands.compose_setup import compose_setup
from wuphf_cli.commands.demo import demo
from wuphf_cli.commands.dlq import dlq
from wuphf_cli.commands.doctor import doctor
from wuphf_cli.commands.evaluate import evaluate
from wuphf_cli.commands.facts import facts
from wuphf_cli.commands.forget import forget
from wuphf_cli.commands.importing import import_folder
from wuphf_cli.commands.ingest import ingest
from wuphf_cli.commands.learnings import insights, learnings
from wuphf_cli.commands.link import link
from wuphf_cli.commands.listing import list_entities
from wuphf_cli.commands.mcp import mcp
from wuphf_cli.commands.memory import memory
from wuphf_cli.commands.mirror import mirror
from wuphf_cli.commands.original import in_our_spelling, mcp_team, upgrade
from wuphf_cli.commands.rebuild import rebuild
from wuphf_cli.commands.repos import repo
from wuphf_cli.commands.requests import request
from wuphf_cli.commands.search import context, lookup, search
from wuphf_cli.commands.service import service
from wuphf_cli.commands.setup import config, init, pack
from wuphf_cli.commands.share import share
from wuphf_cli.commands.skills import skills
from wuphf_cli.commands.status import status
from wuphf_cli.commands.tail import tail
from wuphf_cli.commands.tasks import task
from wuphf_cli.commands.trace import trace
from wuphf_cli.commands.turns import benchmark, log, usage
from wuphf_cli.commands.up import up
from wuphf_cli.commands.wiki import wiki
from wuphf_cli.commands.workspace import shred, workspace
from wuphf_cli.fetching import FetchFailed
from wuphf_cli.workspaces.registry import read_registry, workspace_names
from wuphf_domain.errors import Invalid, OfficeError
from wuphf_domain.office.config import THE_LEAD

app = typer.Typer(pretty_exceptions_enable=False)
app.command()(up)
app.command()(init)
app.command()(link)
app.command()(chat)
app.command()(status)
app.command()(doctor)
app.add_typer(config, name="config")
app.add_typer(pack, name="pack")
app.add_typer(task, name="task")
app.add_typer(repo, name="repo")
app.add_typer(request, name="request")
app.add_typer(action, name="action")
app.command()(log)
app.command()(usage)
app.command()(benchmark)
app.command("import")(import_folder)
app.command()(ingest)
app.add_typer(memory, name="memory")
app.add_typer(mcp, name="mcp")
app.command()(search)
app.command()(lookup)
app.command()(context)
app.command("list")(list_entities)
app.command("eval")(evaluate)
app.command()(facts)
app.add_typer(wiki, name="wiki")
app.add_typer(skills, name="skills")
app.add_typer(learnings, name="learnings")
app.command()(insights)
app.command()(demo)
app.command()(asyncapi)
app.command()(tail)
app.command()(trace)
app.add_typer(dlq, name="dlq")
app.command()(rebuild)
app.command()(backup)
app.command()(restore)
app.add_typer(mirror, name="mirror")
app.add_typer(service, name="service")
app.command()(forget)
app.add_typer(workspace, name="workspace")
app.command()(shred)
app.add_typer(share, name="share")
app.command(hidden=True)(compose_setup)
# The original's names.
app.command(hidden=True)(upgrade)
app.command(hidden=True)(mcp_team)
workspace.command(hidden=True)(doctor)

_OWN_FLAGS = ("--help", "--version", "--install-completion", "--show-completion")


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"wuphf {version('wuphf')}")
        raise typer.Exit


@app.callback()
def wuphf(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
    in_workspace: Annotated[
        str | None,
        typer.Option(
            "--workspace",
            metavar="NAME",
            autocompletion=workspace_names,
            help="Run the command in this workspace.",
        ),
    ] = None,
) -> None:
    """An open office for AI agents, with a shared brain in git."""
    if in_workspace is not None:
        # Where each command's --home takes its default from.
        os.environ["WUPHF_HOME"] = str(read_registry().named(in_workspace).home)


def split_workspace(arguments: list[str]) -> tuple[list[str], list[str]]:
    """`--workspace` may stand anywhere, and typer wants it before the command."""
    flags = [word.partition("=")[0] for word in takewhile(lambda word: word != "--", arguments)]
    if "--workspace" not in flags:
        return [], arguments
    if "--home" in flags:
        raise Invalid("Give either --workspace or --home.")
    start = flags.index("--workspace")
    if (end := start + (1 if "=" in arguments[start] else 2)) > len(arguments):
        raise Invalid("--workspace takes a name from `wuphf workspace list`.")
    if (rest := arguments[:start] + arguments[end:])[:1] == ["workspace"]:
        raise Invalid("Name the workspace after the command, as in `wuphf workspace pause NAME`.")
    return arguments[start:end], rest


def with_command(arguments: list[str]) -> list[str]:
    """Bare `wuphf`, with or without flags, means `wuphf up`."""
    if arguments[:1] == ["--legacy-tui"]:
        return ["chat", *arguments[1:]]
    if arguments and (arguments[0] in _OWN_FLAGS or not arguments[0].startswith("-")):
        return arguments
    return ["up", *arguments]


def with_values(arguments: list[str]) -> list[str]:
    """`--1o1` may stand alone, which typer does not allow an option with a value."""
    pairs = zip_longest(arguments, arguments[1:], fillvalue="-")
    return [
        f"--1o1={THE_LEAD}" if word == "--1o1" and after.startswith("-") else word for word, after in pairs
    ]


def main() -> None:
    try:
        selection, arguments = split_workspace(in_our_spelling(sys.argv[1:]))
        app([*selection, *with_values(with_command(arguments))], prog_name="wuphf")
    except (OfficeError, FetchFailed) as error:
        sys.exit(str(error))
    except OSError as error:
        # A folder that is read-only, full or not a folder is the user's to mend, and no bug.
        if error.filename is None:
            raise
        sys.exit(f"Cannot use {error.filename}: {error.strerror}.")
