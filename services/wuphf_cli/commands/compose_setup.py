"""`wuphf compose-setup`: the one-shot service that generates the secrets under Docker Compose."""

from pathlib import Path
from typing import Annotated

import typer

from wuphf_cli.home import Home, HomeOption


def compose_setup(
    nats_folder: Annotated[
        Path, typer.Option(help="The NATS server's volume, mounted where that server has it.")
    ],
    first_postgres_url: Annotated[
        str, typer.Option(help="PostgreSQL, with the password it was created with.")
    ],
    home: HomeOption = None,
) -> None:
    """Generate the secrets that are missing, and write the settings that hold them."""
    from wuphf_cli.compose import set_up

    set_up(Home.at(home), nats_folder, first_postgres_url)
