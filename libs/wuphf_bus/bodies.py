"""Bodies too large for one NATS message wait in the object store, and a reference travels instead."""

import re
import uuid

from nats.js.api import ObjectStoreConfig
from nats.js.errors import NotFoundError
from nats.js.object_store import ObjectStore

from wuphf_bus.faults import nats_faults
from wuphf_domain.errors import NotFound

# Under the server's 1 MiB even once a dead letter has wrapped it in base64.
INLINE_BYTES = 512 * 1024
BUCKET = ObjectStoreConfig(bucket="bodies", ttl=7 * 24 * 3600, max_bytes=1024**3)

_REFERENCE = re.compile(rb'\{"dataref":"([0-9a-f]{32})"\}')


class Bodies:
    def __init__(self, store: ObjectStore) -> None:
        self._store = store

    async def pack(self, body: bytes) -> bytes:
        if len(body) <= INLINE_BYTES:
            return body
        name = uuid.uuid4().hex
        with nats_faults():
            await self._store.put(name, body)
        return b'{"dataref":"%b"}' % name.encode()

    async def unpack(self, message: bytes) -> bytes:
        if not (reference := _REFERENCE.fullmatch(message)):
            return message
        with nats_faults():
            try:
                return (await self._store.get(reference[1].decode())).data or b""
            except NotFoundError:
                raise NotFound("The message's body is no longer in the object store.") from None

    async def release(self, message: bytes) -> None:
        if reference := _REFERENCE.fullmatch(message):
            with nats_faults():
                await self._store.delete(reference[1].decode())
