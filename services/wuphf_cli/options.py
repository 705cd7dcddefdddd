"""What several commands take, and how it is checked."""

import sys
from typing import Annotated, TypeVar

import typer
from pydantic import BaseModel

from wuphf_domain.errors import validated
from wuphf_domain.text import decode

Query = TypeVar("Query", bound=BaseModel)

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
WebPort = Annotated[
    int | None,
    typer.Option(
        envvar="WUPHF_WEB_PORT",
        min=1,
        max=65535,
        metavar="PORT",
        show_default="7891, or the workspace's",
        help="The web page's port.",
    ),
]
AsOf = Annotated[str | None, typer.Option(metavar="DATE", help="What held then.")]


def checked(model: type[Query], /, **given: object) -> Query:
    return validated(model, given)


def read_secret(name: str) -> str:
    """Unseen in a terminal, or else from a pipe."""
    secret = typer.prompt(name, hide_input=True) if sys.stdin.isatty() else decode(sys.stdin.buffer.read())
    return str(secret).strip()
