"""Going through all that NATS holds, and erasing from it. A deleted message is overwritten on disk."""

from collections.abc import AsyncIterator, Iterable
from contextlib import suppress
from typing import NamedTuple

from nats.js.api import Header
from nats.js.errors import APIError

from wuphf_bus.bodies import BODIES, CHUNKS
from wuphf_bus.bus import Bus
from wuphf_bus.envelope import Origin
from wuphf_bus.faults import Raced, described, nats_faults
from wuphf_bus.following import follow
from wuphf_bus.stand_ins import RESTATED_HEADER, is_restated
from wuphf_bus.streams import LIVE, OFFICE, stream_of
from wuphf_domain.forgetting.purges import StandIn
from wuphf_domain.office.roster import SYSTEM


class Stored(NamedTuple):
    stream: str
    sequence: int
    subject: str
    headers: dict[str, str]
    data: bytes


async def stored_in(bus: Bus, stream: str, after: int = 0) -> AsyncIterator[Stored]:
    """Byte for byte, up to what is the stream's end now."""
    end = await bus.head(stream)
    # The long one is read in batches. A work queue takes no second consumer.
    if stream == OFFICE:
        async with follow(bus, stream, after) as follower:
            while after < end and (messages := await follower.read_raw(seconds=5)):
                for each in messages:
                    after = each.metadata.sequence.stream
                    yield Stored(stream, after, each.subject, each.headers or {}, each.data)
    while after < end and (raw := await bus.stored_after(stream, after)):
        yield Stored(stream, after := raw.seq or 0, str(raw.subject), raw.headers or {}, raw.data or b"")


async def stored_at(bus: Bus, stream: str, sequence: int) -> Stored | None:
    raw = await bus.stored_after(stream, sequence - 1)
    if raw is None or raw.seq != sequence:
        return None
    return Stored(stream, sequence, str(raw.subject), raw.headers or {}, raw.data or b"")


async def stored_bodies(bus: Bus) -> AsyncIterator[tuple[str, list[int], bytes]]:
    """Each body's subject, its chunks' sequences and its bytes. One that was never finished has no name."""
    chunks: dict[str, list[int]] = {}
    after = 0
    while raw := await bus.stored_after(BODIES, after, f"{CHUNKS}>"):
        chunks.setdefault(str(raw.subject), []).append(after := raw.seq or 0)
    for subject, sequences in chunks.items():
        parts = [await stored_at(bus, BODIES, sequence) for sequence in sequences]
        yield subject, sequences, b"".join(part.data for part in parts if part)


async def stand_in_for(bus: Bus, subject: str, sequence: int, sealed: bytes) -> None:
    stand_in = StandIn(sequence=sequence, original_subject=subject, sealed=sealed.decode())
    await bus.append(stand_in, Origin(SYSTEM))


async def restate(bus: Bus, subject: str, first: int, last: int, sealed: bytes) -> None:
    """If another event has come meanwhile, that is the last, and none is needed."""
    headers = {RESTATED_HEADER: str(first), Header.EXPECTED_LAST_SUBJECT_SEQUENCE.value: str(last)}
    with suppress(Raced), nats_faults():
        await bus.jetstream.publish(subject, sealed, headers=headers)


async def requeue(bus: Bus, work: Stored, sealed: bytes) -> None:
    headers = {name: value for name, value in work.headers.items() if name != Header.MSG_ID}
    body = await bus.bodies.pack(sealed)
    with nats_faults():
        await bus.jetstream.publish(work.subject, body, headers=headers or None)


async def erase(bus: Bus, stream: str, sequence: int) -> None:
    with nats_faults():
        try:
            await bus.jetstream.delete_msg(stream, sequence)
        except APIError:
            # It may have expired, or been done, since it was read.
            if await stored_at(bus, stream, sequence):
                raise


async def are_handled(bus: Bus, messages: Iterable[Stored]) -> bool:
    """Whether every durable consumer is past these. One that met a gap would lose a wake or a notice."""
    wanted = [each for each in messages if not is_restated(each.headers)]
    for stream in {each.stream for each in wanted}:
        with nats_faults():
            consumers = await described(bus.jetstream.consumers_info(stream))
        for consumer in consumers:
            if consumer.config.durable_name and (consumer.num_pending or consumer.num_ack_pending):
                prefix = (consumer.config.filter_subject or "").rstrip("*>")
                floor = consumer.ack_floor.stream_seq if consumer.ack_floor else 0
                ahead = (each for each in wanted if each.stream == stream and each.sequence > floor)
                if any(each.subject.startswith(prefix) for each in ahead):
                    return False
    return True


async def drop_remains(bus: Bus) -> None:
    """What was released or has expired stays in a stream's files until they are cut. Live output all goes.

    The work queue cuts its own whenever it is empty. Doing it here would disturb its consumers.
    """
    with nats_faults():
        await bus.jetstream.purge_stream(LIVE)
        for stream in (stream_of("prompt.>"), BODIES):
            end = await bus.head(stream)
            first = await bus.stored_after(stream, 0, f"{CHUNKS}>" if stream == BODIES else ">")
            # The server may take "all before the first" for "all".
            if (kept_from := (first.seq or 0) if first else end + 1) > 1:
                await bus.jetstream.purge_stream(stream, seq=kept_from)
