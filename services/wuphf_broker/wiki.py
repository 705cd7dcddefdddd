"""The wiki as the broker reaches it: through the wiki-writer and the projections, never on disk."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence

from wuphf_bus.bus import Bus
from wuphf_bus.envelope import Origin
from wuphf_bus.requests import ask, submit
from wuphf_domain.errors import Unavailable
from wuphf_domain.operations import Positions
from wuphf_domain.wiki.history import (
    Audit,
    Diff,
    FileHistory,
    FileVersions,
    Head,
    ListFiles,
    ReadAudit,
    ReadDiff,
    ReadFile,
    ReadHead,
    ReadHistory,
    ReadVersion,
    WikiFile,
)
from wuphf_domain.wiki.paths import DocumentKind, check_path
from wuphf_domain.wiki.search import Document, Hit, SearchQuery
from wuphf_domain.wiki.writes import Receipt, WikiWrite
from wuphf_retrieval.search import search
from wuphf_retrieval.server import Index
from wuphf_store.database import Database
from wuphf_store.documents import read_documents
from wuphf_store.positions import once_caught_up

WRITER = "wiki-writer"
_INDEX_LOOKS, _INDEX_PAUSE_SECONDS = 50, 0.1


class Wiki:
    def __init__(self, bus: Bus, database: Database, index: Index) -> None:
        self._bus = bus
        self._database = database
        self._index = index

    async def write(self, origin: Origin, write_id: str, write: WikiWrite) -> Receipt:
        return await submit(self._bus, write, origin, write_id, Receipt)

    async def read(self, path: str) -> WikiFile:
        return await ask(self._bus, WRITER, ReadFile(path=check_path(path)), WikiFile)

    async def read_version(self, path: str, version: str) -> WikiFile:
        return await ask(self._bus, WRITER, ReadVersion(path=check_path(path), version=version), WikiFile)

    async def files(self, folder: str) -> FileVersions:
        return await ask(self._bus, WRITER, ListFiles(folder=check_path(folder)), FileVersions)

    async def history(self, path: str, limit: int = 50) -> FileHistory:
        """The commits that changed a file, newest first, through renames."""
        return await ask(self._bus, WRITER, ReadHistory(path=check_path(path), limit=limit), FileHistory)

    async def audit(self, question: ReadAudit) -> Audit:
        return await ask(self._bus, WRITER, question, Audit)

    async def diff(self, question: ReadDiff) -> Diff:
        check_path(question.path)
        return await ask(self._bus, WRITER, question, Diff)

    async def search(self, query: SearchQuery) -> list[Hit]:
        return await search(self._index, query)

    async def search_everything(self, query: SearchQuery) -> list[Hit]:
        """For a caller that would take a miss for proof: wait until the index holds every write."""
        holds_head = await self._check_for_head()
        for _ in range(_INDEX_LOOKS):
            if await holds_head(await self._index.positions(searchable=True)):
                return await self.search(query)
            await asyncio.sleep(_INDEX_PAUSE_SECONDS)
        raise Unavailable("The search index is still catching up with the wiki.")

    async def catalog(self, kinds: Sequence[DocumentKind], under: str) -> list[Document]:
        async with once_caught_up(self._database, await self._check_for_head()) as connection:
            return await read_documents(connection, kinds, under)

    async def _check_for_head(self) -> Callable[[Positions], Awaitable[bool]]:
        """Tells whether a projection holds what is the head now. Later writes keep no reader waiting."""
        head = (await ask(self._bus, WRITER, ReadHead(), Head)).commit

        async def holds_head(positions: Positions) -> bool:
            if (reached := positions.wiki.commit) is None or reached == head:
                return reached == head
            answer = await ask(self._bus, WRITER, ReadHead(since=(reached,), pinned=head), Head)
            return answer.behind[reached] == 0

        return holds_head
