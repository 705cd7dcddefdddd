"""`wuphf backup` and `wuphf restore`"""

import shlex
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wuphf_cli.home import Home, HomeOption
from wuphf_domain.errors import OfficeError
from wuphf_domain.text import one_line

if TYPE_CHECKING:
    from wuphf_domain.backups import Manifest


def backup(
    to: Annotated[Path, typer.Argument(help="A new .zip file, or a folder in which to make one.")],
    home: HomeOption = None,
) -> None:
    """Copy the wiki, the events, the settings and the secrets into one file. The office may be running."""
    from rich.filesize import decimal

    from wuphf_cli.backups.reaching import unwind_on_sigterm
    from wuphf_cli.backups.taking import take_backup

    if (file := to.expanduser().resolve()).is_dir() or file.suffix.lower() != ".zip":
        file /= f"wuphf-{datetime.now(UTC):%Y%m%d-%H%M%S}.zip"
    unwind_on_sigterm()
    try:
        manifest = take_backup(Home.at(home), file)
    except OSError as error:
        raise _failure("backup", error) from None
    print(f"Backed up {_contents(manifest)} to {file} ({decimal(file.stat().st_size)}).")
    print("It holds the office's secrets and the owner's token, so keep it private.")


def restore(
    file: Annotated[Path, typer.Argument(help="What `wuphf backup` made.")],
    check: Annotated[bool, typer.Option("--check", help="Only verify the file.")] = False,
    home: HomeOption = None,
) -> None:
    """Make an office from a backup, in a new home."""
    from wuphf_cli.backups.archive import verified_archive
    from wuphf_cli.backups.reaching import unwind_on_sigterm
    from wuphf_cli.backups.restoring import restore_backup

    if check:
        with verified_archive(file.expanduser()) as (_, manifest):
            print(f"{file} is whole: {_contents(manifest)}, of {_when(manifest)}.")
        return
    office = Home.at(home)
    unwind_on_sigterm()
    try:
        manifest, waiting = restore_backup(office, file.expanduser())
    except OSError as error:
        raise _failure("restore", error) from None
    print(f"Restored {_contents(manifest)}, of {_when(manifest)}.")
    if manifest.mirror:
        print(f"Its mirror, {one_line(manifest.mirror)}, is off until you run `wuphf mirror set` again.")
    if waiting:
        print(f"These waited for approval then, and may have run since: {', '.join(waiting)}.")
    start = shlex.join(["wuphf", "up", "--home", str(office.path)])
    print(f"Start the office with `{'docker compose up' if office.is_run_elsewhere() else start}`.")


def _contents(manifest: "Manifest") -> str:
    return f"{manifest.streams['OFFICE'].messages:,} events and the wiki at {manifest.wiki.head[:7]}"


def _when(manifest: "Manifest") -> str:
    return f"{manifest.made_at.astimezone():%Y-%m-%d %H:%M %Z}"


def _failure(what: str, error: OSError) -> OfficeError:
    """A write to a full disk names no file."""
    return OfficeError(
        f"The {what} failed: {error.strerror}{f' ({error.filename})' if error.filename else ''}."
    )
