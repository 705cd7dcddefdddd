"""`wuphf facts`"""

import json
from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

import typer

from wuphf_cli.home import Home, HomeOption
from wuphf_cli.options import AsJson
from wuphf_domain.errors import NotFound
from wuphf_domain.text import one_line

if TYPE_CHECKING:
    from wuphf_domain.memory.facts import ShownFact
    from wuphf_domain.memory.graph import BriefSummary

_SUGGESTIONS = 5


def facts(
    kind: Annotated[str, typer.Argument(help="people, companies, customers, projects, teams or topics.")],
    name: Annotated[list[str], typer.Argument(help="The entity's name, alias or slug.")],
    history: Annotated[bool, typer.Option("--history", help="Retired facts too.")] = False,
    as_of: Annotated[str | None, typer.Option(metavar="DATE", help="Those that held then.")] = None,
    as_json: AsJson = False,
    home: HomeOption = None,
) -> None:
    """Show what is known of an entity, and where each fact comes from."""
    typed = " ".join(name)
    with Home.at(home).client() as client:
        try:
            found = client.facts(kind, typed, history=history, as_of=as_of)
        except NotFound as unknown:
            raise NotFound(unknown.message + _suggestion(typed, client.briefs())) from None
    if as_json:
        print(json.dumps({"facts": [fact.model_dump(mode="json") for fact in found]}))
        return
    for fact in found:
        remarks = [fact.id, _validity(fact), fact.stated_by]
        remarks += [f"contradicts {other}" for other in fact.disputed_with]
        print(f"{one_line(fact.text, 600)}\n    {', '.join(remarks)}")
        for source in fact.sources:
            if source.source_path:
                print(f"    {one_line(source.source_path, 600)}:{source.source_line or 1}")
    if not found:
        print("No facts.")


def _validity(fact: "ShownFact") -> str:
    if fact.valid_until and fact.valid_until <= fact.valid_from:
        return f"{fact.valid_from:%Y-%m-%d}, never true"
    until = f" to {fact.valid_until:%Y-%m-%d}" if fact.valid_until else ""
    return f"{fact.valid_from:%Y-%m-%d}{until}, {fact.status}"


def _suggestion(typed: str, entities: Iterable["BriefSummary"]) -> str:
    """Of any kind, since the kind may be what was wrong."""
    from wuphf_domain.likeness import likeness

    scores = {f"{one_line(each.title)} ({each.kind})": likeness(typed, each.title) for each in entities}
    close = sorted(filter(scores.__getitem__, scores), key=lambda named: -scores[named])[:_SUGGESTIONS]
    return f" Did you mean {' or '.join(close)}?" if close else ""
