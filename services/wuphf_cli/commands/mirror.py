import typer

mirror = typer.Typer()
