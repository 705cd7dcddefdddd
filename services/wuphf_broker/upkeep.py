"""The maintenance assistant: it gathers what the rules need for a page, and writes nothing."""

import asyncio
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from itertools import chain

from wuphf_broker.parts import Parts
from wuphf_bus.envelope import Origin
from wuphf_bus.requests import submit
from wuphf_domain.errors import Invalid, NotFound, Unavailable
from wuphf_domain.memory.dossiers import Dossier, ReadDossier
from wuphf_domain.memory.models import ModelAnswer
from wuphf_domain.memory.names import page_owner
from wuphf_domain.text import one_line
from wuphf_domain.upkeep import prose
from wuphf_domain.upkeep.linking import Names, missing_links
from wuphf_domain.upkeep.page import Page
from wuphf_domain.upkeep.repairs import repairs
from wuphf_domain.upkeep.source import source_of
from wuphf_domain.upkeep.suggestions import Proposal, Suggestion, SuggestionKind, Suggestions, suggested
from wuphf_domain.upkeep.updating import Citer, cited_ids, updates
from wuphf_domain.wiki.history import LISTED_COMMITS
from wuphf_domain.wiki.paths import check_page_path
from wuphf_store.documents import read_documents
from wuphf_store.upkeep import read_link_names, read_present, read_subjects

_MOST_ENTITIES = 25


async def suggest(
    parts: Parts, origin: Origin, path: str, kinds: Collection[SuggestionKind], *, may_ask_model: bool
) -> Suggestions:
    file = await parts.wiki.read(check_page_path(path))
    assistant = _Assistant(parts, Page(path, source_of(file).text))
    if "update" in kinds:
        await assistant.update()
    if "link" in kinds:
        await assistant.link()
    if "tidy" in kinds:
        await assistant.tidy(origin if may_ask_model else None)
    return Suggestions(version=file.version, suggestions=assistant.suggestions, notices=assistant.notices)


async def citer_for(parts: Parts, path: str, dossiers: Sequence[Dossier]) -> Citer:
    sources = {source.source_path for each in dossiers for fact in each.facts for source in fact.sources}
    async with await parts.wiki.rows() as rows:
        return Citer(path, await read_present(rows, list(filter(None, sources))), datetime.now(UTC))


class _Assistant:
    def __init__(self, parts: Parts, page: Page) -> None:
        self._parts, self._page = parts, page
        self._known_names: Names | None = None
        self.suggestions: list[Suggestion] = []
        self.notices: list[str] = []

    async def update(self) -> None:
        parts, page = self._parts, self._page
        dossiers = await self._dossiers()
        citer = await citer_for(parts, page.path, dossiers)
        first = (await parts.wiki.history(page.path, LISTED_COMMITS)).revisions[-1]
        await self._offer("update", updates(page, citer, dossiers, first.time))

    async def link(self) -> None:
        await self._offer("link", missing_links(self._page, await self._names()))

    async def tidy(self, asking_as: Origin | None) -> None:
        rewrites = await self._rewrites(asking_as) if asking_as else []
        await self._offer("tidy", chain(rewrites, repairs(self._page)))

    async def _offer(self, kind: SuggestionKind, proposals: Iterable[Proposal]) -> None:
        # The rules are lazy, so they run in this thread too.
        suggestions, notices = await asyncio.to_thread(suggested, self._page, kind, proposals)
        self.suggestions += suggestions
        self.notices += notices

    async def _names(self) -> Names:
        if self._known_names is None:
            async with await self._parts.wiki.rows() as rows:
                found = await read_documents(rows, ["page"], "team/"), await read_link_names(rows)
            self._known_names = await asyncio.to_thread(Names, *found)
        return self._known_names

    async def _dossiers(self) -> list[Dossier]:
        """Of the page's own entity, those whose facts it cites, and those that it links to."""
        page, names = self._page, await self._names()
        linked, labels = await asyncio.to_thread(lambda: (names.linked_from(page), cited_ids(page)))
        async with await self._parts.wiki.rows() as rows:
            cited = await read_subjects(rows, labels)
        refs = list(dict.fromkeys(filter(None, [page_owner(page.path), *cited, *map(page_owner, linked)])))
        if len(refs) > _MOST_ENTITIES:
            self.notices.append(f"Facts were read for the first {_MOST_ENTITIES} of {len(refs)} entities.")
        dossiers = {}
        for kind, slug in refs[:_MOST_ENTITIES]:
            with suppress(NotFound):
                dossier = await self._parts.wiki.dossier(ReadDossier(kind=kind, name=slug))
                dossiers[dossier.entity.ref] = dossier
        return list(dossiers.values())

    async def _rewrites(self, origin: Origin) -> list[Proposal]:
        paragraphs, notices = await asyncio.to_thread(prose.paragraphs_of, self._page)
        self.notices += notices
        if not paragraphs:
            return []
        try:
            proposals, notices = await asyncio.to_thread(
                prose.vet, await self._ask(origin, paragraphs), paragraphs
            )
        except TimeoutError:
            proposals, notices = [], ["The model took too long over the wording (WUPHF_LOOKUP_SECONDS)."]
        except (Invalid, Unavailable) as fault:
            proposals, notices = [], [f"No model has read the wording: {fault.message}"]
        self.notices += notices
        return proposals

    async def _ask(self, origin: Origin, paragraphs: Sequence[prose.Paragraph]) -> ModelAnswer:
        bus, seconds = self._parts.bus, self._parts.lookup_seconds
        async with asyncio.timeout(seconds):
            answer = await submit(bus, prose.question(paragraphs), origin, None, ModelAnswer, seconds + 1)
        if answer.waiting_for:
            raise Unavailable(one_line(answer.waiting_for, 600))
        return answer
