"""`wuphf search`, `wuphf lookup` and `wuphf context`"""

import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

import typer

from wuphf_cli.home import Home, HomeOption
from wuphf_cli.options import AsJson, AsOf, checked
from wuphf_domain.text import one_line

if TYPE_CHECKING:
    from wuphf_domain.wiki.search import Hit

Under = Annotated[str, typer.Option(help="Only paths that start with this.")]
KnownAt = Annotated[str | None, typer.Option(metavar="DATE", help="What was believed then.")]
History = Annotated[bool, typer.Option("--history", help="Retired and upcoming facts too.")]


def search(
    words: Annotated[
        list[str], typer.Argument(help="What to look for. A phrase needs its own quotes: '\"net 30\"'.")
    ],
    home: HomeOption = None,
    k: Annotated[int, typer.Option("-k", "--limit", help="How many hits.")] = 10,
    kinds: Annotated[
        list[str] | None,
        typer.Option("--type", help="page, artifact, fact, notebook or message. May be repeated."),
    ] = None,
    under: Under = "",
    as_of: AsOf = None,
    known_at: KnownAt = None,
    history: History = False,
    explain: Annotated[bool, typer.Option("--explain", help="Say why each hit ranks where it does.")] = False,
    as_json: AsJson = False,
) -> None:
    """Search pages, artifacts, facts, notebooks and messages."""
    from wuphf_domain.wiki.search import SearchQuery

    when = {"as_of": as_of, "known_at": known_at, "history": history}
    query = checked(
        SearchQuery, q=" ".join(words), k=k, type=kinds or [], under=under, explain=explain, **when
    )
    with Home.at(home).client() as client:
        found = client.search(query)
    if as_json:
        print(found.model_dump_json())
        return
    print("\n".join(map(_shown, found.hits)) or "Nothing found.")
    _warn(found.notices)


def lookup(
    words: Annotated[list[str], typer.Argument(metavar="QUESTION", help="What to ask.")],
    home: HomeOption = None,
    under: Under = "",
    as_of: AsOf = None,
    known_at: KnownAt = None,
    history: History = False,
    model: Annotated[
        bool | None, typer.Option(help="Always or never ask a model.", show_default=False)
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Answer a question from the wiki, with checked citations."""
    from wuphf_domain.answers.lookup import LookupQuery
    from wuphf_domain.answers.telling import in_plain_words

    when = {"as_of": as_of, "known_at": known_at, "history": history}
    query = checked(LookupQuery, q=" ".join(words), under=under, model=model, **when)
    with Home.at(home).client() as client:
        answer = client.lookup(query)
    print(answer.model_dump_json() if as_json else in_plain_words(answer))


def context(
    words: Annotated[list[str], typer.Argument(metavar="SUBJECT", help="What the passages are to be about.")],
    home: HomeOption = None,
    tokens: Annotated[int, typer.Option(help="The budget.")] = 1500,
    under: Under = "",
    as_of: AsOf = None,
    known_at: KnownAt = None,
    history: History = False,
) -> None:
    """Print the best cited passages on a subject, for a prompt."""
    from wuphf_domain.answers.context import ContextQuery

    when = {"as_of": as_of, "known_at": known_at, "history": history}
    query = checked(ContextQuery, q=" ".join(words), tokens=tokens, under=under, **when)
    with Home.at(home).client() as client:
        pack = client.context(query)
    if pack.text:
        print(pack.text)
    _warn(pack.notices if pack.text else [*pack.notices, "Nothing found."])


def _shown(hit: "Hit") -> str:
    date = hit.since
    dates = (date and f"  {date.date()}", hit.valid_until and f" until {hit.valid_until.date()}")
    lines = [
        f"{one_line(hit.path, 600)}:{hit.line}{''.join(each for each in dates if each)}",
        one_line(hit.text, 300),
    ]
    if why := hit.explain:
        parts = ", ".join(f"{signal} {part:+.2f}" for signal, part in why.parts.items())
        lines.append(f"{hit.score:.2f}: {parts}{f'; via {one_line(why.via, 600)}' if why.via else ''}")
    return "\n    ".join(lines)


def _warn(notices: Iterable[str]) -> None:
    for notice in notices:
        print(notice, file=sys.stderr)
