"""`wuphf chat`"""

import asyncio
import sys
from typing import Annotated

import typer

from wuphf_cli.home import Home, HomeOption
from wuphf_domain.errors import Invalid
from wuphf_domain.text import printable


def chat(
    channel: Annotated[str, typer.Argument(help="The channel to open first; @name for a DM.")] = "general",
    home: HomeOption = None,
) -> None:
    """Talk with the team of a running office, in this terminal."""
    from wuphf_cli.terminal.app import Chat
    from wuphf_client import AsyncOfficeClient
    from wuphf_domain.office.roster import DM_PREFIX

    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise Invalid("`wuphf chat` needs a terminal. In a script, use the API or `wuphf tail`.")
    office, slug = Home.at(home), channel.lower().removeprefix("#").replace("@", DM_PREFIX, 1)

    async def talk() -> int | None:
        async with AsyncOfficeClient(office.web_url(), office.owner_token()) as client:
            # A stopped office or a mistyped channel gets one sentence, not a screen.
            await client.messages(slug, limit=1)
            await (app := Chat(client, slug)).run_async()
            for text in app.unsent:
                print(f"The office has not confirmed: {printable(text)}", file=sys.stderr)
            return app.return_code

    raise typer.Exit(asyncio.run(talk()) or 0)
