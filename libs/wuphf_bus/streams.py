"""The streams, and how long each keeps what it is given."""

from nats.js.api import DiscardPolicy, RetentionPolicy, StreamConfig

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
