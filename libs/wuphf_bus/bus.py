"""A connection to the office's streams: append to them, and read back what they hold."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import nats.errors
from nats.aio.client import Client
from nats.js import JetStreamContext
from nats.js.api import Header, RawStreamMsg
from nats.js.errors import NotFoundError

from wuphf_bus.bodies import BUCKET, Bodies
from wuphf_bus.envelope import Origin, P, Recorded, seal, unseal
from wuphf_bus.faults import nats_faults, patiently
from wuphf_bus.replies import Replies
from wuphf_bus.streams import STREAMS, stream_of
from wuphf_domain.errors import Invalid, Unavailable
from wuphf_domain.payloads import Payload

log = logging.getLogger(__name__)

_NO_SUCH_MESSAGE = 10037


class Bus:
    def __init__(self, client: Client, name: str, bodies: Bodies, replies: Replies) -> None:
        self.name = name
        self.bodies = bodies
        self.replies = replies
        self._client = client
        self._jetstream = client.jetstream()

    @property
    def is_connected(self) -> bool:
        return self._client.is_connected

    @property
    def core(self) -> Client:
        self._require_connection()
        return self._client

    @property
    def jetstream(self) -> JetStreamContext:
        self._require_connection()
        return self._jetstream

    def _require_connection(self) -> None:
        # The client would buffer while it reconnects; callers are better told at once.
        if not self.is_connected:
            raise Unavailable("NATS is not answering (reconnecting).")

    async def append(
        self, payload: Payload, origin: Origin, *, once: str | None = None, expect: int | None = None
    ) -> int:
        """Store a payload, and return its sequence.

        A repeat with the same `once` stores nothing, and returns the first sequence. With `expect`, raise
        `Raced` unless that is the last sequence on the payload's subject (0 for none).
        """
        headers = {}
        if once is not None:
            headers[Header.MSG_ID.value] = once
        if expect is not None:
            headers[Header.EXPECTED_LAST_SUBJECT_SEQUENCE.value] = str(expect)
        body = seal(payload, origin, self.name, once)
        with nats_faults():
            return (await self.jetstream.publish(payload.subject, body, headers=headers or None)).seq

    async def last(self, subject: str, kind: type[P]) -> Recorded[P] | None:
        stored = await self._stored(subject)
        return unseal(stored.data or b"", kind, stored.seq or 0) if stored else None

    async def at(self, subject: str, kind: type[P], sequence: int) -> Recorded[P] | None:
        stored = await self._stored(subject, sequence - 1)
        return unseal(stored.data or b"", kind, sequence) if stored and stored.seq == sequence else None

    async def last_sequence(self, subject: str) -> int:
        stored = await self._stored(subject)
        return (stored.seq or 0) if stored else 0

    async def history(self, subject: str, kind: type[P], after: int = 0) -> list[Recorded[P]]:
        """One aggregate's events. What cannot be read is passed over: the projector reports it."""
        events = []
        while stored := await self._stored(subject, after):
            after = stored.seq or 0
            with suppress(Invalid):
                events.append(unseal(stored.data or b"", kind, after))
        return events

    async def head(self, stream: str) -> int:
        with nats_faults():
            return (await self.jetstream.stream_info(stream)).state.last_seq

    async def count(self, stream: str) -> int:
        """How many messages a stream holds now. On the work queue, that is the work not yet done."""
        with nats_faults():
            return (await self.jetstream.stream_info(stream)).state.messages

    async def _stored(self, subject: str, after: int | None = None) -> RawStreamMsg | None:
        """The subject's first message after a sequence, or else its last."""
        with nats_faults():
            try:
                if after is None:
                    return await self.jetstream.get_last_msg(stream_of(subject), subject)
                return await self.jetstream.get_msg(stream_of(subject), after + 1, subject, next=True)
            except NotFoundError as error:
                if error.err_code != _NO_SUCH_MESSAGE:
                    raise
                return None


@asynccontextmanager
async def connect(url: str, name: str) -> AsyncIterator[Bus]:
    """Wait for the server, and stay connected through its restarts."""
    client, replies, reported = Client(), Replies(), {""}

    async def report(error: Exception) -> None:
        if str(error) not in reported:
            reported.add(str(error))
            log.warning("NATS: %s", error)

    async def on_reconnect() -> None:
        reported.clear()

    async def prepare() -> Bodies:
        jetstream = client.jetstream()
        with nats_faults():
            for stream in STREAMS:
                try:
                    await jetstream.stream_info(str(stream.name))
                except NotFoundError:
                    await jetstream.add_stream(stream)
            return Bodies(await jetstream.create_object_store(str(BUCKET.bucket), BUCKET))

    await client.connect(
        url,
        name=f"wuphf-{name}",
        max_reconnect_attempts=-1,
        reconnect_time_wait=0.2,  # type: ignore[arg-type]  # Declared an int, used as seconds to sleep.
        ping_interval=10,
        error_cb=report,
        disconnected_cb=replies.abandon,
        reconnected_cb=on_reconnect,
    )
    try:
        await replies.listen(client)
        yield Bus(client, name, await patiently(prepare), replies)
    finally:
        with suppress(nats.errors.Error, OSError):
            await client.close()
