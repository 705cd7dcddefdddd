"""`wuphf log`, `wuphf usage` and `wuphf benchmark`"""

from typing import Annotated

import typer

from wuphf_cli.choices import Provider
from wuphf_cli.home import Home, HomeOption
from wuphf_cli.options import AsJson


def log(
    agent: Annotated[str | None, typer.Option(help="Only this member's.")] = None,
    task: Annotated[str | None, typer.Option(metavar="ID", help="Only those on this task.")] = None,
    limit: Annotated[int, typer.Option(min=1, max=500)] = 20,
    as_json: AsJson = False,
    home: HomeOption = None,
) -> None:
    """Show the latest turns: why each woke, what it did, and what it cost."""
    with Home.at(home).client() as client:
        turns = client.turns(agent=agent, task=task, limit=limit)
    for turn in turns:
        print(turn.model_dump_json() if as_json else "\n".join(turn.lines()))
    if not (turns or as_json):
        print("No turns.")


def usage(as_json: AsJson = False, home: HomeOption = None) -> None:
    """Show tokens, cache hits and cost, by agent, job and task, against the budgets."""
    with Home.at(home).client() as client:
        report = client.usage()
    print(report.model_dump_json() if as_json else "\n".join(report.lines()))


def benchmark(
    provider: Annotated[
        Provider | None, typer.Option(show_default="the office's", help="What to measure.")
    ] = None,
    turns: Annotated[int, typer.Option(min=1, max=100)] = 10,
    idle_seconds: Annotated[int, typer.Option(min=0, help="How long to watch the office at rest.")] = 30,
    home: HomeOption = None,
) -> None:
    """Measure what turns cost on your own provider, in a throwaway office. It spends real tokens."""
    from wuphf_cli.costing import measure

    measure(Home.at(home), provider, turns, idle_seconds)
