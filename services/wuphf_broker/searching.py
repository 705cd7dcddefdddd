"""Search, for routes and tools alike."""

import asyncio

from wuphf_broker.wiki import Wiki
from wuphf_domain.errors import Unavailable
from wuphf_domain.wiki.search import Found, SearchQuery
from wuphf_retrieval.search import search
from wuphf_retrieval.server import Index

_INDEX_LOOKS, _INDEX_PAUSE_SECONDS = 50, 0.1


class Search:
    def __init__(self, wiki: Wiki, index: Index) -> None:
        self._wiki = wiki
        self._index = index

    async def find(self, query: SearchQuery) -> Found:
        return Found(hits=await search(self._index, query))

    async def find_everything(self, query: SearchQuery) -> Found:
        """For a caller that would take a miss for proof: wait until the index holds every write."""
        holds_head = await self._wiki.check_for_head()
        for _ in range(_INDEX_LOOKS):
            if await holds_head(await self._index.positions(searchable=True)):
                return await self.find(query)
            await asyncio.sleep(_INDEX_PAUSE_SECONDS)
        raise Unavailable("The search index is still catching up with the wiki.")
