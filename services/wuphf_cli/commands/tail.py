"""`wuphf tail`"""

import asyncio
import logging
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from wuphf_bus.settings import BusSettings
from wuphf_cli.home import Home, HomeOption
from wuphf_domain.errors import Invalid, Unavailable
from wuphf_domain.text import one_line

if TYPE_CHECKING:
    from wuphf_bus.envelope import Envelope

_CONNECT_SECONDS = 3


def tail(
    home: HomeOption = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print each event as a line of CloudEvents JSON.")
    ] = False,
    from_start: Annotated[
        bool, typer.Option("--all", help="Start with all that has happened so far.")
    ] = False,
    follow: Annotated[bool, typer.Option(help="Keep printing events as they happen.")] = True,
) -> None:
    """Watch the bus: messages, wakes, turns, tool calls, commits and dead letters."""
    from wuphf_domain.office.steps import AgentSpoke

    office = Home.at(home)
    not_running = Unavailable(f"No office is running in {office.path}. Start it with `wuphf up`.")
    try:
        url = BusSettings.load(office.path).nats_url
    except Invalid:
        raise not_running from None

    def show(envelope: "Envelope") -> None:
        # The call's own event says the same.
        if isinstance(envelope.data, AgentSpoke) and envelope.data.tool:
            return
        print(envelope.model_dump_json() if as_json else _readable(envelope), flush=True)

    async def run() -> None:
        from wuphf_bus.bus import connect
        from wuphf_bus.following import replay, watch
        from wuphf_bus.streams import DEAD, LIVE, OFFICE, WIKI

        async with asyncio.timeout(_CONNECT_SECONDS) as connecting, connect(url, "tail") as bus:
            connecting.reschedule(None)
            heads = {stream: await bus.head(stream) for stream in (OFFICE, WIKI, LIVE, DEAD)}
            if from_start or not follow:
                async for event in replay(bus, heads):
                    show(event.envelope)
            if follow:
                async with watch(bus, heads) as arrivals:
                    while True:
                        show((await arrivals.get())[1].envelope)

    # The connection logs each failed attempt, which would come before the one sentence that matters.
    logging.getLogger("wuphf_bus").setLevel(logging.ERROR)
    try:
        with suppress(KeyboardInterrupt):
            asyncio.run(run())
    except TimeoutError:
        raise not_running from None


def _readable(envelope: "Envelope") -> str:
    when = envelope.time.astimezone()
    return f"{when:%H:%M:%S}  {one_line(envelope.actor, 64):<8} {one_line(envelope.data.describe(), 300)}"
