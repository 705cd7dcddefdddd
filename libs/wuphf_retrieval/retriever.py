"""One search: gather candidates from both stores, rank them, follow their links, and say what was missing."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime

from wuphf_domain.errors import Unavailable
from wuphf_domain.memory.models import as_data
from wuphf_domain.retrieval.following import SEEDS, follow
from wuphf_domain.retrieval.hits import first_hits
from wuphf_domain.retrieval.mentions import longest
from wuphf_domain.retrieval.question import Question
from wuphf_domain.retrieval.ranking import NEAR_IN_MEANING, Candidate, Ranking
from wuphf_domain.retrieval.scope import Scope
from wuphf_domain.wiki.search import Found, SearchQuery
from wuphf_retrieval import keywords
from wuphf_retrieval.embedding import Embedding
from wuphf_retrieval.server import Index
from wuphf_store.database import Database
from wuphf_store.finding import Finder, Meaning, Named

# How many candidates each way of finding gives, beyond the hits that are asked for.
_BY_KEYWORD, _BY_MEANING = 60, 15

_KEYWORDS, _VECTORS, _ROWS = "keywords", "vectors", "vectors and links"
_STILL_EMBEDDING = "Many passages are still waiting for their vectors, and were searched by keyword only."


class Retriever:
    def __init__(self, index: Index, database: Database, embedding: Embedding) -> None:
        self._index = index
        self._database = database
        self._embedding = embedding

    async def search(self, query: SearchQuery) -> Found:
        question = Question.read(query, datetime.now(UTC))
        return await _Search(self._index, self._database, self._embedding, question).run()


class _Search:
    def __init__(self, index: Index, database: Database, embedding: Embedding, question: Question) -> None:
        self._index = index
        self._embedding = embedding
        self._question = question
        self._scope = Scope.of(question.query, question.now)
        self._finder = Finder(database, self._scope, None)
        self._bm25: dict[int, float] = {}
        self._nearest: list[int] = []
        self._named: list[Named] = []
        # By the part that is out of reach, why.
        self._missing: dict[str, str] = {}

    async def run(self) -> Found:
        found = await self._gathered()
        ranking = Ranking(self._question, frozenset(each.path for each in self._named), found)
        ranked = await self._followed(ranking, ranking.rank(found))
        return Found(hits=first_hits(ranked, self._question.query), notices=self._notices(found))

    async def _gathered(self) -> list[Candidate]:
        question, query = self._question, self._question.query
        if question.is_only_exact:
            await self._find_by_keyword()
        else:
            await asyncio.gather(self._find_by_keyword(), self._find_by_name_and_meaning())
        if _KEYWORDS in self._missing and question.is_only_exact:
            await self._find_by_name_and_meaning()
        if _KEYWORDS in self._missing and self._finder.meaning is None:
            raise Unavailable(" ".join(self._missing.values()))
        found = await self._candidates()
        is_cut_off = len(self._bm25) >= query.k + _BY_KEYWORD
        if query.group and is_cut_off and len({each.entry.path for each in found}) < query.k:
            with self._needing(_KEYWORDS):
                self._bm25 |= await keywords.match_each_file(self._index, question, self._scope)
            return await self._candidates()
        return found

    async def _find_by_keyword(self) -> None:
        with self._needing(_KEYWORDS):
            count = self._question.query.k + _BY_KEYWORD
            self._bm25 = await keywords.match(self._index, self._question, self._scope, count)

    async def _find_by_name_and_meaning(self) -> None:
        question = self._question
        with self._needing(_ROWS):
            named = await self._finder.named(question.spans) if question.uses("names") else []
            keys = longest(each.key for each in named if question.means_as_name(each.key))
            self._named = [each for each in named if each.key in keys]
            with self._needing(_VECTORS):
                finder = replace(self._finder, meaning=await self._meaning())
                self._nearest = await finder.nearest(question.query.k + _BY_MEANING)
                self._finder = finder

    async def _meaning(self) -> Meaning | None:
        encoder, text = self._embedding.encoder, self._question.query.q
        if not (self._embedding.is_wanted and self._question.uses("meaning")):
            return None
        if encoder is None:
            raise Unavailable(self._embedding.problem or "The embedding model is being loaded.")
        if not encoder.understands(text):
            return None
        vector = await asyncio.to_thread(encoder.embed, text)
        return Meaning(encoder.vectors, vector, near=encoder.cosine(NEAR_IN_MEANING))

    async def _candidates(self) -> list[Candidate]:
        found: list[Candidate] = []
        if _ROWS not in self._missing and (self._bm25 or self._nearest or self._named):
            with self._needing(_ROWS):
                found = self._calibrated(
                    await self._finder.candidates([*self._bm25, *self._nearest], self._named)
                )
        # Neither store waits for the other.
        if only_indexed := self._bm25.keys() - {each.entry.id for each in found}:
            with self._needing(_KEYWORDS):
                found += map(Candidate, await keywords.read_entries(self._index, only_indexed))
        for each in found:
            each.bm25 = self._bm25.get(each.entry.id, 0)
        return list(filter(self._is_related, found))

    def _is_related(self, candidate: Candidate) -> bool:
        """The nearest vectors are found however far they are."""
        if candidate.entry.id in self._bm25 or (candidate.similarity or 0) >= NEAR_IN_MEANING:
            return True
        entry = candidate.entry
        return any(entry.path == each.path or entry.subject == each.subject for each in self._named)

    async def _followed(self, ranking: Ranking, ranked: list[Candidate]) -> list[Candidate]:
        question = self._question
        if ranked and question.uses("links") and not question.is_one_term and _ROWS not in self._missing:
            ids = [each.entry.id for each in ranked]
            with self._needing(_ROWS):
                leads, more = await self._finder.hop(ids[:SEEDS], ids, ranking.named_ends)
                everything = ranking.rank([*ranked, *self._calibrated(more)]) if more else ranked
                return follow(ranking, ids[:SEEDS], leads, everything)
        return ranked

    def _calibrated(self, candidates: list[Candidate]) -> list[Candidate]:
        for each in candidates:
            if each.similarity is not None and self._embedding.encoder:
                each.similarity = self._embedding.encoder.similarity(each.similarity)
        return candidates

    def _notices(self, found: Sequence[Candidate]) -> list[str]:
        notices = [f"Searched without {part}. {reason}" for part, reason in self._missing.items()]
        if self._finder.meaning and 4 * sum(each.similarity is None for each in found) > len(found):
            notices.append(_STILL_EMBEDDING)
        if self._question.exact and found and not any(each.parts["exact"] for each in found):
            notices.append(
                f"No passage holds {' or '.join(map(as_data, self._question.exact))} word for word."
            )
        return notices if self._question.query.type else [*notices, *self._question.query.notices]

    @contextmanager
    def _needing(self, part: str) -> Iterator[None]:
        try:
            yield
        except Unavailable as fault:
            self._missing[part] = fault.message
