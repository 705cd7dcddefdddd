"""The streams, and how long each keeps what it is given."""

from nats.js import JetStreamContext
from nats.js.api import DiscardPolicy, RetentionPolicy, StreamConfig
from nats.js.errors import NotFoundError
from nats.js.object_store import ObjectStore

from wuphf_bus.bodies import BODIES, BUCKET

OFFICE, WIKI, WORK, LIVE, DEAD = "OFFICE", "WIKI", "WORK", "LIVE", "DEAD"

_HOUR = 3600
_MIB = 1024 * 1024

STREAMS = (
    # The window is how long an Idempotency-Key is honoured.
    StreamConfig(name=OFFICE, subjects=["office.>"], duplicate_window=24 * _HOUR),
    StreamConfig(name=WIKI, subjects=["wiki.committed.>"]),
    StreamConfig(
        name=WORK,
        subjects=["turns.>", "jobs.>", "wiki.write.>"],
        retention=RetentionPolicy.WORK_QUEUE,
        max_msgs=10_000,
        max_bytes=256 * _MIB,
        discard=DiscardPolicy.NEW,
    ),
    StreamConfig(name=LIVE, subjects=["live.>"], max_age=_HOUR, max_bytes=64 * _MIB),
    StreamConfig(name="PROMPTS", subjects=["prompt.>"], max_age=7 * 24 * _HOUR, max_bytes=128 * _MIB),
    StreamConfig(name=DEAD, subjects=["dead.>"]),
)

_BY_PREFIX = {
    subject.removesuffix(">"): str(stream.name) for stream in STREAMS for subject in stream.subjects or ()
}


def stream_of(subject: str) -> str:
    return next(stream for prefix, stream in _BY_PREFIX.items() if subject.startswith(prefix))


async def provide_streams(jetstream: JetStreamContext, replicas: int) -> None:
    for stream in STREAMS:
        try:
            await replicate(jetstream, str(stream.name), replicas)
        except NotFoundError:
            await jetstream.add_stream(stream.evolve(num_replicas=replicas))


async def provide_bodies(jetstream: JetStreamContext, replicas: int) -> ObjectStore:
    try:
        await replicate(jetstream, BODIES, replicas)
    except NotFoundError:
        return await jetstream.create_object_store(str(BUCKET.bucket), BUCKET.evolve(replicas=replicas))
    return await jetstream.object_store(str(BUCKET.bucket))


async def replicate(jetstream: JetStreamContext, stream: str, replicas: int) -> None:
    """Never fewer than there are: a process that lacks the setting must not undo it."""
    config = (await jetstream.stream_info(stream)).config
    if (config.num_replicas or 1) < replicas:
        await jetstream.update_stream(config.evolve(num_replicas=replicas))
