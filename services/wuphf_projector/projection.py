"""What the projector needs of a store, and the two stores."""

import asyncio
from collections.abc import Callable, Iterable, Sequence
from typing import Protocol

from wuphf_bus.envelope import Recorded
from wuphf_domain.memory.names import log_owner
from wuphf_domain.office.messages import Message, MessagePosted
from wuphf_domain.operations import Positions
from wuphf_domain.payloads import Payload
from wuphf_domain.retrieval.entries import Entry, fact_entries, message_entries
from wuphf_domain.wiki.history import WikiPosition
from wuphf_projector.office_rows import add_office_rows
from wuphf_projector.revisions import Batch
from wuphf_retrieval import indexing
from wuphf_retrieval.indexing import IndexWriter
from wuphf_retrieval.layout import Documents, document_of
from wuphf_retrieval.server import Index
from wuphf_store import schema
from wuphf_store.database import Database
from wuphf_store.derived import Derived
from wuphf_store.documents import replace_documents
from wuphf_store.messages import add_messages
from wuphf_store.passages import add_entries, replace_entries
from wuphf_store.positions import read_positions, save_office_position, save_wiki_position


class Projection(Protocol):
    """Applying a thing twice is the same as once. From `drop` until `prepare`, the rest is `Unavailable`."""

    def pause_after(self, events: int) -> float: ...
    async def prepare(self) -> None: ...
    async def exists(self) -> bool: ...
    async def drop(self) -> None: ...
    async def replace_with_draft(self) -> None: ...
    async def positions(self) -> Positions: ...
    async def add_events(self, events: Sequence[Recorded[Payload]], through: int) -> None: ...
    async def revise(self, batch: Batch) -> None: ...
    async def save_wiki_position(self, position: WikiPosition) -> None: ...


class Rows:
    def __init__(self, database: Database, url: str, on_entries: Callable[[], None] = lambda: None) -> None:
        self._database = database
        self._url = url
        self._on_entries = on_entries

    def pause_after(self, events: int) -> float:
        """Readers and turns wait for these."""
        return min(0.002 * events, 0.2)

    async def prepare(self) -> None:
        await asyncio.to_thread(schema.migrate, self._url, self._database.schema)
        self._on_entries()

    async def exists(self) -> bool:
        return await schema.exists(self._database)

    async def replace_with_draft(self) -> None:
        await schema.replace_with_draft(self._database)

    async def drop(self) -> None:
        await schema.drop(self._database)

    async def positions(self) -> Positions:
        async with self._database.transaction() as connection:
            return await read_positions(connection)

    async def add_events(self, events: Sequence[Recorded[Payload]], through: int) -> None:
        messages = _messages(events)
        async with self._database.transaction() as connection:
            await save_office_position(connection, through)
            await add_messages(connection, messages)
            await add_entries(connection, _message_entries(messages))
            await add_office_rows(connection, events)
        if messages:
            self._on_entries()

    async def revise(self, batch: Batch) -> None:
        documents = [document for revision in batch.files if (document := revision.document)]
        derived, entries = await asyncio.to_thread(_derived_rows, batch)
        async with self._database.transaction() as connection:
            await replace_documents(connection, [revision.path for revision in batch.files], documents)
            await derived.store(connection)
            await replace_entries(connection, entries)
        self._on_entries()

    async def save_wiki_position(self, position: WikiPosition) -> None:
        async with self._database.transaction() as connection:
            await save_wiki_position(connection, position)


class Passages:
    _writer: IndexWriter

    def __init__(self, index: Index) -> None:
        self._index = index

    def pause_after(self, events: int) -> float:
        """Each step makes a segment, and nobody waits for it."""
        return min(0.04 * events, 0.6)

    async def prepare(self) -> None:
        self._writer = await IndexWriter.prepare(self._index)

    async def exists(self) -> bool:
        return await indexing.exists(self._index)

    async def replace_with_draft(self) -> None:
        await indexing.replace_with_draft(self._index)

    async def drop(self) -> None:
        await indexing.drop(self._index)

    async def positions(self) -> Positions:
        return await self._index.positions(searchable=False)

    async def add_events(self, events: Sequence[Recorded[Payload]], through: int) -> None:
        await self._writer.change(_documents(_message_entries(_messages(events))))
        await self._writer.save_office_position(through)

    async def revise(self, batch: Batch) -> None:
        await self._writer.change(*await asyncio.to_thread(_changed_documents, batch))

    async def save_wiki_position(self, position: WikiPosition) -> None:
        await self._writer.save_wiki_position(position)


def _messages(events: Sequence[Recorded[Payload]]) -> list[Message]:
    return [
        event.payload.recorded(event.sequence, event.envelope.time)
        for event in events
        if isinstance(event.payload, MessagePosted)
    ]


def _derived_rows(batch: Batch) -> tuple[Derived, dict[str, list[Entry]]]:
    # An entity's logs come together, in the batch of the first. A later one must not clear their entries.
    entries = {each.path: each.new_entries() for each in batch.files if not log_owner(each.path)}
    derived = Derived()
    for revision in batch.files:
        derived.from_file(revision.path, revision.new_text)
    for logs in batch.logs:
        derived.from_log(log := logs.new())
        entries |= {path: [] for path in logs.entity.log_paths}
        for entry in fact_entries(log.facts()):
            entries[entry.path].append(entry)
    return derived, entries


def _changed_documents(batch: Batch) -> tuple[Documents, set[str]]:
    old = [entry for revision in batch.files for entry in revision.old_entries()]
    new = [entry for revision in batch.files for entry in revision.new_entries()]
    for logs in batch.logs:
        old += fact_entries(logs.old().facts())
        new += fact_entries(logs.new().facts())
    # An artifact's date may have changed, which no id shows.
    unchanged = {entry.id for entry in old if entry.type != "artifact"}
    removed = {entry.id for entry in old} - {entry.id for entry in new}
    return _documents(entry for entry in new if entry.id not in unchanged), set(map(str, removed))


def _message_entries(messages: Iterable[Message]) -> list[Entry]:
    return [entry for message in messages for entry in message_entries(message)]


def _documents(entries: Iterable[Entry]) -> Documents:
    return {str(entry.id): document_of(entry) for entry in entries}
