"""The entry point: it finds the command, and turns a failure into one plain sentence."""

import gc
import os
import sys
from itertools import takewhile, zip_longest
from typing import Annotated

import typer

from wuphf_cli.commands.catalog import add_commands
from wuphf_cli.commands.original import in_our_spelling
from wuphf_cli.fetching import FetchFailed
from wuphf_cli.workspaces.registry import read_registry, workspace_names
from wuphf_domain.errors import Invalid, OfficeError
from wuphf_domain.office.config import THE_LEAD

_HELP_FLAGS = ("--help", "-h")
_OWN_FLAGS = (*_HELP_FLAGS, "--version", "--install-completion", "--show-completion")


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"wuphf {version('wuphf')}")
        raise typer.Exit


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
        arguments = with_values(with_command(arguments))
        app = typer.Typer(
            callback=wuphf,
            pretty_exceptions_enable=False,
            context_settings={"help_option_names": _HELP_FLAGS},
        )
        # With no arguments, a shell may be asking for completions.
        add_commands(app, arguments[0] if sys.argv[1:] else None)
        # Or Python spends a third of a short command's time looking for garbage among the imports, at exit.
        gc.freeze()
        app([*selection, *arguments], prog_name="wuphf")
    except (OfficeError, FetchFailed) as error:
        sys.exit(str(error))
    except OSError as error:
        # A folder that is read-only, full or not a folder is the user's to mend, and no bug.
        if error.filename is None:
            raise
        sys.exit(f"Cannot use {error.filename}: {error.strerror}.")
