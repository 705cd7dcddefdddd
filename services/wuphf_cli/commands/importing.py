"""`wuphf import`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from wuphf_cli.home import Home, HomeOption


def import_folder(
    path: Annotated[Path, typer.Argument(help="A folder, such as an Obsidian vault, or one file.")],
    to: Annotated[
        str | None, typer.Option(help="Where in the wiki.", show_default="team/ and the folder's name")
    ] = None,
    overwrite: Annotated[
        bool, typer.Option(help="Replace files that the wiki has with other bytes.")
    ] = False,
    home: HomeOption = None,
) -> None:
    """Copy a folder into the wiki. Files keep their names and bytes; a second run adds what is new."""
    from wuphf_cli.importer import copy_in

    with Home.at(home).client() as client:
        client.status()
        report = copy_in(client, path, to, overwrite=overwrite)
    for remark in (*report.notes, *report.left_out):
        print(remark, file=sys.stderr)
    print(f"Imported {report.copied:,} file{'' if report.copied == 1 else 's'} into {report.destination}.")
    if report.left_out:
        sys.exit(f"{len(report.left_out):,} could not be imported; see above.")
