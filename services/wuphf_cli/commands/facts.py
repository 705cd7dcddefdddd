"""`wuphf facts`"""

import json
from typing import Annotated

import typer

from wuphf_cli.home import Home, HomeOption
from wuphf_domain.text import one_line


def facts(
    kind: Annotated[str, typer.Argument(help="people, companies, customers, projects, teams or topics.")],
    name: Annotated[list[str], typer.Argument(help="The entity's name, alias or slug.")],
    history: Annotated[bool, typer.Option("--history", help="Retired facts too.")] = False,
    as_of: Annotated[str | None, typer.Option(metavar="DATE", help="Those that held then.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    home: HomeOption = None,
) -> None:
    """Show what is known of an entity, and where each fact comes from."""
    with Home.at(home).client() as client:
        found = client.facts(kind, " ".join(name), history=history, as_of=as_of)
    if as_json:
        print(json.dumps({"facts": [fact.model_dump(mode="json") for fact in found]}))
        return
    for fact in found:
        until = f" to {fact.valid_until:%Y-%m-%d}" if fact.valid_until else ""
        remarks = [fact.id, f"{fact.valid_from:%Y-%m-%d}{until}", fact.status, fact.stated_by]
        remarks += [f"contradicts {other}" for other in fact.disputed_with]
        print(f"{one_line(fact.text, 600)}\n    {', '.join(remarks)}")
        for source in fact.sources:
            if source.source_path:
                print(f"    {one_line(source.source_path, 600)}:{source.source_line or 1}")
    if not found:
        print("No facts.")
