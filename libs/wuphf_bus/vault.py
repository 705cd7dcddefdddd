"""Secrets that the owner has given, under the office's key. Events only name them."""

from collections.abc import Iterable
from typing import Self

from cryptography.fernet import Fernet, InvalidToken
from nats.js.errors import KeyNotFoundError, NoKeysError
from nats.js.kv import KeyValue
from pydantic import SecretStr

from wuphf_bus.bus import Bus
from wuphf_bus.faults import nats_faults


class Vault:
    def __init__(self, bucket: KeyValue, key: SecretStr) -> None:
        self._bucket = bucket
        self._cipher = Fernet(key.get_secret_value())

    @classmethod
    async def open(cls, bus: Bus, key: SecretStr, bucket: str = "secrets") -> Self:
        return cls(await bus.bucket(bucket), key)

    async def put(self, name: str, secret: str) -> None:
        with nats_faults():
            await self._bucket.put(name, self._cipher.encrypt(secret.encode()))

    async def get(self, name: str) -> str | None:
        with nats_faults():
            try:
                return self._cipher.decrypt((await self._bucket.get(name)).value or b"").decode()
            except (KeyNotFoundError, InvalidToken):
                return None

    async def names(self) -> list[str]:
        with nats_faults():
            try:
                return sorted(await self._bucket.keys())
            except NoKeysError:
                return []

    async def remove(self, name: str) -> None:
        with nats_faults():
            await self._bucket.purge(name)

    async def some(self, keys: Iterable[str]) -> dict[str, str]:
        """By their names, without the task that a key may start with."""
        return {key.rpartition(".")[2]: secret for key in keys if (secret := await self.get(key))}
