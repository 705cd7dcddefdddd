"""Turn tokens. The bucket holds a token's hash, and what it stands for under the office's key."""

import hashlib
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Self

from cryptography.fernet import Fernet, InvalidToken
from nats.js.errors import KeyNotFoundError
from nats.js.kv import KeyValue
from pydantic import SecretStr

from wuphf_bus.bus import Bus
from wuphf_bus.faults import nats_faults
from wuphf_domain.errors import Unavailable
from wuphf_domain.office.steps import TurnGrant

# Only housekeeping, for a runner that died: a grant is void once its attempt is over.
# A turn may span a laptop's sleep of weeks.
_KEPT_SECONDS = 90 * 24 * 3600


class Grants:
    def __init__(self, bucket: KeyValue, key: SecretStr) -> None:
        self._bucket = bucket
        self._cipher = Fernet(key.get_secret_value())

    @classmethod
    async def open(cls, bus: Bus, key: SecretStr) -> Self:
        return cls(await bus.bucket("turn-tokens", ttl=_KEPT_SECONDS), key)

    @asynccontextmanager
    async def token_for(self, grant: TurnGrant) -> AsyncIterator[str]:
        token = secrets.token_urlsafe(32)
        with nats_faults():
            await self._bucket.put(
                token_digest(token), self._cipher.encrypt(grant.model_dump_json().encode())
            )
        try:
            yield token
        finally:
            with suppress(Unavailable), nats_faults():
                await self._bucket.delete(token_digest(token))

    async def find(self, token: str) -> TurnGrant | None:
        with nats_faults():
            try:
                entry = await self._bucket.get(token_digest(token))
                return TurnGrant.model_validate_json(self._cipher.decrypt(entry.value or b""))
            except (KeyNotFoundError, InvalidToken):
                return None


def token_digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
