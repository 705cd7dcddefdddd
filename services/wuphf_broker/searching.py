"""Search, for routes and tools alike."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from wuphf_broker.wiki import Wiki
from wuphf_domain.answers.context import AskContext, ContextPack, ContextQuery, pack
from wuphf_domain.errors import Unavailable
from wuphf_domain.learning.places import LEARNINGS, text_owner
from wuphf_domain.operations import Positions
from wuphf_domain.wiki.search import Found, SearchQuery
from wuphf_retrieval.retriever import Retriever
from wuphf_retrieval.server import Index
from wuphf_store.database import Database
from wuphf_store.positions import catch_up

_PATIENCE_SECONDS, _PAUSE_SECONDS = 5, 0.1
_BEHIND = "Search is behind the wiki, so recent writes may be missing."


class Search:
    def __init__(self, wiki: Wiki, database: Database, index: Index, retriever: Retriever) -> None:
        self._wiki = wiki
        self._database = database
        self._index = index
        self._retriever = retriever

    async def find(self, query: SearchQuery) -> Found:
        return await self._retriever.search(query)

    async def find_everything(self, query: SearchQuery) -> Found:
        """For a caller that would take a miss for proof: wait for both stores to catch up, or say so."""
        is_current = await self._catch_up()
        found = await self.find(query)
        return found if is_current else Found(hits=found.hits, notices=[*found.notices, _BEHIND])

    async def context(self, query: ContextQuery) -> ContextPack:
        return pack(query, await self.find_everything(query.search()))

    async def context_for_turn(self, question: AskContext) -> ContextPack:
        """A turn waits for no index. Skills and learnings reach it only as approved, and in their scope."""
        found = await self.find(question.query.search())
        hits = [hit for hit in found.hits if not (text_owner(hit.path) or hit.path.startswith(LEARNINGS))]
        return pack(question.query, Found(hits=hits, notices=found.notices))

    async def _catch_up(self) -> bool:
        with suppress(Unavailable, TimeoutError):
            async with asyncio.timeout(_PATIENCE_SECONDS):
                holds_head = await self._wiki.check_for_head()
                await catch_up(self._database, holds_head)
                await self._index_catches_up(holds_head)
                return True
        return False

    async def _index_catches_up(self, holds_head: Callable[[Positions], Awaitable[bool]]) -> None:
        while True:
            if await holds_head(await self._index.positions(searchable=True)):
                return
            await asyncio.sleep(_PAUSE_SECONDS)
