"""Reading a stream in order, from a position that the reader keeps.

A durable consumer will not do for that: it redelivers out of order, so "skip up to my position" loses events.
"""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import partial

import nats.errors
from nats.aio.msg import Msg
from nats.js import JetStreamContext
from nats.js.api import AckPolicy, ConsumerConfig, DeliverPolicy

from wuphf_bus.bus import Bus
from wuphf_bus.envelope import Recorded, unseal
from wuphf_bus.faults import described, nats_faults, patiently
from wuphf_bus.gaps import Gaps
from wuphf_bus.pulling import pull
from wuphf_bus.stand_ins import is_no_news
from wuphf_bus.streams import OFFICE
from wuphf_domain.errors import Invalid, Unavailable
from wuphf_domain.payloads import Payload

_BATCH = 500
_FORGOTTEN_AFTER_SECONDS = 30
_CHECK_AFTER_QUIET_SECONDS = 5


@dataclass
class Stretch:
    """The next part of a stream. It is empty if nothing came in time."""

    through: int
    events: list[Recorded[Payload]] = field(default_factory=list)
    unreadable: list[tuple[Msg, str]] = field(default_factory=list)
    # Events after these that are already there.
    left: int = 0


class Follower:
    """After `Unavailable`, a follower is spent: open another from the last position."""

    def __init__(self, subscription: JetStreamContext.PullSubscription, after: int, gaps: Gaps) -> None:
        self.position = after
        self._gaps = gaps
        self._subscription = subscription
        self._delivered = 0
        self._quiet_seconds = 0.0

    async def read(self, seconds: float = 1) -> Stretch:
        stretch = Stretch(self.position)
        for message in await self.read_raw(seconds):
            if (sequence := message.metadata.sequence.stream) > stretch.through + 1:
                stretch.events += await self._gaps.between(stretch.through, sequence)
            stretch.through, stretch.left = sequence, message.metadata.num_pending
            if is_no_news(message):
                continue
            try:
                stretch.events.append(unseal(message.data, Payload, stretch.through))
            except Invalid as error:
                stretch.unreadable.append((message, error.message))
        self.position = stretch.through
        return stretch

    async def read_raw(self, seconds: float) -> list[Msg]:
        messages = await pull(self._subscription, _BATCH, seconds)
        if not messages:
            await self._check_alive(seconds)
        for message in messages:
            self._delivered += 1
            if message.metadata.sequence.consumer != self._delivered:
                raise Unavailable("A delivery from NATS went missing.")
        return messages

    async def _check_alive(self, waited: float) -> None:
        """A consumer that the server has dropped looks just like a quiet stream."""
        self._quiet_seconds += waited
        if self._quiet_seconds >= _CHECK_AFTER_QUIET_SECONDS:
            self._quiet_seconds = 0
            with nats_faults():
                await described(self._subscription.consumer_info())


@asynccontextmanager
async def follow(bus: Bus, stream: str, after: int, subject: str | None = None) -> AsyncIterator[Follower]:
    config = ConsumerConfig(
        deliver_policy=DeliverPolicy.BY_START_SEQUENCE,
        opt_start_seq=after + 1,
        filter_subject=subject,
        ack_policy=AckPolicy.NONE,
        inactive_threshold=_FORGOTTEN_AFTER_SECONDS,
        mem_storage=True,
        num_replicas=1,
    )
    with nats_faults():
        consumer = await bus.jetstream.add_consumer(stream, config)
        subscription = await bus.jetstream.pull_subscribe_bind(consumer.name, stream)
    try:
        yield Follower(subscription, after, Gaps(bus, is_whole_office=stream == OFFICE and not subject))
    finally:
        with suppress(nats.errors.Error):
            await subscription.unsubscribe()


@asynccontextmanager
async def watch(
    bus: Bus, after: Mapping[str, int], subject: str | None = None
) -> AsyncIterator[asyncio.Queue[tuple[str, Recorded[Payload]]]]:
    """Several streams' events as they come, each with its stream's name, through restarts of the server."""
    positions = dict(after)
    events: asyncio.Queue[tuple[str, Recorded[Payload]]] = asyncio.Queue(_BATCH)

    async def relay(stream: str) -> None:
        async with follow(bus, stream, positions[stream], subject) as follower:
            while True:
                for event in (await follower.read(_CHECK_AFTER_QUIET_SECONDS)).events:
                    await events.put((stream, event))
                positions[stream] = follower.position

    relays = [asyncio.create_task(patiently(partial(relay, stream))) for stream in positions]
    try:
        yield events
    finally:
        for task in relays:
            task.cancel()
