"""`wuphf list`"""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from wuphf_cli.home import Home, HomeOption
from wuphf_cli.options import AsJson, AsOf, checked
from wuphf_domain.text import one_line

if TYPE_CHECKING:
    from wuphf_domain.memory.lists import EntityList


def list_entities(
    kind: Annotated[str, typer.Argument(help="people, companies, customers, projects, teams or topics.")],
    where: Annotated[
        list[str] | None, typer.Argument(help="Conditions, such as stage=prospect '!replied' 'budget>10k'.")
    ] = None,
    columns: Annotated[
        list[str] | None, typer.Option("--column", help="A predicate. May be repeated.")
    ] = None,
    sort: Annotated[str, typer.Option(help="A predicate; --sort=-budget for descending.")] = "name",
    count_by: Annotated[str | None, typer.Option(help="Count by the values of a predicate.")] = None,
    as_of: AsOf = None,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV.")] = False,
    as_json: AsJson = False,
    home: HomeOption = None,
) -> None:
    """List every entity of a kind whose facts fit."""
    from wuphf_domain.memory.lists import MOST_ROWS, ListQuery

    shape = {
        "columns": columns or [],
        "sort": sort,
        "count_by": count_by,
        "limit": 0 if as_csv else MOST_ROWS,
    }
    query = checked(ListQuery, kind=kind, where=where or [], as_of=as_of, **shape)
    with Home.at(home).client() as client:
        found = client.entities(query)
        if as_csv:
            sys.stdout.buffer.write(client.entities_as_csv(query))
        else:
            print(found.model_dump_json() if as_json else _table(found))
    for notice in found.notices:
        print(one_line(notice, 1000), file=sys.stderr)


def _table(found: "EntityList") -> str:
    if found.counts is None:
        rows = [[row.name, *map("; ".join, row.values.values())] for row in found.rows]
        table = [["name", *found.columns], *rows] if rows else []
    else:
        table = [[value or "(none)", f"{count:,}"] for value, count in found.counts.items()]
    cells = [[one_line(cell, 60) for cell in row] for row in table]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)
    return "\n".join([*lines, f"{found.total:,} in all."])
