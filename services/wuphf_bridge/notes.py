"""What the bridge remembers across restarts, and backups hold: positions, and who bears which name."""

from typing import Self

from nats.js.errors import KeyNotFoundError
from nats.js.kv import KeyValue

from wuphf_bus.bus import Bus
from wuphf_bus.faults import nats_faults
from wuphf_domain.ids import derive_id


class Notes:
    """A name may be any text. Values are not encrypted: a secret belongs in a `Vault`."""

    def __init__(self, bucket: KeyValue, scope: str = "") -> None:
        self._bucket = bucket
        self._scope = scope

    @classmethod
    async def open(cls, bus: Bus) -> Self:
        return cls(await bus.bucket("bridge-notes"))

    def of(self, scope: str) -> "Notes":
        return Notes(self._bucket, f"{self._scope}{scope}.")

    async def get(self, name: str) -> str | None:
        with nats_faults():
            try:
                return ((await self._bucket.get(self._key(name))).value or b"").decode()
            except KeyNotFoundError:
                return None

    async def put(self, name: str, value: str) -> None:
        with nats_faults():
            await self._bucket.put(self._key(name), value.encode())

    def _key(self, name: str) -> str:
        return self._scope + derive_id(name)
