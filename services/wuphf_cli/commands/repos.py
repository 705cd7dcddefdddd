"""`wuphf repo`"""

import re
from pathlib import Path
from typing import Annotated

import typer

from wuphf_cli.home import Home, HomeOption
from wuphf_cli.options import checked
from wuphf_domain.work.coding import Repo

repo = typer.Typer(help="The repositories that agents may work in.", no_args_is_help=True)


@repo.command()
def add(
    path: Path,
    name: Annotated[str | None, typer.Option(show_default="the folder's", help="What tasks call it.")] = None,
    base: Annotated[
        str, typer.Option(show_default="the one checked out", help="Where tasks branch off.")
    ] = "",
    setup: Annotated[str, typer.Option(help="Run once in each worktree, with the network.")] = "",
    test: Annotated[str, typer.Option(help="Run on each commit that is handed in.")] = "",
    network: Annotated[
        bool, typer.Option("--network", help="For agents' commands and the tests too.")
    ] = False,
    read: Annotated[list[Path] | None, typer.Option(help="A folder that commands may also read.")] = None,
    home: HomeOption = None,
) -> None:
    """Record a repository. Adding it again replaces its settings."""
    folder = path.expanduser().resolve()
    asked = checked(
        Repo,
        name=name or "-".join(re.findall("[a-z0-9]+", folder.name.lower())) or "repo",
        path=str(folder),
        base_branch=base,
        setup=setup,
        test=test,
        network=network,
        readable=[str(each.expanduser().resolve()) for each in read or ()],
    )
    with Home.at(home).client() as client:
        found, is_unsafe = client.add_repo(asked), client.config()["unsafe"]
    print(_line(found.repo))
    if Path(found.repo.path, ".gitmodules").exists():
        print("Its submodules will be empty in the worktrees. Have --setup fetch what the tests need.")
    if found.sandbox_problem:
        outcome = (
            "They run with all your rights." if is_unsafe else "None runs unless you agree with `--unsafe`."
        )
        print(f"Agents' commands cannot be confined: {found.sandbox_problem} {outcome}")
    elif network:
        print(
            "With the network, commands also reach this machine's own servers, the search index among them."
        )


@repo.command("list")
def list_repos(home: HomeOption = None) -> None:
    """List them."""
    with Home.at(home).client() as client:
        print("\n".join(map(_line, client.repos())) or "No repositories.")


@repo.command()
def remove(name: str, home: HomeOption = None) -> None:
    """Forget one. No file is touched."""
    with Home.at(home).client() as client:
        print(f"Forgot {client.remove_repo(name).path}.")


@repo.command()
def prune(home: HomeOption = None) -> None:
    """Remove the worktrees of tasks that are over. Branches stay, and so does uncommitted work."""
    with Home.at(home).client() as client:
        pruned = client.prune()
    for task, reason in pruned.kept.items():
        print(f"Kept {task}: {reason}")
    print(f"Worktrees removed: {len(pruned.removed):,}.")


def _line(found: Repo) -> str:
    tests = f"tests with `{found.test}`" if found.test else "has no test command (--test)"
    return f"{found.name}: {found.path}, from {found.base_branch}; {tests}"
