"""Keeps running the transports that the settings and the links call for, and takes the owner's orders."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from wuphf_bridge.office import Parts
from wuphf_bridge.running import Running, make_transport
from wuphf_bridge.transport import Transport
from wuphf_bus.requests import answer_questions
from wuphf_bus.service import together
from wuphf_bus.streams import OFFICE
from wuphf_domain.bridges.kinds import TRANSPORTS, TransportKind, transport_named
from wuphf_domain.bridges.links import Link, add_link, check_room, has_lost_its_end, link_named, remove_link
from wuphf_domain.bridges.orders import (
    CONNECT_SUBJECT,
    DISCONNECT_SUBJECT,
    OFFERS_SUBJECT,
    AskOffers,
    Connect,
    Disconnect,
    Offers,
)
from wuphf_domain.errors import OfficeError, Unavailable
from wuphf_domain.office.config import Config
from wuphf_domain.office.roster import ROSTER_SUBJECT, SYSTEM
from wuphf_domain.payloads import Payload

_LOOK_SECONDS = 1
# For how long a transport with no link runs on after the owner has asked about it.
_LINGER_SECONDS = 120


class Switchboard:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._running: dict[str, Running] = {}
        self._needed_until: dict[str, float] = {}
        self._roster_checked = 0
        self._has_tidied = False
        self._adjusting, self._ordering = asyncio.Lock(), asyncio.Lock()

    async def run(self) -> None:
        bus = self._parts.bus
        try:
            await together(
                self._keep_adjusting(),
                answer_questions(bus, CONNECT_SUBJECT, Connect, self._connect),
                answer_questions(bus, DISCONNECT_SUBJECT, Disconnect, self._disconnect),
                answer_questions(bus, OFFERS_SUBJECT, AskOffers, self._offers),
            )
        finally:
            await asyncio.gather(*(each.stop() for each in self._running.values()))

    async def _connect(self, order: Connect) -> Link:
        async with self._ordering:
            links = await self._parts.links()
            if made := next((link for link in links if link.id == order.link_id), None):
                return made
            check_room(links)
            transport = await self._transport(order.transport)
            found = await transport.find(order)
            link = Link(
                id=order.link_id,
                transport=order.transport,
                remote=found.remote,
                channel=order.channel,
                member=found.member,
                since=await self._parts.bus.head(OFFICE),
            )
            await self._parts.change_links(partial(add_link, new=link), order.actor)
            with suppress(OfficeError):
                await transport.linked(link)
            await self._adjust()
            return link

    async def _disconnect(self, order: Disconnect) -> Link:
        async with self._ordering:
            link = link_named(await self._parts.links(), order.link)
            await self._remove(link, order.actor)
            await self._adjust()
            return link

    async def _offers(self, question: AskOffers) -> Offers:
        offered = await (await self._transport(question.transport)).offers()
        taken = {link.remote.id for link in await self._parts.links() if link.transport == question.transport}
        return Offers(offers=tuple(remote for remote in offered if remote.id not in taken))

    async def _remove(self, link: Link, actor: str) -> None:
        await self._parts.change_links(partial(remove_link, gone=link), actor)
        if running := self._running.get(link.transport):
            with suppress(OfficeError):
                await running.transport.unlinked(link)

    async def _transport(self, name: str) -> Transport:
        self._needed_until[transport_named(name).name] = time.monotonic() + _LINGER_SECONDS
        await self._adjust()
        return self._running[name].transport

    async def _keep_adjusting(self) -> None:
        while True:
            with suppress(Unavailable):
                await self._adjust()
            await asyncio.sleep(_LOOK_SECONDS)

    async def _adjust(self) -> None:
        async with self._adjusting:
            await self._remove_orphans()
            config, links = await self._parts.config.current(), await self._parts.links()
            if not self._has_tidied:
                await self._forget_states()
            for kind in TRANSPORTS.values():
                await self._adjust_one(kind, config, [link for link in links if link.transport == kind.name])

    async def _adjust_one(self, kind: TransportKind, config: Config, links: Sequence[Link]) -> None:
        is_asked_for = self._needed_until.get(kind.name, 0) > time.monotonic()
        is_needed = bool(links) or kind.is_started_by(config) or is_asked_for
        running = self._running.get(kind.name)
        if running and not (
            is_needed and kind.settings_in(running.transport.config) == kind.settings_in(config)
        ):
            await running.drain()
            await self._running.pop(kind.name).stop()
            await self._forget_states(kind.name)
        if is_needed:
            if kind.name not in self._running:
                self._running[kind.name] = Running(await make_transport(self._parts, kind, config))
            # Other settings, such as the owner's name, take effect without a restart.
            self._running[kind.name].transport.config = config
            await self._running[kind.name].serve(links)

    async def _remove_orphans(self) -> None:
        bus = self._parts.bus
        if (last := await bus.last_sequence(ROSTER_SUBJECT)) == self._roster_checked:
            return
        for link in await self._parts.links():
            since = await bus.history(ROSTER_SUBJECT, Payload, after=max(link.since, self._roster_checked))
            if has_lost_its_end(link, (event.payload for event in since)):
                await self._remove(link, SYSTEM)
        self._roster_checked = last

    async def _forget_states(self, *transports: str) -> None:
        """Of all transports, at the start: they are what an earlier process found."""
        for connection in await self._parts.connections.all():
            if connection.name.partition(".")[0] in (transports or TRANSPORTS):
                await self._parts.connections.forget(connection.name)
        self._has_tidied = True
