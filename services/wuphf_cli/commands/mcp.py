"""`wuphf mcp`"""

import typer

mcp = typer.Typer()
