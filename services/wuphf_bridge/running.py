"""One transport at work: its listener, and a pump for each of its links."""

import asyncio
import importlib
from collections.abc import Iterable, Sequence

from wuphf_bridge.office import Office, Parts
from wuphf_bridge.outbound import Outbound
from wuphf_bridge.persisting import Setbacks
from wuphf_bridge.transport import Transport
from wuphf_bridge.typing_signs import show_typing
from wuphf_bus.draining import Drain
from wuphf_domain.bridges.kinds import TransportKind
from wuphf_domain.bridges.links import Link
from wuphf_domain.errors import Unavailable
from wuphf_domain.office.config import Config

_DRAIN_SECONDS = 3


async def make_transport(parts: Parts, kind: TransportKind, config: Config) -> Transport:
    """`wuphf_bridge.NAME.TRANSPORT`. It is imported only now, so an office without it pays nothing."""
    package = await asyncio.to_thread(importlib.import_module, f"wuphf_bridge.{kind.name}")
    transport: Transport = package.TRANSPORT(Office(parts, kind.name), config)
    return transport


class Running:
    def __init__(self, transport: Transport) -> None:
        self.transport = transport
        self._office = transport.office
        self._drain = Drain()
        self._listening = asyncio.create_task(self._listen())
        self._pumps: dict[str, tuple[Link, Outbound, list[asyncio.Task[None]]]] = {}
        self._office.on_mended = self._try_now

    async def serve(self, links: Sequence[Link]) -> None:
        """These, and no others."""
        for gone in self._pumps.keys() - {link.id for link in links}:
            link, _, tasks = self._pumps.pop(gone)
            await _end(tasks)
            await self._office.parts.connections.forget(link.connection)
        for link in links:
            if link.id not in self._pumps:
                pump = Outbound(self.transport, link, self._drain)
                tasks = [
                    asyncio.create_task(pump.run()),
                    asyncio.create_task(show_typing(self.transport, link)),
                ]
                self._pumps[link.id] = (link, pump, tasks)

    async def drain(self) -> None:
        """Before another takes its place, which would send again what had been cut off."""
        self._drain.begun.set()
        await self._drain.over(_DRAIN_SECONDS)

    async def stop(self) -> None:
        await _end([self._listening, *(task for _, _, tasks in self._pumps.values() for task in tasks)])
        await self.transport.close()

    def _try_now(self, link: Link) -> None:
        if link.id in self._pumps:
            self._pumps[link.id][1].setbacks.try_now()

    async def _listen(self) -> None:
        office = self._office
        setbacks = Setbacks(office.parts, office.transport)
        await office.parts.connections.report(office.transport, "connecting")
        while True:
            times_up = office.times_up
            try:
                await self.transport.listen()
                raise Unavailable("The connection has ended.")
            except Exception as error:
                if office.times_up > times_up:
                    setbacks.start_afresh()
                await setbacks.sit_out(error)


async def _end(tasks: Iterable[asyncio.Task[None]]) -> None:
    for task in (ending := list(tasks)):
        task.cancel()
    await asyncio.gather(*ending, return_exceptions=True)
