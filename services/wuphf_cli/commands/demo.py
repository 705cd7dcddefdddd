"""`wuphf demo`"""

from typing import Annotated

import typer

from wuphf_cli.choices import Provider


def demo(
    provider: Annotated[
        Provider, typer.Option(help="What writes the brief. With none, it is a cited list.")
    ] = Provider.NONE,
) -> None:
    """Watch five facts become a brief, in an office that is thrown away afterwards."""
    from wuphf_cli.tour import give_tour

    give_tour(provider)
