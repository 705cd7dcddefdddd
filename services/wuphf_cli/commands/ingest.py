"""`wuphf ingest`"""

import sys
from io import TextIOWrapper
from pathlib import Path
from typing import Annotated

import typer

from wuphf_cli.home import Home, HomeOption
from wuphf_domain.errors import Invalid, invalid


def ingest(
    paths: Annotated[list[Path], typer.Argument(help="Files and folders.", readable=False)],
    source: Annotated[
        str | None,
        typer.Option(
            help="The folder under wiki/artifacts/.", show_default="notes, documents, mail or slack"
        ),
    ] = None,
    date: Annotated[
        str | None, typer.Option(help="The date of them all, as 2025-03-04.", show_default="each one's own")
    ] = None,
    private: Annotated[
        bool, typer.Option(help="Also read a Slack export's DMs and private channels.")
    ] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask, however much it is.")] = False,
    home: HomeOption = None,
) -> None:
    """Keep notes, documents, mail or a Slack export as sources. A second run adds what is new."""
    from pydantic import ValidationError

    from wuphf_cli.ingesting import read_ahead, send_sources
    from wuphf_domain.wiki.ingestion import Choices

    try:
        choices = Choices.model_validate({"source": source, "date": date, "private": private})
    except ValidationError as error:
        raise Invalid(f"--{invalid(error.errors()).message}") from None
    if isinstance(sys.stdout, TextIOWrapper):
        # A name that the terminal cannot show must not stop the run.
        sys.stdout.reconfigure(errors="backslashreplace")
    with Home.at(home).client() as client:
        config = client.config()
        with read_ahead(paths, choices) as (readings, estimate):
            if estimate.is_large and (config["background_provider"] or config["llm_provider"]) != "none":
                print(
                    estimate.told(config["background_budget_tokens"], config["background_budget_usd"]),
                    flush=True,
                )
                if sys.stdin.isatty() and not yes:
                    typer.confirm("Go on?", abort=True)
            tally = send_sources(client, readings)
    print(f"{tally.new:,} new, {tally.present:,} already there, {tally.masked:,} with secrets masked.")
    if tally.left_out:
        sys.exit(f"{tally.left_out:,} left out; see above.")
