"""`wuphf doctor`"""

import typer

from wuphf_cli.home import Home, HomeOption


def doctor(home: HomeOption = None) -> None:
    """Say what is wrong, and how to mend it."""
    from wuphf_cli.checkup import examine

    healthy = True
    for finding in examine(Home.at(home)):
        mark = (
            typer.style("WRONG", fg="red", bold=True) if finding.wrong else typer.style("ok   ", fg="green")
        )
        typer.echo(f"{mark} {finding.subject:<13} {finding.text}")
        healthy = healthy and not finding.wrong
    raise typer.Exit(0 if healthy else 1)
