"""A stream's messages in a file: for each, a line of JSON and then its body.

The server's own snapshots cannot end at a chosen sequence, and read a consumer's position after the
messages, so that it may come back ahead of them.
"""

from collections.abc import Iterator
from datetime import datetime
from typing import IO, Protocol

from pydantic import BaseModel

from wuphf_bus.bodies import BODIES
from wuphf_bus.streams import DEAD, OFFICE, WIKI, WORK

# Their sequences are ids, or are named by consumers' positions.
NUMBERED = (OFFICE, WIKI, DEAD)
BUCKETS = ("KV_secrets", "KV_bridge-notes", "KV_client-tokens", "KV_client-sessions")
KEPT = (*NUMBERED, WORK, *BUCKETS, BODIES, "PROMPTS")
# They are about processes that a restored office does not have, or are filled again at each start.
LEFT_OUT = (
    "LIVE",
    "KV_bridge-lease",
    "KV_chore-claims",
    "KV_config",
    "KV_connections",
    "KV_turn-seats",
    "KV_turn-tokens",
)


class Sink(Protocol):
    def write(self, data: bytes, /) -> object: ...


class Stored(BaseModel):
    sequence: int
    subject: str
    stored_at: datetime | None = None
    headers: dict[str, str] = {}
    size: int


def write_message(dump: Sink, stored: Stored, body: bytes) -> None:
    dump.write(b"%b\n%b\n" % (stored.model_dump_json(exclude_defaults=True).encode(), body))


def read_messages(dump: IO[bytes]) -> Iterator[tuple[Stored, bytes]]:
    while line := dump.readline():
        stored = Stored.model_validate_json(line)
        yield stored, dump.read(stored.size + 1)[:-1]
