"""Filling an empty bus from a backup, each event at its old sequence and each consumer at its old place."""

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import IO

import nats.errors
from cryptography.fernet import Fernet, InvalidToken, MultiFernet
from nats.js.api import AckPolicy, ConsumerConfig, Header, PubAck
from nats.js.errors import NotFoundError
from pydantic import SecretStr

from wuphf_bus.aggregates import Aggregates
from wuphf_bus.bus import Bus
from wuphf_bus.clients import ClientTokens, Sessions
from wuphf_bus.dumps import BUCKETS, KEPT, NUMBERED, Stored, read_messages
from wuphf_bus.envelope import Origin
from wuphf_bus.faults import nats_faults
from wuphf_bus.pulling import pull
from wuphf_bus.streams import WORK
from wuphf_bus.vault import Vault
from wuphf_domain.backups import ConsumerPosition, StreamCopy
from wuphf_domain.errors import Conflict, Unavailable
from wuphf_domain.office.desk import TurnDue, renew_lease
from wuphf_domain.office.roster import SYSTEM

_BATCH, _BATCH_BYTES = 500, 4 * 1024 * 1024
_BATCH_SECONDS = 60
# Headers that held only for the first publishing.
_CONDITIONS = "Nats-Expected-"


@asynccontextmanager
async def empty_bus(bus: Bus) -> AsyncIterator[None]:
    """Refuses one that an office has used, and leaves it empty again after a failure."""
    with nats_faults():
        for stream in KEPT:
            with suppress(NotFoundError):
                state = (await bus.jetstream.stream_info(stream)).state
                if state.last_seq or state.consumer_count:
                    raise Conflict(
                        f"The NATS server already holds an office: its stream {stream} is in use. "
                        "Restore onto an empty server or account, with no office running on it."
                    )
    try:
        yield
    except BaseException:
        for stream in KEPT:
            with suppress(nats.errors.Error, Unavailable):
                await bus.jetstream.delete_stream(stream)
        raise


async def load_streams(
    bus: Bus,
    copies: Mapping[str, StreamCopy],
    open_dump: Callable[[str], IO[bytes]],
    old_key: SecretStr,
    key: SecretStr,
) -> None:
    """What was encrypted under `old_key` is stored under `key`."""
    cipher = MultiFernet([Fernet(each.get_secret_value()) for each in (key, old_key)])
    await Vault.open(bus, key)
    await ClientTokens.open(bus, key)
    await Sessions.open(bus)
    with nats_faults():
        for stream, copy in copies.items():
            if stream in BUCKETS:
                await bus.bucket(stream.removeprefix("KV_"))
            loader = await _Loader.open(bus, stream, copy)
            with open_dump(stream) as dump:
                for stored, body in read_messages(dump):
                    if stream in BUCKETS:
                        with suppress(InvalidToken):
                            body = cipher.rotate(body)
                    await loader.add(stored, await bus.bodies.pack(body) if stream == WORK else body)
            await loader.finish()
    await _hand_turns_on(bus)


class _Loader:
    def __init__(self, bus: Bus, stream: str, copy: StreamCopy, filler: str, window: timedelta) -> None:
        self._bus = bus
        self._stream = stream
        self._copy = copy
        self._filler = filler
        self._window = window
        self._consumers = sorted(copy.consumers, key=lambda each: each.done_through)
        self._sequence = 0
        self._unconfirmed: list[asyncio.Future[PubAck]] = []
        self._unconfirmed_bytes = 0

    @classmethod
    async def open(cls, bus: Bus, stream: str, copy: StreamCopy) -> "_Loader":
        config = (await bus.jetstream.stream_info(stream)).config
        if stream == WORK and copy.last_sequence:
            # A dead letter is named after its work's sequence, so none may be given out again.
            await bus.jetstream.purge_stream(WORK, seq=copy.last_sequence + 1)
        filler = (config.subjects or [""])[0].replace(">", "gap")
        loader = cls(bus, stream, copy, filler, timedelta(seconds=config.duplicate_window))
        loader._sequence = await bus.head(stream)
        return loader

    async def add(self, stored: Stored, body: bytes) -> None:
        await self._advance_to(stored.sequence - 1)
        headers = {name: value for name, value in stored.headers.items() if not name.startswith(_CONDITIONS)}
        # Beyond the window an id may recur, and the server would drop the second as a repeat.
        if not self._is_recent(stored):
            headers.pop(Header.MSG_ID.value, None)
        await self._publish(stored.subject, body, headers)

    async def finish(self) -> None:
        await self._advance_to(self._copy.last_sequence)
        await self._confirm()

    def _is_recent(self, stored: Stored) -> bool:
        newest = self._copy.newest_at
        return bool(newest and stored.stored_at and newest - stored.stored_at < self._window)

    async def _advance_to(self, sequence: int) -> None:
        # The server alone gives out sequences, so a gap is made by storing something and deleting it.
        while self._stream in NUMBERED and self._sequence < sequence:
            await self._publish(self._filler, b"", {})
            await self._confirm()
            await self._bus.jetstream.delete_msg(self._stream, self._sequence)
        while self._consumers and self._consumers[0].done_through <= sequence:
            await self._confirm()
            await _acknowledge_all(self._bus, self._stream, self._consumers.pop(0))

    async def _publish(self, subject: str, body: bytes, headers: dict[str, str]) -> None:
        sent = await self._bus.jetstream.publish_async(subject, body, headers=headers or None)
        self._unconfirmed.append(sent)
        self._sequence += 1
        self._unconfirmed_bytes += len(body)
        if len(self._unconfirmed) >= _BATCH or self._unconfirmed_bytes >= _BATCH_BYTES:
            await self._confirm()

    async def _confirm(self) -> None:
        async with asyncio.timeout(_BATCH_SECONDS):
            acks = await asyncio.gather(*self._unconfirmed)
        if [ack.seq for ack in acks] != list(range(self._sequence - len(acks) + 1, self._sequence + 1)):
            raise Conflict(f"Something else is writing to the stream {self._stream}. Stop it, and try again.")
        self._unconfirmed, self._unconfirmed_bytes = [], 0


async def _acknowledge_all(bus: Bus, stream: str, position: ConsumerPosition) -> None:
    """A start sequence would be quicker, but its service could then never configure the consumer again."""
    config = ConsumerConfig(
        durable_name=position.name,
        filter_subject=position.subject,
        ack_policy=AckPolicy.EXPLICIT,
        max_ack_pending=10 * _BATCH,
    )
    consumer = await bus.jetstream.add_consumer(stream, config)
    subscription = await bus.jetstream.pull_subscribe_bind(position.name, stream)
    left = consumer.num_pending
    while left and (batch := await pull(subscription, _BATCH, _BATCH_SECONDS)):
        for message in batch[:-1]:
            await message.ack()
        await batch[-1].ack_sync(_BATCH_SECONDS)
        left = batch[-1].metadata.num_pending
    await subscription.unsubscribe()


async def _hand_turns_on(bus: Bus) -> None:
    """No runner holds a lease here, and a desk may have been woken after the work queue was copied."""
    aggregates, origin = Aggregates(bus), Origin(SYSTEM)
    for agent in (await aggregates.roster()).members:
        desk = await aggregates.desk(agent)
        if desk.running:
            expire = partial(renew_lease, turn=desk.running, lease_until=datetime.now(UTC))
            await aggregates.change_desk(agent, expire, origin)
        if desk.running or desk.waiting:
            await bus.append(TurnDue(agent=agent), origin)
