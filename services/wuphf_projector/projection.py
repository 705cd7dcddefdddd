"""What the projector needs of a store, and the two stores."""

import asyncio
from collections.abc import Sequence
from typing import Protocol

from wuphf_bus.envelope import Recorded
from wuphf_domain.office.messages import Message, MessagePosted
from wuphf_domain.operations import Positions
from wuphf_domain.payloads import Payload
from wuphf_domain.wiki.history import WikiPosition
from wuphf_domain.wiki.paths import kind_of
from wuphf_projector.office_rows import add_office_rows
from wuphf_projector.revisions import Batch
from wuphf_retrieval import indexing
from wuphf_retrieval.indexing import IndexWriter
from wuphf_retrieval.layout import Entries, fact_entries, file_entries, message_entries
from wuphf_retrieval.server import Index
from wuphf_store import schema
from wuphf_store.database import Database
from wuphf_store.derived import Derived
from wuphf_store.documents import replace_documents
from wuphf_store.messages import add_messages
from wuphf_store.positions import read_positions, save_office_position, save_wiki_position


class Projection(Protocol):
    """Applying a thing twice is the same as once. From `drop` until `prepare`, the rest is `Unavailable`."""

    async def prepare(self) -> None: ...
    async def drop(self) -> None: ...
    async def positions(self) -> Positions: ...
    async def add_events(self, events: Sequence[Recorded[Payload]], through: int) -> None: ...
    async def revise(self, batch: Batch) -> None: ...
    async def save_wiki_position(self, position: WikiPosition) -> None: ...


class Rows:
    def __init__(self, database: Database, url: str) -> None:
        self._database = database
        self._url = url

    async def prepare(self) -> None:
        await asyncio.to_thread(schema.migrate, self._url)

    async def drop(self) -> None:
        await schema.drop(self._database)

    async def positions(self) -> Positions:
        async with self._database.transaction() as connection:
            return await read_positions(connection)

    async def add_events(self, events: Sequence[Recorded[Payload]], through: int) -> None:
        async with self._database.transaction() as connection:
            await save_office_position(connection, through)
            await add_messages(connection, _messages(events))
            await add_office_rows(connection, events)

    async def revise(self, batch: Batch) -> None:
        documents = [document for revision in batch.files if (document := revision.document)]
        derived = await asyncio.to_thread(_derived_rows, batch)
        async with self._database.transaction() as connection:
            await replace_documents(connection, [revision.path for revision in batch.files], documents)
            await derived.store(connection)

    async def save_wiki_position(self, position: WikiPosition) -> None:
        async with self._database.transaction() as connection:
            await save_wiki_position(connection, position)


class Passages:
    _writer: IndexWriter

    def __init__(self, index: Index) -> None:
        self._index = index

    async def prepare(self) -> None:
        self._writer = await IndexWriter.prepare(self._index)

    async def drop(self) -> None:
        await indexing.drop(self._index)

    async def positions(self) -> Positions:
        return await self._index.positions(searchable=False)

    async def add_events(self, events: Sequence[Recorded[Payload]], through: int) -> None:
        messages = _messages(events)
        await self._writer.change({key: entry for m in messages for key, entry in message_entries(m).items()})
        await self._writer.save_office_position(through)

    async def revise(self, batch: Batch) -> None:
        await self._writer.change(*await asyncio.to_thread(_changed_entries, batch))

    async def save_wiki_position(self, position: WikiPosition) -> None:
        await self._writer.save_wiki_position(position)


def _messages(events: Sequence[Recorded[Payload]]) -> list[Message]:
    return [
        event.payload.recorded(event.sequence, event.envelope.time)
        for event in events
        if isinstance(event.payload, MessagePosted)
    ]


def _derived_rows(batch: Batch) -> Derived:
    derived = Derived()
    for revision in batch.files:
        derived.from_file(revision.path, revision.new_text)
    for logs in batch.logs:
        derived.from_log(logs.new())
    return derived


def _changed_entries(batch: Batch) -> tuple[Entries, set[str]]:
    old: Entries = {}
    new: Entries = {}
    for revision in batch.files:
        for entries, text in ((old, revision.old_text), (new, revision.new_text)):
            if text is not None and (kind := kind_of(revision.path)):
                entries.update(file_entries(revision.path, kind, text))
    for logs in batch.logs:
        old.update(fact_entries(logs.old().facts()))
        new.update(fact_entries(logs.new().facts()))
    return {key: entry for key, entry in new.items() if key not in old}, old.keys() - new.keys()
