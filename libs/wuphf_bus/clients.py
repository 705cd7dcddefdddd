"""Outside MCP clients: their tokens, of which only hashes are kept, and what their sessions have seen."""

import hmac
from contextlib import suppress
from datetime import datetime
from typing import Self

from cryptography.fernet import Fernet, InvalidToken
from nats.js.errors import KeyNotFoundError, KeyWrongLastSequenceError
from nats.js.kv import KeyValue
from pydantic import SecretStr

from wuphf_bus.bus import Bus
from wuphf_bus.faults import nats_faults
from wuphf_bus.grants import token_digest
from wuphf_domain.errors import KeyReused, NotFound
from wuphf_domain.office.clients import Client, NewToken, Session
from wuphf_domain.office.steps import ToolCalled
from wuphf_domain.payloads import Value
from wuphf_domain.text import one_line

TOKEN_PREFIX = "wuphf-client-"

_TOKENS = "client-tokens"
_SESSION_KEPT_SECONDS = 7 * 24 * 3600


class _Entry(Value):
    client: Client
    # The entry stays, or a repeat of the request that made the token would bring it back.
    is_revoked: bool = False


class ClientTokens:
    def __init__(self, bus: Bus, bucket: KeyValue, key: SecretStr) -> None:
        self._bus = bus
        self._bucket = bucket
        self._key = key.get_secret_value().encode()
        self._cipher = Fernet(self._key)

    @classmethod
    async def open(cls, bus: Bus, key: SecretStr) -> Self:
        return cls(bus, await bus.bucket(_TOKENS), key)

    async def make(self, name: str, request_id: str, now: datetime) -> NewToken:
        """The token follows from the request and the office's key, so a repeat can be given it again."""
        token = TOKEN_PREFIX + hmac.new(self._key, f"client {request_id}".encode(), "sha256").hexdigest()
        digest = token_digest(token)
        entry = _Entry(client=Client(id=digest[:12], name=name, created_at=now))
        with nats_faults(), suppress(KeyWrongLastSequenceError):
            await self._bucket.create(digest, self._sealed(entry))
        stored = await self._entry(digest)
        if stored is None or stored.is_revoked or stored.client.name != name:
            raise KeyReused
        return NewToken(**dict(stored.client), token=token)

    async def find(self, token: str) -> Client | None:
        entry = await self._entry(token_digest(token))
        return entry.client if entry and not entry.is_revoked else None

    async def valid(self) -> list[Client]:
        clients = [entry.client for entry in (await self._entries()).values() if not entry.is_revoked]
        return sorted(clients, key=lambda client: client.created_at)

    async def revoke(self, client_id: str) -> Client:
        for digest, entry in (await self._entries()).items():
            if entry.client.id == client_id:
                with nats_faults():
                    await self._bucket.put(digest, self._sealed(_Entry(client=entry.client, is_revoked=True)))
                return entry.client
        raise NotFound(f"No token has the id '{one_line(client_id, 64)}'. GET /api/clients lists them.")

    async def _entries(self) -> dict[str, _Entry]:
        digests = await self._bus.bucket_keys(_TOKENS)
        return {digest: entry for digest in digests if (entry := await self._entry(digest))}

    async def _entry(self, digest: str) -> _Entry | None:
        with nats_faults():
            try:
                stored = await self._bucket.get(digest)
                return _Entry.model_validate_json(self._cipher.decrypt(stored.value or b""))
            except (KeyNotFoundError, InvalidToken):
                return None

    def _sealed(self, entry: _Entry) -> bytes:
        return self._cipher.encrypt(entry.model_dump_json().encode())


class Sessions:
    """One value a session, so that a call costs the same however many came before it."""

    def __init__(self, bucket: KeyValue) -> None:
        self._bucket = bucket

    @classmethod
    async def open(cls, bus: Bus) -> Self:
        return cls(await bus.bucket("client-sessions", ttl=_SESSION_KEPT_SECONDS))

    async def find(self, session_id: str) -> Session:
        return (await self._latest(session_id))[0]

    async def remember(self, session_id: str, call_id: str, call: ToolCalled) -> None:
        while True:
            session, revision = await self._latest(session_id)
            value = session.after(call_id, call).model_dump_json(exclude_defaults=True).encode()
            with nats_faults(), suppress(KeyWrongLastSequenceError):
                await self._bucket.update(session_id, value, last=revision)
                return

    async def _latest(self, session_id: str) -> tuple[Session, int]:
        with nats_faults():
            try:
                stored = await self._bucket.get(session_id)
            except KeyNotFoundError:
                return Session(), 0
        return Session.model_validate_json(stored.value or b"{}"), stored.revision or 0
