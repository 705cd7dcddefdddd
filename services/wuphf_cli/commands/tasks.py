"""`wuphf task`"""

import json
from typing import Annotated

import typer

from wuphf_cli.home import Home, HomeOption
from wuphf_cli.options import AsJson, checked
from wuphf_domain.text import printable
from wuphf_domain.work.plans import Draft
from wuphf_domain.work.tasks import Move
from wuphf_domain.work.telling import task_in_full, task_line

task = typer.Typer(help="Open, follow and review tasks.", no_args_is_help=True)

Id = Annotated[str, typer.Argument(metavar="ID", help="As in task-12, or 12.")]
Words = Annotated[list[str] | None, typer.Argument(metavar="[NOTE]")]

_MOVES: dict[Move, str] = {
    "review": "Ask for a review of it.",
    "approve": "Accept what was handed in.",
    "request_changes": "Send it back, and say what is to be changed.",
    "block": "Stop work on it, and say why.",
    "resume": "Go on with a blocked one, with a fresh budget.",
    "complete": "Mark it done yourself.",
    "release": "Take it from its owner.",
    "cancel": "Give it up.",
}


@task.command()
def start(
    title: list[str],
    owner: Annotated[str | None, typer.Option(help="A member; else the lead hands it out.")] = None,
    details: str = "",
    repo: Annotated[str | None, typer.Option(help="Makes it a coding task.")] = None,
    after: Annotated[list[str] | None, typer.Option(metavar="ID", help="A task that it waits for.")] = None,
    review: Annotated[bool, typer.Option("--review", help="Have it reviewed, as code always is.")] = False,
    channel: str = "general",
    home: HomeOption = None,
) -> None:
    """Open a task."""
    earlier = [f"task-{each}" if each.isdigit() else each for each in after or ()]
    draft = checked(
        Draft, title=" ".join(title), details=details, assignee=owner, repo=repo, depends_on=earlier
    )
    with Home.at(home).client() as client:
        [opened] = client.open_tasks([draft], channel=channel, needs_review=review)
    print(task_line(opened))


@task.command("list")
def list_tasks(
    every: Annotated[bool, typer.Option("--all", help="Also those that are over.")] = False,
    as_json: AsJson = False,
    home: HomeOption = None,
) -> None:
    """List the tasks."""
    with Home.at(home).client() as client:
        tasks = client.tasks(include_done=every)
    if as_json:
        print(json.dumps({"tasks": [each.model_dump(mode="json") for each in tasks]}))
    else:
        print("\n".join(map(task_line, tasks)) or "No tasks.")


@task.command()
def show(task_id: Id, home: HomeOption = None) -> None:
    """Show one, with its result, its tests and its diff."""
    with Home.at(home).client() as client:
        print(printable(task_in_full(found := client.task(task_id))))
        if found.evidence:
            changes = client.diff(found.id)
            print(f"\n{printable(changes.diff)}")
            if changes.is_cut_short:
                print(
                    f"Cut short. All of it: git diff {found.evidence.base[:12]} {found.evidence.commit[:12]}"
                )


@task.command()
def assign(task_id: Id, owner: str, home: HomeOption = None) -> None:
    """Give it to a member."""
    with Home.at(home).client() as client:
        print(task_line(client.move_task(task_id, "assign", owner=owner)))


def _add_move(move: Move, summary: str) -> None:
    @task.command(move.replace("_", "-"), help=summary)
    def command(task_id: Id, words: Words = None, home: HomeOption = None) -> None:
        with Home.at(home).client() as client:
            print(task_line(client.move_task(task_id, move, note=" ".join(words or ()))))


for _move in _MOVES.items():
    _add_move(*_move)


@task.command()
def merge(task_id: Id, home: HomeOption = None) -> None:
    """Merge its tested commit into the base branch."""
    with Home.at(home).client() as client:
        print(f"Merged: {client.merge(task_id).delivered}.")


@task.command()
def pr(task_id: Id, home: HomeOption = None) -> None:
    """Push its branch to origin, and open a pull request with gh."""
    with Home.at(home).client() as client:
        print(client.pull_request(task_id).delivered)
