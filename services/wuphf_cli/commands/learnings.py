"""`wuphf learnings` and `wuphf insights`"""

import json
from typing import Annotated

import typer

from wuphf_cli.home import Home, HomeOption
from wuphf_cli.options import AsJson, checked
from wuphf_domain.text import one_line

learnings = typer.Typer(help="Short advice that reaches the turns it bears on.", no_args_is_help=True)

_SCOPES = "team, agent:NAME, channel:NAME, repo:NAME, playbook:NAME or skill:NAME."
_TYPES = "pattern, pitfall, preference, architecture, tool or operational."


@learnings.command("list")
def list_learnings(
    words: Annotated[list[str] | None, typer.Argument(help="Only those with one of these.")] = None,
    scope: Annotated[str | None, typer.Option(help=_SCOPES)] = None,
    kind: Annotated[str | None, typer.Option("--type", help=_TYPES)] = None,
    limit: int = 50,
    as_json: AsJson = False,
    home: HomeOption = None,
) -> None:
    """List those in force, the best first."""
    from wuphf_domain.learning.learnings import LearningQuery
    from wuphf_domain.learning.telling import learning_line

    query = checked(LearningQuery, query=" ".join(words or ()), scope=scope, type=kind, limit=limit)
    with Home.at(home).client() as client:
        found = client.learnings(query)
    if as_json:
        print(json.dumps({"learnings": [each.model_dump(mode="json") for each in found]}))
    else:
        print("\n".join(map(learning_line, found)) or "No learnings.")


@learnings.command()
def add(
    key: Annotated[str, typer.Argument(help="A short name. It replaces one of the same type and scope.")],
    insight: list[str],
    scope: Annotated[str, typer.Option(help=_SCOPES)] = "team",
    kind: Annotated[str, typer.Option("--type", help=_TYPES)] = "preference",
    home: HomeOption = None,
) -> None:
    """State one. What a person states never fades, and no agent can replace it."""
    from wuphf_domain.learning.learnings import NewLearning

    learning = checked(NewLearning, key=key, insight=" ".join(insight), scope=scope, type=kind, confidence=10)
    with Home.at(home).client() as client:
        print(f"Kept as learning {client.record_learning(learning)}.")


@learnings.command()
def retract(learning_id: Annotated[str, typer.Argument(metavar="ID")], home: HomeOption = None) -> None:
    """Take one back."""
    with Home.at(home).client() as client:
        client.retract_learning(learning_id)
    print(f"Retracted {learning_id}.")


def insights(
    now: Annotated[
        bool, typer.Option("--now", help="First read what is new, whatever the cooldown.")
    ] = False,
    home: HomeOption = None,
) -> None:
    """List the patterns, causes and recurring failures that consolidation has found, with their evidence."""
    from wuphf_domain.learning.telling import round_lines

    with Home.at(home).client() as client:
        if now:
            print("\n".join(round_lines(client.consolidate().model_copy(update={"results": ()}))))
        found = client.insights()
    for insight in found:
        print(f"{insight.kind}: {one_line(insight.text, 600)}")
        for cited in insight.evidence:
            print(f"    {one_line(cited.path, 600)}:{cited.line}")
    if not found:
        print("No insights.")
