"""Whether the office is up and at rest, worked out afresh from the heads of git and the streams."""

import asyncio
from collections.abc import Awaitable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from wuphf_broker.durables import (
    ACTIONS,
    FINISHED_TASKS,
    SCANS,
    SKILL_NOTICES,
    SLOW_COMMANDS,
    WAKES,
    WORK_EVENTS,
)
from wuphf_broker.other_memories.outbox import notes_held_up
from wuphf_broker.review_log import REVIEW_EVENTS
from wuphf_bus.aggregates import Aggregates
from wuphf_bus.bus import Bus
from wuphf_bus.connections import Connections
from wuphf_bus.consumers import backlog
from wuphf_bus.requests import ask
from wuphf_bus.streams import DEAD, OFFICE, WORK
from wuphf_bus.wiki import WRITER
from wuphf_domain.bridges.links import BRIDGE
from wuphf_domain.connections import Connection
from wuphf_domain.errors import Unavailable
from wuphf_domain.learning.insights import CONSOLIDATION, WEEDING
from wuphf_domain.learning.lessons import LESSONS
from wuphf_domain.learning.scanning import SCANNER
from wuphf_domain.memory.extraction import EXTRACTOR
from wuphf_domain.memory.lint import LINTER
from wuphf_domain.memory.synthesis import SYNTHESIZER
from wuphf_domain.operations import (
    REBUILD,
    VECTORS,
    AskBacklog,
    AskRebuild,
    Backlog,
    Done,
    Health,
    Ping,
    Positions,
    RebuildProgress,
)
from wuphf_domain.wiki.history import Head, ReadHead
from wuphf_retrieval.embedding import Embedding
from wuphf_retrieval.server import Index
from wuphf_store.database import Database
from wuphf_store.positions import read_positions

_PINGED = ("agent-runner", LINTER, BRIDGE)
_WITH_CHORES = (EXTRACTOR, SYNTHESIZER, LESSONS, CONSOLIDATION, WEEDING, SCANNER, VECTORS)
_ANSWER_SECONDS = 3


@dataclass
class _Findings:
    lag: dict[str, int] = field(default_factory=dict)
    down: dict[str, str] = field(default_factory=dict)
    positions: dict[str, Positions] = field(default_factory=dict)
    waiting: dict[str, Backlog] = field(default_factory=dict)
    dead_letters: int = 0
    connections: list[Connection] = field(default_factory=list)

    @contextmanager
    def asking(self, part: str) -> Iterator[None]:
        try:
            yield
        except Unavailable as fault:
            self.down[part] = fault.message


class HealthCheck:
    def __init__(
        self,
        bus: Bus,
        aggregates: Aggregates,
        database: Database,
        index: Index,
        embedding: Embedding,
        connections: Connections,
    ) -> None:
        self._connections = connections
        self._bus = bus
        self._aggregates = aggregates
        self._database = database
        self._index = index
        self._embedding = embedding

    async def run(self) -> Health:
        found = _Findings(lag={"embedding_model": int(self._embedding.is_loading)})
        await asyncio.gather(
            self._note_rebuild(found),
            self._note_positions(found, "postgres", self._rows()),
            self._note_positions(found, "opensearch", self._index.positions(searchable=True)),
            *(self._ping(found, service) for service in _PINGED),
        )
        # Causes before their effects: work that moves on while it is counted is then met further along.
        with found.asking("nats"):
            found.lag["reviews"] = await backlog(self._bus, REVIEW_EVENTS)
            found.lag["actions"] = await backlog(self._bus, ACTIONS)
            found.lag["tasks"] = await backlog(self._bus, WORK_EVENTS)
            found.lag["task_sources"] = await backlog(self._bus, FINISHED_TASKS)
            found.lag["skill_notices"] = await backlog(self._bus, SKILL_NOTICES)
            found.lag["scan"] = await backlog(self._bus, SCANS)
            found.lag["wakes"] = await backlog(self._bus, WAKES)
            found.lag["commands"] = await backlog(self._bus, SLOW_COMMANDS)
            held_up = await notes_held_up(self._bus, self._connections)
            found.lag["work"] = max(0, await self._bus.count(WORK) - held_up)
            found.lag["turns"] = await self._turns_owed()
            head = await self._bus.head(OFFICE)
            found.lag |= {f"{store}.office": abs(head - at.office) for store, at in found.positions.items()}
        # They go by the rows, so while those are out of reach there is nothing to ask.
        if "postgres" in found.positions:
            await asyncio.gather(*(self._note_backlog(found, worker) for worker in _WITH_CHORES))
        with found.asking("nats"):
            found.dead_letters = await self._bus.count(DEAD)
            found.connections = await self._connections.all()
        with found.asking(WRITER):
            await self._note_wiki_lag(found)
        return Health(
            idle=not found.down and not any(found.lag.values()),
            lag=found.lag,
            down=found.down,
            dead_letters=found.dead_letters,
            waiting=found.waiting,
            connections=tuple(found.connections),
        )

    async def _turns_owed(self) -> int:
        desks = [await self._aggregates.desk(agent) for agent in (await self._aggregates.roster()).members]
        return sum(bool(desk.running) + len(desk.waiting) for desk in desks)

    async def _rows(self) -> Positions:
        async with self._database.transaction() as connection:
            return await read_positions(connection)

    async def _note_positions(self, found: _Findings, store: str, positions: Awaitable[Positions]) -> None:
        with found.asking(store):
            found.positions[store] = await positions

    async def _ping(self, found: _Findings, service: str) -> None:
        with found.asking(service):
            await ask(self._bus, service, Ping(service=service), Done, _ANSWER_SECONDS)

    async def _note_rebuild(self, found: _Findings) -> None:
        with found.asking("projector"):
            rebuild = await ask(self._bus, "projector", AskRebuild(), RebuildProgress, _ANSWER_SECONDS)
            found.lag[REBUILD] = max(rebuild.total - rebuild.done, int(rebuild.running))

    async def _note_backlog(self, found: _Findings, worker: str) -> None:
        with found.asking(worker):
            chores = await ask(self._bus, worker, AskBacklog(worker=worker), Backlog, _ANSWER_SECONDS)
            found.lag[worker] = 0 if chores.waiting_for else chores.owed
            if chores.waiting_for:
                found.waiting[worker] = chores

    async def _note_wiki_lag(self, found: _Findings) -> None:
        reached = {store: at.wiki.commit or "" for store, at in found.positions.items()}
        head = await ask(self._bus, WRITER, ReadHead(since=tuple(reached.values())), Head, _ANSWER_SECONDS)
        for store, commit in reached.items():
            # A projection is ahead of a branch that was reset, and has work to do all the same.
            found.lag[f"{store}.wiki"] = max(head.behind[commit], int(commit != head.commit))
        found.lag["commits_by_hand"] = int(not head.is_checked)
        if head.blocked:
            raise Unavailable(head.blocked)
