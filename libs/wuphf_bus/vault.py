"""Secrets that the owner has given, under the office's key. Events only name them."""

from collections.abc import Iterable
from typing import Self

from cryptography.fernet import Fernet, InvalidToken
from nats.js.errors import KeyNotFoundError
from nats.js.kv import KeyValue
from pydantic import SecretStr

from wuphf_bus.bus import Bus
from wuphf_bus.faults import nats_faults


class Vault:
    def __init__(self, bus: Bus, name: str, bucket: KeyValue, key: SecretStr) -> None:
        self._bus = bus
        self._name = name
        self._bucket = bucket
        self._cipher = Fernet(key.get_secret_value())

    @classmethod
    async def open(cls, bus: Bus, key: SecretStr, bucket: str = "secrets") -> Self:
        return cls(bus, bucket, await bus.bucket(bucket), key)

    async def put(self, name: str, secret: str) -> None:
        with nats_faults():
            await self._bucket.put(name, self._cipher.encrypt(secret.encode()))

    async def get(self, name: str) -> str | None:
        try:
            return self._cipher.decrypt(await self._sealed(name) or b"").decode()
        except InvalidToken:
            return None

    async def names(self) -> list[str]:
        return [name for name in await self._bus.bucket_keys(self._name) if await self._sealed(name)]

    async def all(self) -> dict[str, str]:
        names = await self._bus.bucket_keys(self._name)
        return {name: secret for name in names if (secret := await self.get(name))}

    async def remove(self, name: str) -> None:
        with nats_faults():
            await self._bucket.purge(name)

    async def some(self, keys: Iterable[str]) -> dict[str, str]:
        """By their names, without the task that a key may start with."""
        return {key.rpartition(".")[2]: secret for key in keys if (secret := await self.get(key))}

    async def _sealed(self, name: str) -> bytes | None:
        with nats_faults():
            try:
                return (await self._bucket.get(name)).value
            except KeyNotFoundError:
                return None
