"""`wuphf import`"""

import signal
import sys
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from wuphf_cli.home import Home, HomeOption
from wuphf_domain.errors import Invalid

_say = partial(print, file=sys.stderr, flush=True)


def import_folder(
    path: Annotated[
        Path | None, typer.Argument(help="A folder, such as an Obsidian vault, or one file.")
    ] = None,
    to: Annotated[
        str | None, typer.Option(help="Where in the wiki.", show_default="team/ and the folder's name")
    ] = None,
    overwrite: Annotated[
        bool, typer.Option(help="Replace files that the wiki has with other bytes.")
    ] = False,
    follow: Annotated[
        bool, typer.Option("--follow", help="Keep the copy current until Ctrl-C. It is then read-only.")
    ] = False,
    unfollow: Annotated[
        str | None, typer.Option(metavar="team/NAME", help="Make a followed copy a folder like any other.")
    ] = None,
    source: Annotated[str | None, typer.Option("--from", hidden=True)] = None,
    home: HomeOption = None,
) -> None:
    """Copy a folder into the wiki. Files keep their names and bytes; a second run adds what is new."""
    if source is not None:
        raise Invalid(
            "There is no --from. `wuphf up --home DIR` adopts a home that the original has left, "
            "and `wuphf import PATH` copies a folder into the wiki."
        )
    if unfollow is not None:
        if path or to or overwrite or follow:
            raise Invalid("--unfollow takes the copy's folder in the wiki, and nothing else.")
        _unfollow(Home.at(home), unfollow.rstrip("/"))
    elif path is None:
        raise Invalid("Name the folder or the file to import.")
    elif follow:
        _follow(Home.at(home), path, to, overwrite=overwrite)
    else:
        _import(Home.at(home), path, to, overwrite=overwrite)


def _import(home: Home, path: Path, to: str | None, *, overwrite: bool) -> None:
    from wuphf_cli.importer import copy_in

    with home.client() as client:
        client.status()
        report = copy_in(client, path, to, overwrite=overwrite)
    for remark in (*report.notes, *report.left_out):
        _say(remark)
    print(f"Imported {report.copied:,} file{'' if report.copied == 1 else 's'} into {report.destination}.")
    if report.left_out:
        sys.exit(f"{len(report.left_out):,} could not be imported; see above.")


def _follow(home: Home, path: Path, to: str | None, *, overwrite: bool) -> None:
    from wuphf_cli.follower import follow

    with home.client() as client:
        client.status()
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    try:
        follow(home, path, to, _say, overwrite=overwrite)
    except KeyboardInterrupt:
        _say("Stopped. The copy stays read-only, and the same command catches up.")


def _unfollow(home: Home, folder: str) -> None:
    from wuphf_cli.follower import stop_following

    with home.client() as client:
        stop_following(client, folder)
    print(f"{folder} follows no vault now. Its files stay, and can be written.")
