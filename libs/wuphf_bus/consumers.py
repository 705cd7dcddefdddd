"""Durable consumers: fetching, heartbeats, retries, dead letters, acknowledgements and shutdown.

Delivery is at least once, so a handler's effects must be idempotent. What it raises decides what happens:

    Unavailable     tried again for as long as it takes; a server that is down is not a poison message
    NotYet          handed back, to come again in a second without holding a slot meanwhile
    Refusal         a dead letter at once
    anything else   a dead letter after `TRIES`
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Generic

import nats.errors
from nats.aio.msg import Msg
from nats.js.api import AckPolicy, ConsumerConfig, ConsumerInfo

from wuphf_bus.bus import Bus
from wuphf_bus.dead_letters import bury
from wuphf_bus.envelope import P, Recorded, unseal
from wuphf_bus.faults import described, nats_faults, patiently
from wuphf_bus.pulling import pull
from wuphf_bus.replies import REPLY_HEADER, Answer
from wuphf_bus.requests import respond
from wuphf_bus.stand_ins import without_restated
from wuphf_bus.stranded import Rescue
from wuphf_bus.streams import WORK, stream_of
from wuphf_bus.telemetry.logs import correlation_id
from wuphf_bus.telemetry.metrics import HANDLED, HANDLING
from wuphf_domain.errors import OfficeError, Refusal, Unavailable
from wuphf_domain.operations import Done

log = logging.getLogger(__name__)

TRIES = 3
# How long a dead process's messages wait before they are handed to another.
_ACK_SECONDS = 8
_HEARTBEAT_SECONDS = 2
# Work is pushed to a waiting fetch. One ends only to check on the consumer: ever more seldom, if idle.
_FIRST_IDLE_SECONDS, _LONGEST_IDLE_SECONDS = 2, 12
_NOT_YET_SECONDS = 1

# Returns, for each message, what its sender is told.
BatchHandler = Callable[[Sequence[Recorded[P]]], Awaitable[Sequence[Answer]]]


class NotYet(Exception):
    """The work cannot be done now, and must not be forgotten."""


@dataclass(frozen=True)
class Durable(Generic[P]):
    name: str
    subject: str
    kind: type[P]
    batch: int = 1
    # Batches that one process handles at a time.
    concurrency: int = 1
    # One message at a time among all processes, so that even a redelivery keeps the stream's order.
    strict_order: bool = False

    @property
    def stream(self) -> str:
        return stream_of(self.subject)


def singly(handler: Callable[[Recorded[P]], Awaitable[None]]) -> BatchHandler[P]:
    async def handle(batch: Sequence[Recorded[P]]) -> Sequence[Answer]:
        for recorded in batch:
            await handler(recorded)
        return [Done()] * len(batch)

    return handle


async def backlog(bus: Bus, durable: Durable[P]) -> int:
    """How many messages the consumer has yet to finish."""
    newest = await bus.last_sequence(durable.subject)
    info = await _info(bus, durable)
    # The server counts a new message a moment after it has acknowledged it.
    is_behind = newest > (info.ack_floor.stream_seq if info.ack_floor else 0)
    return max((info.num_pending or 0) + (info.num_ack_pending or 0), int(is_behind))


async def consume(bus: Bus, durable: Durable[P], handler: BatchHandler[P]) -> None:
    """Handle messages until cancelled."""
    await _Consumer(bus, durable, handler).run()


class _Consumer(Generic[P]):
    def __init__(self, bus: Bus, durable: Durable[P], handler: BatchHandler[P]) -> None:
        self._bus = bus
        self._durable = durable
        self._handler = handler
        self._rescue = Rescue(bus, durable.subject)
        self._free_slots = asyncio.Semaphore(durable.concurrency)
        # By stream sequence, the latest delivery of each message that is being handled.
        self._held: dict[int, Msg] = {}

    async def run(self) -> None:
        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._send_heartbeats())
                await patiently(lambda: self._fetch(tasks))
        finally:
            await _hand_back(self._held.values())

    async def _fetch(self, tasks: asyncio.TaskGroup) -> None:
        durable = self._durable
        config = ConsumerConfig(
            durable_name=durable.name,
            filter_subject=durable.subject,
            ack_policy=AckPolicy.EXPLICIT,
            ack_wait=_ACK_SECONDS,
            max_ack_pending=1 if durable.strict_order else 10_000,
        )
        with nats_faults():
            # `pull_subscribe` would ignore a configuration that has changed since the last release.
            await self._bus.jetstream.add_consumer(durable.stream, config)
            subscription = await self._bus.jetstream.pull_subscribe_bind(durable.name, durable.stream)
        try:
            seconds, is_draining = _FIRST_IDLE_SECONDS, self._bus.drain.begun.is_set
            while not is_draining():
                async with self._free_slots:
                    messages = [] if is_draining() else await pull(subscription, durable.batch, seconds)
                seconds = _FIRST_IDLE_SECONDS if messages else min(seconds + 1, _LONGEST_IDLE_SECONDS)
                if is_draining():
                    await _hand_back(m for m in messages if _sequence(m) not in self._held)
                elif not messages:
                    await self._check_in()
                elif batch := self._hold(await without_restated(messages)):
                    await self._free_slots.acquire()
                    tasks.create_task(self._work_on(batch))
        finally:
            with suppress(nats.errors.Error):
                await subscription.unsubscribe()

    def _hold(self, messages: list[Msg]) -> list[Msg]:
        """Those that are new. One comes again while it is being handled if its heartbeats were lost."""
        delivered = {_sequence(message): message for message in messages}
        new = [message for sequence, message in delivered.items() if sequence not in self._held]
        self._held |= delivered
        return new

    async def _send_heartbeats(self) -> None:
        while True:
            await asyncio.sleep(_HEARTBEAT_SECONDS)
            for message in list(self._held.values()):
                with suppress(nats.errors.Error):
                    await message.in_progress()

    async def _work_on(self, batch: list[Msg]) -> None:
        with self._bus.drain.busy():
            await self._settle(batch)
        self._free_slots.release()

    async def _settle(self, batch: list[Msg], tries_left: int = TRIES) -> None:
        try:
            answers = await patiently(lambda: self._handle(batch))
        except Exception as error:
            if len(batch) > 1:
                for message in batch:
                    await self._settle([message])
            elif isinstance(error, NotYet):
                HANDLED.labels(self._durable.name, "put_off").inc()
                with suppress(nats.errors.Error):
                    await self._held.pop(_sequence(batch[0])).nak(delay=_NOT_YET_SECONDS)
            elif isinstance(error, Refusal) or tries_left == 1:
                await self._give_up(batch[0], error)
            else:
                HANDLED.labels(self._durable.name, "failed").inc()
                log.exception("%s failed on %s", self._durable.name, batch[0].subject)
                await asyncio.sleep(0.5 / tries_left)
                await self._settle(batch, tries_left - 1)
            return
        HANDLED.labels(self._durable.name, "done").inc(len(batch))
        for message, answer in zip(batch, answers, strict=True):
            await self._finish(message, answer)
            await self._release_body(message)

    async def _handle(self, batch: list[Msg]) -> Sequence[Answer]:
        name, kind, bus = self._durable.name, self._durable.kind, self._bus
        opened = [unseal(await bus.bodies.unpack(m.data), kind, _sequence(m)) for m in batch]
        # A batch that fails is tried again singly, so each failure is logged under its own id.
        correlation_id.set(opened[0].envelope.correlationid if len(opened) == 1 else None)
        with HANDLING.labels(name).time(), bus.tracer.handling(name, [each.envelope for each in opened]):
            answers = await self._handler(opened)
        log.info("%s handled %s", name, batch[0].subject if len(batch) == 1 else f"{len(batch)} messages")
        return answers

    async def _give_up(self, message: Msg, error: Exception) -> None:
        if not isinstance(error, OfficeError):
            error = OfficeError(f"The {self._durable.name} failed: {type(error).__name__}: {error}")
        await patiently(lambda: bury(self._bus, self._durable.name, message, error.message))
        HANDLED.labels(self._durable.name, "dead").inc()
        log.warning("%s gave up on %s; `wuphf dlq list` says why", self._durable.name, message.subject)
        await self._finish(message, error)

    async def _finish(self, message: Msg, answer: Answer) -> None:
        if reply_subject := (message.headers or {}).get(REPLY_HEADER):
            await respond(self._bus, reply_subject, answer)
        # A lost acknowledgement only means one more delivery.
        with suppress(nats.errors.Error):
            await self._held.pop(_sequence(message)).ack()

    async def _release_body(self, message: Msg) -> None:
        # If this fails, the body expires by age.
        with suppress(Unavailable):
            await self._bus.bodies.release(message.data)

    async def _check_in(self) -> None:
        """A consumer that is gone, or has lost its place, looks just like one with no work."""
        info = await _info(self._bus, self._durable)
        if self._durable.stream == WORK:
            await self._rescue.after_empty_fetch(info)


async def _hand_back(messages: Iterable[Msg]) -> None:
    for message in list(messages):
        with suppress(nats.errors.Error):
            await message.nak()


def _sequence(message: Msg) -> int:
    return message.metadata.sequence.stream


async def _info(bus: Bus, durable: Durable[P]) -> ConsumerInfo:
    with nats_faults():
        info: ConsumerInfo = await described(bus.jetstream.consumer_info(durable.stream, durable.name))
    return info
