"""What each process last found when it reached outside, for the health page."""

from contextlib import suppress
from datetime import UTC, datetime
from typing import Self

from nats.js.errors import KeyNotFoundError
from nats.js.kv import KeyValue

from wuphf_bus.bus import Bus
from wuphf_bus.faults import nats_faults
from wuphf_domain.connections import Connection, State
from wuphf_domain.errors import Unavailable

_BUCKET = "connections"


class Connections:
    def __init__(self, bus: Bus, bucket: KeyValue) -> None:
        self._bus = bus
        self._bucket = bucket

    @classmethod
    async def open(cls, bus: Bus) -> Self:
        return cls(bus, await bus.bucket(_BUCKET))

    async def report(self, name: str, state: State, detail: str = "") -> None:
        """It never fails, since the work that it reports on matters more. `detail` must hold no secret."""
        with suppress(Unavailable), nats_faults():
            before = await self._find(name)
            since = before.since if before and before.state == state else datetime.now(UTC)
            if (now := Connection(name=name, state=state, detail=detail, since=since)) != before:
                await self._bucket.put(name, now.model_dump_json().encode())

    async def forget(self, name: str) -> None:
        with nats_faults():
            if await self._find(name):
                await self._bucket.delete(name)

    async def all(self) -> list[Connection]:
        names = await self._bus.bucket_keys(_BUCKET)
        with nats_faults():
            return [found for name in names if (found := await self._find(name))]

    async def _find(self, name: str) -> Connection | None:
        try:
            return Connection.model_validate_json((await self._bucket.get(name)).value or b"")
        except KeyNotFoundError:
            return None
