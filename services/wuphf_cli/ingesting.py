"""Files on disk, read here and sent to the office as texts. Only a few are held at a time."""

import sys
import tempfile
import uuid
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from wuphf_cli.patience import persistently
from wuphf_client import OfficeClient
from wuphf_domain.errors import Refusal, Unauthenticated
from wuphf_domain.memory.estimates import Estimate
from wuphf_domain.text import one_line
from wuphf_domain.wiki.ingestion import READINGS, Choices, Found, KeptPart, LeftOut, Reading, Remark
from wuphf_sources.reading import read_path

# Writes that arrive together are committed together.
_SENT_AT_ONCE = 16

Outcome = KeptPart | LeftOut | Remark


@dataclass
class Tally:
    new: int = 0
    present: int = 0
    masked: int = 0
    left_out: int = 0

    def report(self, outcome: Outcome) -> None:
        match outcome:
            case Remark():
                print(outcome.remark, file=sys.stderr)
            case LeftOut():
                self.left_out += 1
                print(f"Left out {outcome.name}: {outcome.reason}", file=sys.stderr)
            case KeptPart():
                self.new += outcome.is_new
                self.present += not outcome.is_new
                state = "New" if outcome.is_new else "Already there"
                date = outcome.occurred_at.date() if outcome.occurred_at else "no date"
                print(f"{state}: {outcome.name} ({date}) as {outcome.path}")
                if outcome.masked:
                    self.masked += 1
                    print(f"{outcome.name}: {outcome.masked}", file=sys.stderr)


@contextmanager
def read_ahead(paths: Sequence[Path], choices: Choices) -> Iterator[tuple[Iterator[Reading], Estimate]]:
    """All is read before any is sent, so that its cost can be told first. Meanwhile it waits on disk."""
    estimate = Estimate()
    with tempfile.TemporaryFile() as spool:
        for reading in _readings(paths, choices):
            spool.write(READINGS.dump_json([reading]) + b"\n")
            if isinstance(reading, Found):
                estimate = estimate.plus(reading.source.text)
        spool.seek(0)
        yield (READINGS.validate_json(line)[0] for line in spool), estimate


def send_sources(client: OfficeClient, readings: Iterable[Reading]) -> Tally:
    tally, under_way = Tally(), deque[Future[Outcome]]()
    with ThreadPoolExecutor(_SENT_AT_ONCE) as senders:
        for reading in readings:
            under_way.append(senders.submit(_send, client, reading))
            if len(under_way) == _SENT_AT_ONCE:
                tally.report(under_way.popleft().result())
        for sent in under_way:
            tally.report(sent.result())
    return tally


def _readings(paths: Sequence[Path], choices: Choices) -> Iterator[Reading]:
    for path in paths:
        reading = None
        for reading in read_path(path.expanduser(), choices):
            yield reading
        if reading is None:
            yield LeftOut(name=one_line(str(path), 300), reason="It holds no files, other than hidden ones.")


def _send(client: OfficeClient, reading: Reading) -> Outcome:
    if not isinstance(reading, Found):
        return reading
    try:
        kept = persistently(partial(client.add_artifact, reading.source, key=uuid.uuid4().hex))
    except Unauthenticated:
        raise
    except Refusal as refusal:
        return LeftOut(name=reading.name, reason=refusal.message)
    return KeptPart(name=reading.name, **dict(kept))
