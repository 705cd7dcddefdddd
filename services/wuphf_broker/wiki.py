"""The wiki as the broker reaches it: through the wiki-writer and the projections, never on disk."""

from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager

from wuphf_bus.bus import Bus
from wuphf_bus.requests import ask
from wuphf_bus.wiki import WRITER, RemoteWiki
from wuphf_domain.wiki.history import (
    Audit,
    Diff,
    FileVersions,
    ListFiles,
    ReadAudit,
    ReadDiff,
    ReadVersion,
    WikiFile,
)
from wuphf_domain.wiki.paths import DocumentKind, check_path
from wuphf_domain.wiki.search import Document
from wuphf_store.database import Connection, Database
from wuphf_store.documents import read_documents
from wuphf_store.positions import once_caught_up


class Wiki(RemoteWiki):
    def __init__(self, bus: Bus, database: Database) -> None:
        super().__init__(bus)
        self._database = database

    async def read_version(self, path: str, version: str) -> WikiFile:
        return await ask(self._bus, WRITER, ReadVersion(path=check_path(path), version=version), WikiFile)

    async def files(self, folder: str) -> FileVersions:
        return await ask(self._bus, WRITER, ListFiles(folder=check_path(folder)), FileVersions)

    async def audit(self, question: ReadAudit) -> Audit:
        return await ask(self._bus, WRITER, question, Audit)

    async def diff(self, question: ReadDiff) -> Diff:
        check_path(question.path)
        return await ask(self._bus, WRITER, question, Diff)

    async def catalog(self, kinds: Sequence[DocumentKind], under: str) -> list[Document]:
        async with await self.rows() as connection:
            return await read_documents(connection, kinds, under)

    async def rows(self) -> AbstractAsyncContextManager[Connection]:
        """A transaction on rows that hold every write so far."""
        return once_caught_up(self._database, await self.check_for_head())
