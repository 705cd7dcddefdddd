"""Copying the streams of an office that goes on working.

Causes are taken before their effects: consumers' positions, the work queue, the streams' heads, and last the
wiki's. Whatever moves on meanwhile is then met further along, or in both places, and every effect can repeat.
"""

import math
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractContextManager, suppress
from typing import TypeVar

from nats.aio.msg import Msg
from nats.js.api import AckPolicy, ConsumerConfig
from nats.js.errors import NotFoundError

from wuphf_bus.bus import Bus
from wuphf_bus.dumps import KEPT, NUMBERED, Sink, Stored, write_message
from wuphf_bus.faults import described, nats_faults
from wuphf_bus.pulling import pull
from wuphf_bus.streams import DEAD, OFFICE, WIKI, WORK
from wuphf_domain.backups import ConsumerPosition, StreamCopy
from wuphf_domain.errors import NotFound, Unavailable

T = TypeVar("T")
OpenDump = Callable[[str], AbstractContextManager[Sink]]

_BATCH = 200
_FORGOTTEN_AFTER_SECONDS = 60
# Whoever waits for the answer is not restored, and asks again.
_QUESTIONS = "jobs.model."


async def dump_streams(
    bus: Bus, open_dump: OpenDump, pin_wiki: Callable[[], T]
) -> tuple[dict[str, StreamCopy], T]:
    """`pin_wiki` is called at the moment at which the copy ends."""
    with nats_faults():
        positions = {stream: await _positions(bus, stream) for stream in NUMBERED}
        with open_dump(WORK) as dump:
            copies = {WORK: await _dump_work(bus, dump)}
        heads = {stream: (await bus.jetstream.stream_info(stream)).state for stream in (DEAD, WIKI, OFFICE)}
        wiki = pin_wiki()
        for stream in KEPT:
            if stream not in (WORK, *NUMBERED) and await _exists(bus, stream):
                # To the very end: a key that is written again moves there.
                with open_dump(stream) as dump:
                    copies[stream] = await _dump(bus, stream, math.inf, dump)
        for stream, head in heads.items():
            with open_dump(stream) as dump:
                copy = await _dump(bus, stream, head.last_seq, dump)
            copies[stream] = copy.model_copy(
                update={"last_sequence": head.last_seq, "consumers": positions[stream]}
            )
    if copies[OFFICE].messages != heads[OFFICE].messages:
        raise Unavailable("Events were erased while they were being copied.")
    return copies, wiki


async def _exists(bus: Bus, stream: str) -> bool:
    with suppress(NotFoundError):
        return bool(await bus.jetstream.stream_info(stream))
    return False


async def _positions(bus: Bus, stream: str) -> tuple[ConsumerPosition, ...]:
    return tuple(
        ConsumerPosition(
            name=each.name,
            subject=each.config.filter_subject,
            done_through=each.ack_floor.stream_seq if each.ack_floor else 0,
        )
        for each in await described(bus.jetstream.consumers_info(stream))
        if each.config.durable_name and each.config.ack_policy == AckPolicy.EXPLICIT
    )


async def _dump_work(bus: Bus, dump: Sink) -> StreamCopy:
    """By sequence, since a work queue allows no second reader."""
    last, sequence, count = await bus.head(WORK), 0, 0
    while sequence < last and (item := await bus.stored_after(WORK, sequence)):
        sequence, subject = item.seq or last, str(item.subject)
        if not subject.startswith(_QUESTIONS):
            # A body goes once its work is done.
            with suppress(NotFound):
                body = await bus.bodies.unpack(item.data or b"")
                write_message(dump, Stored(sequence=sequence, subject=subject, size=len(body)), body)
                count += 1
    return StreamCopy(messages=count, last_sequence=await bus.head(WORK))


async def _dump(bus: Bus, stream: str, through: float, dump: Sink) -> StreamCopy:
    count, last = 0, None
    async for message in _messages(bus, stream, through):
        last = Stored(
            sequence=message.metadata.sequence.stream,
            subject=message.subject,
            stored_at=message.metadata.timestamp,
            headers=message.headers or {},
            size=len(message.data),
        )
        write_message(dump, last, message.data)
        count += 1
    return StreamCopy(
        messages=count, last_sequence=last.sequence if last else 0, newest_at=last.stored_at if last else None
    )


async def _messages(bus: Bus, stream: str, through: float) -> AsyncIterator[Msg]:
    config = ConsumerConfig(
        ack_policy=AckPolicy.NONE,
        inactive_threshold=_FORGOTTEN_AFTER_SECONDS,
        mem_storage=True,
        num_replicas=1,
    )
    consumer = await bus.jetstream.add_consumer(stream, config)
    subscription = await bus.jetstream.pull_subscribe_bind(consumer.name, stream)
    received = reached = 0
    while reached < through and await bus.stored_after(stream, reached):
        if not (batch := await pull(subscription, _BATCH, 10)):
            raise Unavailable(f"NATS stopped delivering the stream {stream}.")
        for message in batch:
            if message.metadata.sequence.consumer != (received := received + 1):
                raise Unavailable("A delivery from NATS went missing.")
            if (reached := message.metadata.sequence.stream) <= through:
                yield message
    await subscription.unsubscribe()
    await bus.jetstream.delete_consumer(stream, consumer.name)
