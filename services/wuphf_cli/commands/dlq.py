"""`wuphf dlq`"""

from typing import Annotated

import typer

from wuphf_cli.home import Home, HomeOption
from wuphf_domain.errors import Invalid
from wuphf_domain.text import one_line

dlq = typer.Typer(help="Work that was given up on.", no_args_is_help=True)

Ids = Annotated[list[int] | None, typer.Argument(help="As `wuphf dlq list` shows them.")]
All = Annotated[bool, typer.Option("--all", help="Every one.")]


@dlq.command("list")
def list_letters(home: HomeOption = None) -> None:
    """Show each dead letter, and why it failed."""
    with Home.at(home).client() as client:
        letters = client.dead_letters()
    for each in letters:
        print(f"{each.id}  {each.failed_at:%Y-%m-%d %H:%M}  {each.consumer}  {one_line(each.about, 600)}")
        print(f"    {each.reason}")
    if not letters:
        print("No dead letters.")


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


def _chosen(ids: list[int] | None, every: bool, all_ids: list[int]) -> list[int]:
    if bool(ids) == every:
        raise Invalid("Give either ids from `wuphf dlq list`, or --all.")
    return ids or all_ids
