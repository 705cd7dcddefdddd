"""`wuphf tail`"""

import asyncio
import sys
from contextlib import suppress
from datetime import datetime
from typing import TYPE_CHECKING, Annotated

import typer

from wuphf_cli.home import Home, HomeOption
from wuphf_cli.listening import on_the_bus
from wuphf_domain.errors import Invalid
from wuphf_domain.text import one_line

if TYPE_CHECKING:
    from wuphf_bus.bus import Bus
    from wuphf_bus.envelope import Envelope

Several = list[str] | None


def tail(
    home: HomeOption = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print each event as a line of CloudEvents JSON.")
    ] = False,
    from_start: Annotated[
        bool, typer.Option("--all", help="Start with all that has happened so far.")
    ] = False,
    since: Annotated[
        str | None, typer.Option(metavar="WHEN", help="Start then: 10m, 2h, 3d, 14:30 or a date.")
    ] = None,
    follow: Annotated[bool, typer.Option(help="Keep printing events as they happen.")] = True,
    subject: Annotated[Several, typer.Option(help="Only on this subject, such as 'office.chat.*'.")] = None,
    kind: Annotated[
        Several, typer.Option("--type", help="Only of this type, such as turn or message.posted.")
    ] = None,
    actor: Annotated[Several, typer.Option(help="Only by this actor, such as ceo or you.")] = None,
    chain: Annotated[Several, typer.Option(help="Only with a correlation id that starts so.")] = None,
) -> None:
    """Watch the bus: messages, wakes, turns, tool calls, commits and dead letters."""
    from tzlocal import get_localzone

    from wuphf_bus.following import watch
    from wuphf_bus.past import heads, marks_at, oldest_first
    from wuphf_bus.service import together
    from wuphf_bus.streams import DEAD, LIVE, OFFICE, WIKI
    from wuphf_cli.event_filters import Filters, read_since
    from wuphf_domain.office.steps import AgentSpoke

    if from_start and since is not None:
        raise Invalid("Give either --all or --since.")
    filters = Filters(subject or (), kind or (), actor or (), chain or ())
    start = None if since is None else read_since(since, datetime.now(get_localzone()))

    def show(envelope: "Envelope") -> None:
        # The call's own event says the same.
        is_echo = isinstance(envelope.data, AgentSpoke) and envelope.data.tool
        if not is_echo and filters.admit(envelope):
            print(envelope.model_dump_json() if as_json else _readable(envelope), flush=True)

    async def listen(bus: "Bus") -> None:
        now = await heads(bus, (OFFICE, WIKI, LIVE, DEAD))
        if from_start or start or not follow:
            async for event in oldest_first(bus, await marks_at(bus, start, now) if start else {}, now):
                show(event.envelope)
        if follow:
            async with watch(bus, now) as arrivals:

                async def show_each() -> None:
                    while True:
                        show((await arrivals.get())[1].envelope)

                await together(show_each(), _tell_of_outages(bus))

    with suppress(KeyboardInterrupt):
        on_the_bus(Home.at(home), "tail", listen)


async def _tell_of_outages(bus: "Bus") -> None:
    """A stopped office would otherwise look like a quiet one."""
    was_connected = True
    while True:
        await asyncio.sleep(1)
        if bus.is_connected != was_connected:
            was_connected = not was_connected
            news = "The office is back." if was_connected else "The office is out of reach. Waiting for it."
            print(news, file=sys.stderr, flush=True)


def _readable(envelope: "Envelope") -> str:
    when = envelope.time.astimezone()
    day = "" if when.date() == datetime.now(when.tzinfo).date() else f"{when:%Y-%m-%d} "
    who = f"{one_line(envelope.id[:8]):<8}  {one_line(envelope.actor, 64):<8}"
    return f"{day}{when:%H:%M:%S}  {who} {one_line(envelope.data.describe(), 300)}"
