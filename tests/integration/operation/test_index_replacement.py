"""A rebuilt search index takes the place of the live one."""

import asyncio
from contextlib import suppress
from datetime import UTC, datetime

import pytest
from opensearchpy import TransportError

from tests.support.waiting import PATIENCE
from wuphf_bus.faults import patiently
from wuphf_domain.errors import Unavailable
from wuphf_domain.operations import Positions
from wuphf_domain.retrieval.entries import file_entries
from wuphf_domain.retrieval.question import Question
from wuphf_domain.retrieval.scope import Scope
from wuphf_domain.wiki.search import SearchQuery
from wuphf_retrieval import keywords
from wuphf_retrieval.indexing import IndexWriter, draft_of, drop, replace_with_draft
from wuphf_retrieval.layout import document_of
from wuphf_retrieval.server import open_index

(ENTRY,) = file_entries("team/fleet.md", "page", "The van needs new tyres.\n")
QUESTION = Question.read(SearchQuery(q="tyres"), datetime.now(UTC))
READERS, REPLACEMENTS = 4, 10


@pytest.fixture
async def index(outside_servers):
    with outside_servers.for_one_office() as servers:
        async with open_index(servers["WUPHF_OPENSEARCH_URL"], servers["WUPHF_SEARCH_INDEX"]) as opened:
            await fill(opened)
            yield opened


async def fill(index):
    writer = await IndexWriter.prepare(index)
    await writer.change({str(ENTRY.id): document_of(ENTRY)}, show_now=True)


async def found(index):
    try:
        scores = await keywords.match(index, QUESTION, Scope.of(QUESTION.query, QUESTION.now), 1)
        return " ".join(entry.path for entry in await keywords.read_entries(index, scores))
    except Unavailable as fault:
        return fault.message


async def incarnations(index):
    return set(await index.client.indices.get(index=f"{index.name}.*"))


async def test_no_search_fails_meanwhile(index):
    async def replace_often():
        for _ in range(REPLACEMENTS):
            await fill(draft_of(index))
            await replace_with_draft(index)

    async def read_meanwhile():
        while not replacing.done():
            answers.add(await found(index))

    answers, replacing = set(), asyncio.create_task(replace_often())
    await asyncio.gather(replacing, *(read_meanwhile() for _ in range(READERS)))

    assert (answers, len(await incarnations(index))) == ({ENTRY.path}, 1)


async def test_an_old_index_that_a_crash_left_goes_at_the_next_start(index, monkeypatch):
    async def crash(**_):
        raise InterruptedError

    old = await incarnations(index)
    await fill(draft_of(index))
    monkeypatch.setattr(index.client.indices, "delete", crash)
    with pytest.raises(InterruptedError):
        await replace_with_draft(index)
    monkeypatch.undo()
    new = await incarnations(index) - old

    await IndexWriter.prepare(index)

    assert (await incarnations(index), await found(index)) == (new, ENTRY.path)


@pytest.mark.parametrize("lands", ["before the name moves", "after it"])
async def test_a_cancelled_creation_that_lands_late_does_not_share_the_name(index, monkeypatch, lands):
    indices, on_its_way = index.client.indices, []
    create, update_aliases = indices.create, indices.update_aliases

    async def cancelled(**request):
        on_its_way.append(request)
        raise InterruptedError

    async def land():
        with suppress(TransportError):
            while on_its_way:
                await create(**on_its_way.pop())

    async def after_it_has_landed(**request):
        await land()
        return await update_aliases(**request)

    await fill(draft_of(index))
    await drop(index)
    monkeypatch.setattr(indices, "create", cancelled)
    with pytest.raises(InterruptedError):
        await IndexWriter.prepare(index)
    if lands == "before the name moves":
        monkeypatch.setattr(indices, "update_aliases", after_it_has_landed)

    await patiently(lambda: replace_with_draft(index), PATIENCE)
    await land()

    assert await index.positions(searchable=False) == Positions()
    assert (len(await incarnations(index)), await found(index)) == (1, ENTRY.path)
