"""One source at a time, a chunk at a time. Each chunk is a commit, so a crash costs at most one call."""

import asyncio
import uuid
from collections import Counter, deque
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial

from wuphf_bus.bus import Bus
from wuphf_bus.chores import ask_model
from wuphf_bus.envelope import Origin
from wuphf_bus.faults import patiently
from wuphf_bus.wiki import RemoteWiki
from wuphf_domain.errors import Invalid
from wuphf_domain.memory import extraction
from wuphf_domain.memory.editing import ARCHIVIST
from wuphf_domain.memory.extracted import KeepFindings, Mark, marks_path, read_marks, unread
from wuphf_domain.memory.extraction import Chunk
from wuphf_domain.memory.grounding import Span
from wuphf_domain.memory.rows import in_utc
from wuphf_domain.memory.vetting import Finding, vet
from wuphf_domain.office.roster import is_person
from wuphf_domain.wiki.artifacts import ArtifactRecord, read_record, record_path
from wuphf_store.chores import unread_artifacts
from wuphf_store.database import Database
from wuphf_store.positions import catch_up

_TRIES = 2
# After this many, the model or the source is taken to be hopeless, and no more is spent on it.
_FAILED_CHUNKS = 3
_SMALLEST_CHUNK = 400

Found = tuple[list[Finding], Counter[str]]


class _TooDense(Exception):
    """The chunk may hold more facts than one answer has room for."""


@dataclass(frozen=True)
class _Source:
    path: str
    text: str
    record: ArtifactRecord | None
    said_at: datetime
    unread: list[Span]
    origin: Origin

    def chunk(self, span: Span) -> Chunk:
        if self.record is None:
            return Chunk(self.text, span, self.said_at)
        return Chunk(self.text, span, self.said_at, self.record.source_type, bool(self.record.occurred_at))


class Reading:
    def __init__(self, bus: Bus, database: Database, chunk_size: int) -> None:
        self._bus = bus
        self._wiki = RemoteWiki(bus)
        self._database = database
        self._chunk_size = chunk_size

    async def catch_up(self) -> None:
        await catch_up(self._database, await self._wiki.check_for_head())

    async def owed(self) -> list[str]:
        return await unread_artifacts(self._database)

    async def do(self, chore: str) -> None:
        source = await self._open(chore)
        spans = deque(
            s for gap in source.unread for s in extraction.split(source.text, gap, self._chunk_size)
        )
        failures: list[str] = []
        while spans and len(failures) < _FAILED_CHUNKS:
            chunk = source.chunk(span := spans.popleft())
            try:
                await self._keep(source, span, await self._findings(chunk, source.origin))
            except _TooDense:
                smaller = extraction.split(source.text, span, len(chunk.text) * 2 // 3)
                spans.extendleft(reversed(list(smaller)))
            except Invalid as failure:
                failures.append(f"From line {chunk.first_line}: {failure.message}")
        if failures:
            raise Invalid(" ".join(failures))

    async def give_up(self, chore: str) -> None:
        source = await self._open(chore)
        for gap in source.unread:
            await self._keep(source, gap, ([], Counter(["given up"])))

    async def _open(self, path: str) -> _Source:
        text = await self._wiki.text_if_any(path)
        marks = read_marks(await self._wiki.text_if_any(marks_path(path)))
        record = read_record(await self._wiki.text_if_any(record_path(path)))
        said_at = record.date if record else await self._added_at(path)
        if record and record.write_id:
            origin = Origin(ARCHIVIST, record.correlation_id or record.write_id, record.write_id)
        else:
            origin = await self._wiki.effect_of_change(ARCHIVIST, [path])
        return _Source(path, text, record, in_utc(said_at), unread(marks, len(text)), origin)

    async def _added_at(self, path: str) -> datetime:
        """The date of a source that was put in by hand, or by the Go program."""
        return (await self._wiki.history(path, limit=100)).revisions[-1].time

    async def _findings(self, chunk: Chunk, origin: Origin, tries: int = _TRIES) -> Found:
        if not any(map(str.isalpha, chunk.text)):
            return [], Counter()
        answer = await patiently(partial(ask_model, self._bus, extraction.question(chunk), origin))
        can_split = len(chunk.text) > _SMALLEST_CHUNK
        if answer.is_cut_short and can_split:
            raise _TooDense
        try:
            kept, refused = await asyncio.to_thread(vet, answer, chunk)
        except Invalid:
            if tries == 1:
                raise
            return await self._findings(chunk, origin, tries - 1)
        if len(kept) >= extraction.MOST_FACTS and can_split:
            raise _TooDense
        return kept, refused

    async def _keep(self, source: _Source, span: Span, found: Found) -> None:
        (kept, refused), record, now = found, source.record, datetime.now(UTC)
        command = KeepFindings(
            author=ARCHIVIST,
            at=now,
            artifact=source.path,
            source_type=record.source_type if record else None,
            said_at=source.said_at,
            relayed_by=record.recorded_by if record and not is_person(record.recorded_by) else None,
            findings=tuple(kept),
            mark=Mark(
                **span._asdict(), length=len(source.text), kept=len(kept), refused=refused, created_at=now
            ),
        )
        await patiently(partial(self._wiki.write, source.origin, uuid.uuid4().hex, command))
