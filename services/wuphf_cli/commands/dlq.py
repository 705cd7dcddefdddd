"""`wuphf dlq`"""

import json
import shlex
from typing import Annotated

import typer

from wuphf_cli.home import Home, HomeOption
from wuphf_cli.options import AsJson
from wuphf_domain.errors import Invalid
from wuphf_domain.operations import FailedJob
from wuphf_domain.text import mend, one_line, printable

dlq = typer.Typer(help="Work that was given up on.", no_args_is_help=True)

Ids = Annotated[list[int] | None, typer.Argument(help="As `wuphf dlq list` shows them.")]
All = Annotated[bool, typer.Option("--all", help="Every one.")]


@dlq.command("list")
def list_letters(home: HomeOption = None, as_json: AsJson = False) -> None:
    """Show each dead letter, and why it failed."""
    with Home.at(home).client() as client:
        letters = client.dead_letters()
    if as_json:
        print(json.dumps({"dead_letters": [each.model_dump(mode="json") for each in letters]}))
    else:
        print("\n".join(map(_summary, letters)) or "No dead letters.")


@dlq.command()
def show(
    number: Annotated[int, typer.Argument(metavar="ID", help="As `wuphf dlq list` shows it.")],
    home: HomeOption = None,
    as_json: AsJson = False,
) -> None:
    """Show one dead letter, with the message that failed."""
    with Home.at(home).client() as client:
        letter = client.dead_letter(number)
    if as_json:
        print(letter.model_dump_json())
        return
    print(_summary(letter))
    if letter.correlation_id:
        print(f"    What led to it: wuphf trace {shlex.quote(one_line(letter.correlation_id))}")
    if not letter.can_be_retried:
        print("    It is an event, so it can be dropped but not retried.")
    print(printable(_indented(letter.body)))


@dlq.command()
def retry(ids: Ids = None, every: All = False, home: HomeOption = None) -> None:
    """Try them again."""
    with Home.at(home).client() as client:
        if chosen := _chosen(ids, every, [each.id for each in client.dead_letters() if each.can_be_retried]):
            client.retry_dead_letters(chosen)
    print(f"Being tried again: {len(chosen):,}.")


@dlq.command()
def drop(ids: Ids = None, every: All = False, home: HomeOption = None) -> None:
    """Give them up for good."""
    with Home.at(home).client() as client:
        if chosen := _chosen(ids, every, [each.id for each in client.dead_letters()]):
            client.drop_dead_letters(chosen)
    print(f"Dropped: {len(chosen):,}.")


def _summary(letter: FailedJob) -> str:
    when, about = letter.failed_at.astimezone(), one_line(letter.about, 600)
    return f"{letter.id}  {when:%Y-%m-%d %H:%M}  {letter.consumer}  {about}\n    {letter.reason}"


def _indented(body: str) -> str:
    try:
        return mend(json.dumps(json.loads(body), indent=2, ensure_ascii=False))
    except (ValueError, RecursionError):
        return body


def _chosen(ids: list[int] | None, every: bool, all_ids: list[int]) -> list[int]:
    if bool(ids) == every:
        raise Invalid("Give either ids from `wuphf dlq list`, or --all.")
    return ids or all_ids
