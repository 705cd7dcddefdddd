"""`wuphf forget`"""

import shlex
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

import typer

from wuphf_bus.settings import WikiPlace
from wuphf_cli.home import Home, HomeOption
from wuphf_cli.patience import persistently
from wuphf_domain.errors import Conflict, Invalid, Unavailable, validated
from wuphf_domain.office.roster import OWNER
from wuphf_domain.text import one_line
from wuphf_domain.wiki.addresses import address_of

if TYPE_CHECKING:
    from wuphf_client import OfficeClient
    from wuphf_domain.forgetting.purges import Findings, Place, Target

_NAMES_STAY = "These names hold it and stay, since records refer to each other by them:"


def forget(
    words: Annotated[
        list[str] | None,
        typer.Argument(help="These words, wherever they stand. With -, they are read from stdin."),
    ] = None,
    fact: Annotated[str | None, typer.Option(help="A fact's id, as `wuphf facts` gives it.")] = None,
    path: Annotated[str | None, typer.Option(help="A page, an artifact or another file of the wiki.")] = None,
    message: Annotated[int | None, typer.Option(help="A message's id.")] = None,
    purge: Annotated[bool, typer.Option("--purge", help="Erase it for good, from history too.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Purge without asking.")] = False,
    home: HomeOption = None,
) -> None:
    """Retract a text, a fact, a file or a message, so that the wiki no longer tells it. Or erase it."""
    from wuphf_domain.forgetting.purges import Target

    if (text := " ".join(words) if words else None) == "-":
        text = sys.stdin.readline().strip()
    target = validated(Target, {"text": text, "fact_id": fact, "path": path, "message_id": message})
    with (office := Home.at(home)).client() as client:
        if purge:
            _purge(client, target, is_confirmed=yes)
        else:
            _retract(client, target, office)


def _retract(client: "OfficeClient", target: "Target", home: Home) -> None:
    retracted = client.retract(target)
    if retracted.commit_sha:
        _show("Retracted:", map(_line, retracted.places))
        wiki = shlex.quote(str(WikiPlace.load(home.path).wiki))
        # A server's account often has no git identity, and a revert without one stops halfway.
        identity = f"-c user.name={OWNER} -c user.email={address_of(OWNER)}"
        print(f"To undo it: git -C {wiki} {identity} revert {retracted.commit_sha[:12]} --no-edit")
    else:
        print("The wiki's present files tell nothing of it.")
    print("Chat, tasks and the wiki's history stay as they are. To erase it there too, add --purge.")


def _purge(client: "OfficeClient", target: "Target", *, is_confirmed: bool) -> None:
    found = client.preview_purge(target)
    if not found.places and not found.is_unfinished:
        print("The office holds nothing of it that a purge could erase.")
        _show_what_stays(found)
        return
    _show("To be erased for good:", map(_line, found.places))
    _show(_NAMES_STAY, found.names)
    if found.is_unfinished:
        print("An earlier purge was cut short. This one finishes its clearing up.")
    print("The wiki's history is rewritten, the projections are rebuilt, and all live output is dropped.")
    if not is_confirmed:
        if not sys.stdin.isatty():
            raise Invalid("Nothing was erased. There is no terminal to ask in, so add --yes.")
        typer.confirm("This cannot be undone. Erase?", abort=True)
    try:
        purged = persistently(lambda: client.purge(target))
    except Unavailable as fault:
        raise Unavailable(f"The purge is not finished; run it again. {fault.message}") from None
    print("Purged.")
    _show_what_stays(purged)
    if purged.remaining:
        _show("It was written again meanwhile:", map(_line, purged.remaining))
        raise Conflict("Pause the office with /pause, and purge again by the words themselves.")


def _show_what_stays(found: "Findings") -> None:
    _show(_NAMES_STAY, found.names)
    _show("Out of reach:", found.out_of_reach)


def _line(place: "Place") -> str:
    notes = [f"{place.count} times"] * (place.count > 1) + ["all of it"] * place.is_whole
    return f"{place.kind} {place.name}" + (f" ({', '.join(notes)})" if notes else "")


def _show(heading: str, lines: Iterable[str]) -> None:
    if shown := [f"  {one_line(line, 400)}" for line in lines]:
        print(heading, *shown, sep="\n")
