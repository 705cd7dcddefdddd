"""Announces every commit, whoever made it. Git is the outbox; the last announcement is the cursor."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress

from wuphf_bus.bus import Bus
from wuphf_bus.envelope import Origin
from wuphf_bus.faults import patiently
from wuphf_domain.errors import Invalid
from wuphf_domain.text import mend
from wuphf_domain.wiki.addresses import actor_of
from wuphf_domain.wiki.history import LISTED_PATHS, WikiCommitted
from wuphf_git.repository import Logged, Repository
from wuphf_wiki_writer.ledger import CAUSATION_ID, CORRELATION_ID, WRITE_ID

# Commits made by hand ring no bell.
_POLL_SECONDS = 1


class Outbox:
    def __init__(
        self, bus: Bus, repository: Repository, landings: Iterable[tuple[str, list[Logged]]] = ()
    ) -> None:
        self._landings = landings
        self._bus = bus
        self._repository = repository
        self._announced: str | None = None
        self._bell = asyncio.Event()
        # Held by a purge: until the old commits are gone, every rewritten one would pass for news.
        self.turn = asyncio.Lock()

    def ring(self) -> None:
        self._bell.set()

    async def run(self) -> None:
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._bell.wait(), _POLL_SECONDS)
            self._bell.clear()
            async with self.turn:
                await patiently(self.announce)

    async def announce(self) -> None:
        if (head := self._repository.head()) is None or head == self._announced:
            return
        since = self._announced or await self._last_on_stream()
        for logged in await asyncio.to_thread(self._commits, since, head):
            await self._bus.append(*_announcement(logged), once=logged.commit)
            self._announced = logged.commit
        self._announced = head

    async def _last_on_stream(self) -> str | None:
        with suppress(Invalid):
            if last := await self._bus.last("wiki.committed.>", WikiCommitted):
                return last.payload.commit
        return None

    def _commits(self, since: str | None, head: str) -> list[Logged]:
        landed_on, known, reached = dict(tuple(self._landings)), list[Logged](), since
        while reached in landed_on and reached != head:
            known += landed_on[reached]
            reached = known[-1].commit
        if reached == head:
            return known
        # The history of a wiki from before the office took it over is not news.
        limit = f"^{since}" if since and self._repository.has_commit(since) else "--max-count=1"
        return self._repository.log(limit, head, with_paths=True)


def _announcement(logged: Logged) -> tuple[WikiCommitted, Origin]:
    actor, write_id = actor_of(logged.author_email), logged.trailers.get(WRITE_ID)
    committed = WikiCommitted(
        commit=logged.commit,
        author=actor,
        write_id=write_id,
        paths=tuple(map(mend, logged.paths[:LISTED_PATHS])),
        path_count=len(logged.paths),
    )
    correlation_id = logged.trailers.get(CORRELATION_ID, write_id)
    return committed, Origin(actor, correlation_id, logged.trailers.get(CAUSATION_ID))
