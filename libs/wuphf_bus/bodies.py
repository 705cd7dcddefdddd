"""Bodies too large for one NATS message wait in the object store, and a reference travels instead."""

import re
import uuid

from nats.js import JetStreamContext
from nats.js.api import ObjectInfo, ObjectStoreConfig
from nats.js.errors import NotFoundError
from nats.js.object_store import ObjectStore

from wuphf_bus.faults import nats_faults
from wuphf_domain.errors import NotFound

# Under the server's 1 MiB even once a dead letter has wrapped it in base64.
INLINE_BYTES = 512 * 1024
BUCKET = ObjectStoreConfig(bucket="bodies", ttl=7 * 24 * 3600, max_bytes=1024**3)
BODIES, CHUNKS = f"OBJ_{BUCKET.bucket}", f"$O.{BUCKET.bucket}.C."

_REFERENCE = re.compile(rb'\{"dataref":"([0-9a-f]{32})"\}')


class Bodies:
    def __init__(self, jetstream: JetStreamContext, store: ObjectStore) -> None:
        self._jetstream = jetstream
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
                return await self._read(await self._store.get_info(reference[1].decode()))
            except NotFoundError:
                raise NotFound("The message's body is no longer in the object store.") from None

    async def release(self, message: bytes) -> None:
        if reference := _REFERENCE.fullmatch(message):
            with nats_faults():
                await self._store.delete(reference[1].decode())

    async def _read(self, body: ObjectInfo) -> bytes:
        """The client's own `get` would wait for ever for the chunks of a body that is released meanwhile."""
        chunks, after = [], 0
        for _ in range(body.chunks or 0):
            chunk = await self._jetstream.get_msg(BODIES, after + 1, f"{CHUNKS}{body.nuid}", next=True)
            chunks.append(chunk.data or b"")
            after = chunk.seq or 0
        return b"".join(chunks)
