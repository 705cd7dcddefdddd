import typer

service = typer.Typer()
