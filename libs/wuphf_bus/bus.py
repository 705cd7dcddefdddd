"""A connection to the office's streams: append to them, and read back what they hold."""

import logging
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import nats.errors
from cachetools import TTLCache
from nats.aio.client import Client
from nats.js import JetStreamContext
from nats.js.api import Header, PubAck, RawStreamMsg
from nats.js.errors import NotFoundError
from nats.js.kv import KeyValue

from wuphf_bus.bodies import Bodies
from wuphf_bus.draining import Drain
from wuphf_bus.envelope import Envelope, Origin, P, Recorded, enclose, unseal
from wuphf_bus.faults import nats_faults, patiently
from wuphf_bus.replies import Replies
from wuphf_bus.stand_ins import is_restated
from wuphf_bus.streams import OFFICE, WORK, provide_bodies, provide_streams, replicate, stream_of
from wuphf_bus.telemetry.metrics import PUBLISHED
from wuphf_bus.telemetry.tracing import Tracer
from wuphf_domain.errors import Invalid, KeyReused, Unavailable
from wuphf_domain.forgetting.purges import StandIn, stand_in_subject
from wuphf_domain.payloads import Payload

log = logging.getLogger(__name__)

_NO_SUCH_MESSAGE = 10037
# As long as a server would know it for a repeat.
_QUEUED_SECONDS = 120


class Bus:
    def __init__(
        self, client: Client, name: str, bodies: Bodies, replies: Replies, replicas: int = 1
    ) -> None:
        self.name = name
        self.drain = Drain()
        self.tracer = Tracer()
        self._replicas = replicas
        self.bodies = bodies
        self.replies = replies
        self._client = client
        self._jetstream = client.jetstream()
        self._queued = TTLCache[str, int](maxsize=10_000, ttl=_QUEUED_SECONDS)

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
        if once is not None and self._replicas > 1 and stream_of(payload.subject) == WORK:
            return await self._queue_in_cluster(payload, origin, once)
        headers = {}
        if once is not None:
            headers[Header.MSG_ID.value] = once
        if expect is not None:
            headers[Header.EXPECTED_LAST_SUBJECT_SEQUENCE.value] = str(expect)
        envelope = enclose(payload, origin, self.name, once)
        return (await self.store(envelope, envelope.sealed(), headers)).seq

    async def _queue_in_cluster(self, work: Payload, origin: Origin, once: str) -> int:
        """Repeats are caught here, and only this process's: all work is safe to do again.

        A server that restarts forgets the ids of work that is done. It would store a repeat that its peers
        drop, and from then on they would number the queue differently.
        """
        if (sequence := self._queued.get(once)) is None:
            envelope = enclose(work, origin, self.name, once)
            sequence = self._queued[once] = (await self.store(envelope, envelope.sealed(), {})).seq
        return sequence

    async def append_once(self, payload: Payload, origin: Origin, once: str) -> int:
        """For an id that a caller chose. The server says yes to one that is reused, and stores nothing."""
        envelope = enclose(payload, origin, self.name, once)
        stored = await self.store(envelope, envelope.sealed(), {Header.MSG_ID.value: once})
        if stored.duplicate:
            first = await self.at(payload.subject, Payload, stored.seq)
            if first is None or first.payload != payload:
                raise KeyReused
        return stored.seq

    async def store(self, envelope: Envelope, body: bytes, headers: dict[str, str]) -> PubAck:
        with nats_faults():
            stored = await self.jetstream.publish(envelope.data.subject, body, headers=headers or None)
        if not stored.seq:
            raise Unavailable("The cluster is still storing the first copy of this message.")
        if not stored.duplicate:
            PUBLISHED.labels(envelope.type).inc()
            self.tracer.published(envelope)
        return stored

    async def bucket(self, name: str, ttl: float | None = None) -> KeyValue:
        with nats_faults():
            try:
                found = await self.jetstream.key_value(name)
            except NotFoundError:
                return await self.jetstream.create_key_value(bucket=name, ttl=ttl, replicas=self._replicas)
            await replicate(self.jetstream, f"KV_{name}", self._replicas)
            return found

    async def bucket_keys(self, name: str) -> list[str]:
        """In order, deleted ones included.

        The client's own `keys` finds none at all if the server's count of what is left to deliver overtakes
        the deliveries.
        """
        with nats_faults():
            stream = await self.jetstream.stream_info(f"KV_{name}", subjects_filter=">")
        return sorted(subject.removeprefix(f"$KV.{name}.") for subject in stream.state.subjects or ())

    async def last(self, subject: str, kind: type[P]) -> Recorded[P] | None:
        stored = await self._stored(subject)
        return unseal(stored.data or b"", kind, stored.seq or 0) if stored else None

    async def at(self, subject: str, kind: type[P], sequence: int) -> Recorded[P] | None:
        stored = await self._stored(subject, sequence - 1)
        if stored and stored.seq == sequence and not is_restated(stored.headers):
            return unseal(stored.data or b"", kind, sequence)
        sealed = (await self.stand_ins(subject, sequence - 1)).get(sequence)
        return unseal(sealed, kind, sequence) if sealed else None

    async def last_sequence(self, subject: str) -> int:
        stored = await self._stored(subject)
        return (stored.seq or 0) if stored else 0

    async def history(self, subject: str, kind: type[P], after: int = 0) -> list[Recorded[P]]:
        """One aggregate's events. What cannot be read is passed over: the projector reports it."""
        found = {stored.seq or 0: stored.data or b"" async for stored in self._all_stored(subject, after)}
        events = []
        for sequence, sealed in sorted((found | await self.stand_ins(subject, after)).items()):
            with suppress(Invalid):
                events.append(unseal(sealed, kind, sequence))
        return events

    async def stand_ins(self, subject: str, after: int) -> dict[int, bytes]:
        """By their sequences, what is left of the subject's events that a purge has erased."""
        found = {}
        if stream_of(subject) == OFFICE and await self.last_sequence(stand_in_subject(subject)) > after:
            async for stored in self._all_stored(stand_in_subject(subject), after):
                with suppress(Invalid):
                    if (stand_in := unseal(stored.data or b"", StandIn).payload).sequence > after:
                        found[stand_in.sequence] = stand_in.sealed.encode()
        return found

    async def head(self, stream: str) -> int:
        with nats_faults():
            return (await self.jetstream.stream_info(stream)).state.last_seq

    async def count(self, stream: str) -> int:
        """How many messages a stream holds now. On the work queue, that is the work not yet done."""
        with nats_faults():
            return (await self.jetstream.stream_info(stream)).state.messages

    async def stored_after(self, stream: str, after: int, subject: str = ">") -> RawStreamMsg | None:
        """A stream's first message after a sequence, byte for byte."""
        with nats_faults(), suppress(NotFoundError):
            return await self.jetstream.get_msg(stream, after + 1, subject, next=True)
        return None

    async def _all_stored(self, subject: str, after: int) -> AsyncIterator[RawStreamMsg]:
        while stored := await self._stored(subject, after):
            after = stored.seq or 0
            if not is_restated(stored.headers):
                yield stored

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
async def connect(url: str, name: str, replicas: int = 1, ca_file: Path | None = None) -> AsyncIterator[Bus]:
    """Wait for the server, and stay connected through its restarts. A cluster's URLs are joined by commas."""
    client, replies, reported = Client(), Replies(), {""}

    async def report(error: Exception) -> None:
        if str(error) not in reported:
            reported.add(str(error))
            log.warning("NATS: %s", error)

    async def on_reconnect() -> None:
        reported.clear()

    async def prepare() -> Bodies:
        with nats_faults():
            await provide_streams(client.jetstream(), replicas)
            return Bodies(client.jetstream(), await provide_bodies(client.jetstream(), replicas))

    await client.connect(
        [each.strip() for each in url.split(",")],
        # Given a context, the client insists on TLS, and the file may be meant for OpenSearch alone.
        tls=ssl.create_default_context(cafile=ca_file) if ca_file and url.startswith("tls://") else None,
        name=f"wuphf-{name}",
        max_reconnect_attempts=-1,
        reconnect_time_wait=0.2,  # type: ignore[arg-type]  # Declared an int, used as seconds to sleep.
        ping_interval=5,
        error_cb=report,
        disconnected_cb=replies.abandon,
        reconnected_cb=on_reconnect,
    )
    try:
        await replies.listen(client)
        yield Bus(client, name, await patiently(prepare), replies, replicas)
    finally:
        with suppress(nats.errors.Error, OSError):
            await client.close()
