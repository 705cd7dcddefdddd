"""Nex as a memory: it answers a question in words, and draws its own records from a text."""

import time
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import suppress
from datetime import UTC, datetime
from typing import Generic, TypeVar
from urllib.parse import quote

from pydantic import AliasChoices, Field

from wuphf_domain.ids import derive_id
from wuphf_domain.other_memories import nex_pages
from wuphf_domain.other_memories.nex_pages import Insight, Kind, NexNote, Record, Sent
from wuphf_domain.other_memories.notes import Note, Recalled
from wuphf_memories.backend import Original
from wuphf_memories.nex_api import WRITE_ROUTE, LacksScope, NexApi

T = TypeVar("T")

_PAGE = 100
# Nex lists no more than this, and has no way to ask for the rest.
_MOST_NOTES = 200
_DAY_SECONDS = 86_400


class _Listed(Sent, Generic[T]):
    # Nex's OpenAPI description has the first name, and its guide for agents the second.
    data: list[T] = Field(default=[], validation_alias=AliasChoices("data", "insights"))
    total: int | None = None


class _Signal(Sent):
    content: str = ""


class _Answer(Sent):
    answer: str = ""
    signals_used: list[_Signal] = []  # noqa: RUF012


class _Taken(Sent):
    """It needs no field: a note that Nex has accepted in other words would be sent again without end."""


class Nex:
    def __init__(self, api: NexApi) -> None:
        self._api = api

    async def check(self) -> None:
        # Nex knows a key that lacks this scope, and the office does not need it.
        with suppress(LacksScope):
            await self._api.get("/v1/objects", _Listed[Kind])

    async def recall(self, query: str, limit: int) -> list[Recalled]:
        reply = await self._api.post("/v1/context/ask", _Answer, query=query)
        found = [("Nex", reply.answer), *(("An insight", each.content) for each in reply.signals_used)]
        return [Recalled(source=source, text=text) for source, text in found if text.strip()][:limit]

    async def keep(self, author: str, note: Note, request_id: str) -> None:
        """Nex takes no id of a request, so it cannot tell a repeat."""
        content = "\n\n".join(filter(None, (note.title, note.content)))
        await self._api.post(WRITE_ROUTE, _Taken, content=content, context=f"A note by {author} in WUPHF")

    async def originals(self, remark: Callable[[str], None]) -> AsyncIterator[Original]:
        insights = await self._insights(remark)
        about: dict[str, list[Insight]] = defaultdict(list)
        for insight in insights:
            for subject in {each.id for each in insight.entities}:
                about[subject].append(insight)
        records: dict[str, Record] = {}
        for kind in (await self._api.get("/v1/objects", _Listed[Kind])).data:
            for record in await self._records(kind, remark):
                records[record.id] = record
                page = nex_pages.record_page(record, about[record.id])
                yield _original(f"record {record.id}", kind.name_plural or kind.slug, record.name, page)
        for note in await self._notes(records, remark):
            page = nex_pages.note_page(note, records.get(note.entity_id))
            yield _original(f"note {note.id}", "notes", note.title or note.id, page)
        by_month = defaultdict(list)
        for insight in insights:
            if not any(each.id in records for each in insight.entities):
                by_month[insight.day[:7] or "undated"].append(insight)
        for month, rest in by_month.items():
            yield _original(f"insights {month}", "insights", month, nex_pages.insights_page(month, rest))

    async def _records(self, kind: Kind, remark: Callable[[str], None]) -> Iterable[Record]:
        route, offset = f"/v1/objects/{quote(kind.slug, safe='')}/records", 0
        found: dict[str, Record] = {}
        while True:
            # A page may be shorter than was asked for, and still not be the last.
            page = await self._api.post(route, _Listed[Record], attributes="all", limit=_PAGE, offset=offset)
            is_new = any(record.id not in found for record in page.data)
            found |= {record.id: record for record in page.data}
            offset += len(page.data)
            if not is_new or (page.total is not None and offset >= page.total):
                break
        if len(found) < (page.total or 0):
            remark(f"Nex gave {len(found):,} of {page.total:,} '{kind.slug}' records. Run this again.")
        return found.values()

    async def _notes(self, records: Iterable[str], remark: Callable[[str], None]) -> list[NexNote]:
        notes = (await self._api.get("/v1/notes", _Listed[NexNote])).data
        if len(notes) >= _MOST_NOTES:
            remark(f"Nex lists only {_MOST_NOTES} notes at once. Further ones on no record cannot be read.")
            for record in records:
                notes += (await self._api.get("/v1/notes", _Listed[NexNote], entity_id=record)).data
        return [note for note in {note.id: note for note in notes}.values() if not note.archived_at]

    async def _insights(self, remark: Callable[[str], None]) -> list[Insight]:
        """They have no pages and no stated order, so a range of dates that fills a reply is halved."""
        whole = (0, int(time.time()) + _DAY_SECONDS)
        ranges, found = [(*whole, await self._insights_in(*whole))], []
        while ranges:
            start, end, page = ranges.pop()
            found += page
            if len(page) < _PAGE:
                continue
            middle = (start + end) // 2
            halves = [(*half, await self._insights_in(*half)) for half in ((start, middle), (middle, end))]
            if middle == start or all(half == page for *_, half in halves):
                remark(f"Nex gives only {_PAGE} of the insights of one moment. Some may be missing.")
                found += [each for *_, half in halves for each in half]
            else:
                ranges += halves
        return list({each.id or each.words: each for each in found if each.content}.values())

    async def _insights_in(self, start: int, end: int) -> list[Insight]:
        dates = {
            name: f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%dT%H:%M:%SZ}"
            for name, seconds in (("from", start), ("to", end))
        }
        return (await self._api.get("/v1/insights", _Listed[Insight], limit=_PAGE, **dates)).data


def _original(own_id: str, folder: str, name: str, page: str) -> Original:
    async def read() -> str:
        return page

    return Original(
        own_id, "/".join(part.replace("/", " ") for part in (folder, name)), derive_id(page)[:12], read
    )
