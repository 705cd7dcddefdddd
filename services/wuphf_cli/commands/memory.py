"""`wuphf memory`"""

import asyncio
import sys
from functools import partial
from typing import Annotated, Literal

import typer

from wuphf_cli.choices import last_config
from wuphf_cli.home import Home, HomeOption

memory = typer.Typer(no_args_is_help=True, help="Nex and GBrain, the other memories.")


@memory.command()
def migrate(
    backend: Annotated[Literal["nex", "gbrain"], typer.Option("--from", help="The memory to copy.")],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="List the pages, and write none.")] = False,
    limit: Annotated[
        int, typer.Option(min=0, metavar="PAGES", help="Write no more than this many; 0 means all.")
    ] = 0,
    home: HomeOption = None,
) -> None:
    """Copy another memory into the wiki. A second run adds what has changed, and keeps people's edits."""
    from wuphf_cli.migrating import Migrator
    from wuphf_domain.other_memories.migrating import folder_of

    office = Home.at(home)
    config = last_config(office.path)
    with office.client() as client:
        client.status()
        migrator = Migrator(client, backend, partial(print, file=sys.stderr, flush=True), dry_run=dry_run)
        try:
            asyncio.run(migrator.run(config, limit))
        finally:
            counts = ", ".join(f"{count:,} {outcome}" for outcome, count in migrator.counts.items() if count)
            if counts:
                print(f"{'A dry run, with nothing written' if dry_run else folder_of(backend)}: {counts}.")
    if migrator.counts["new"]:
        print("Guests, and agents that answer a bridged chat, can read every page of the wiki.")
    if not counts:
        print("It holds nothing to copy.")
    elif config.memory != "markdown" and not dry_run:
        print("Agents use these pages after `wuphf config set memory_backend markdown`.")
    if failed := migrator.counts["failed"]:
        sys.exit(f"{failed:,} could not be copied; see above.")
