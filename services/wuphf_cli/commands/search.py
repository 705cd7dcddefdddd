"""`wuphf search`"""

import json
from typing import Annotated

import typer

from wuphf_cli.home import Home, HomeOption
from wuphf_domain.errors import invalid
from wuphf_domain.text import one_line


def search(
    words: Annotated[list[str], typer.Argument(help="What to look for.")],
    home: HomeOption = None,
    k: Annotated[int, typer.Option("-k", "--limit", help="How many hits.")] = 10,
    kinds: Annotated[
        list[str] | None,
        typer.Option("--type", help="page, artifact, fact, notebook or message. May be repeated."),
    ] = None,
    under: Annotated[str, typer.Option(help="Only paths that start with this.")] = "",
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Search pages, artifacts, facts and messages."""
    from pydantic import ValidationError

    from wuphf_domain.wiki.search import SearchQuery

    try:
        query = SearchQuery.model_validate(
            {"q": " ".join(words), "k": k, "type": kinds or [], "under": under}
        )
    except ValidationError as error:
        raise invalid(error.errors()) from None
    with Home.at(home).client() as client:
        hits = client.search(query)
    if as_json:
        print(json.dumps({"hits": [hit.model_dump() for hit in hits]}))
        return
    for hit in hits:
        print(f"{one_line(hit.path, 600)}:{hit.line}\n    {one_line(hit.text, 300)}")
    if not hits:
        print("Nothing found.")
