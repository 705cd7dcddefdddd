"""Showing a bridged chat that an agent is at work on its answer."""

import asyncio
from contextlib import suppress

from wuphf_bridge.transport import Transport
from wuphf_bus.faults import patiently
from wuphf_bus.following import watch
from wuphf_bus.streams import OFFICE
from wuphf_domain.bridges.links import Link
from wuphf_domain.errors import OfficeError
from wuphf_domain.office.desk import DeskEvent, desk_subject

_EVERY_SECONDS = 4


async def show_typing(transport: Transport, link: Link) -> None:
    if not link.channel:
        return
    office, at_work = transport.office, set[str]()
    head = await patiently(lambda: office.parts.bus.head(OFFICE))
    async with watch(office.parts.bus, {OFFICE: head}, desk_subject("*")) as events:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(_EVERY_SECONDS if at_work else None):
                    was_shown = bool(at_work)
                    while bool(at_work) == was_shown:
                        if isinstance(event := (await events.get())[1].payload, DeskEvent):
                            turn = event.desk.running
                            is_here = turn and turn.wake.channel == link.channel
                            (at_work.add if is_here else at_work.discard)(event.desk.agent)
            # It is a courtesy: what is wrong with the link shows when a message is sent.
            with suppress(OfficeError):
                for current in await office.links() if at_work else ():
                    if current.id == link.id:
                        await transport.show_typing(current)
