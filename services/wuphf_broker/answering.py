"""Lookup: gather sources, check them against the wiki, and quote them or have a model reason from them."""

import asyncio
import time
from collections.abc import Sequence
from datetime import UTC, datetime

from wuphf_broker.lookups import find_file
from wuphf_broker.parts import Parts
from wuphf_broker.readership import last_written
from wuphf_bus.envelope import Origin
from wuphf_bus.requests import submit
from wuphf_domain.answers import reasoning
from wuphf_domain.answers.kinds import classify, looks_back, needs_reasoning
from wuphf_domain.answers.lookup import Answer, Inquiry, LookupQuery
from wuphf_domain.answers.reasoning import Attempt
from wuphf_domain.answers.relevance import Support, bearing_on, without_repeats
from wuphf_domain.answers.sources import File, exhibits, with_facts
from wuphf_domain.errors import Invalid, Unavailable
from wuphf_domain.memory.models import ModelAnswer
from wuphf_domain.memory.names import log_owner
from wuphf_domain.text import decode, one_line
from wuphf_domain.wiki.search import Hit

# What one search may add, which bounds each prompt.
_SOURCES_A_SEARCH = 10


async def look_up(parts: Parts, origin: Origin, query: LookupQuery) -> Answer:
    if not query.past and looks_back(query.q, datetime.now(UTC)):
        query = query.model_copy(update={"history": True})
    return await _Lookup(parts, origin, query).answer()


class _Lookup:
    def __init__(self, parts: Parts, origin: Origin, query: LookupQuery) -> None:
        self._parts = parts
        self._origin = origin
        self._query = query
        self._inquiry = Inquiry(query.q, classify(query.q), datetime.now(UTC), notes=query.notices)
        self._files: dict[str, File] = {}

    async def answer(self) -> Answer:
        inquiry, query, started = self._inquiry, self._query, time.monotonic()
        hits = await self._search(query.q)
        supports, unknown_names = bearing_on(query.q, hits)
        inquiry.doubt(unknown_names)
        wants_model = needs_reasoning(inquiry.kind) if query.model is None else query.model
        if await self._gather(supports, hits) and wants_model:
            await self._reason()
        return inquiry.answer(round((time.monotonic() - started) * 1000))

    async def _reason(self) -> None:
        inquiry = self._inquiry
        try:
            async with asyncio.timeout(self._parts.lookup_seconds):
                attempt = await self._ask(())
                while inquiry.has_calls_left and (
                    await self._finds_more(attempt) or inquiry.deserves_another_try
                ):
                    attempt = await self._ask(attempt.refusals)
        except TimeoutError:
            inquiry.notes.append("The model took too long (WUPHF_LOOKUP_SECONDS).")
        except (Invalid, Unavailable) as fault:
            inquiry.notes.append(f"No answer from a model: {fault.message}")

    async def _ask(self, refusals: Sequence[str]) -> Attempt:
        inquiry, parts = self._inquiry, self._parts
        question = reasoning.question(inquiry.asked, inquiry.exhibits, refusals)
        answer = await submit(parts.bus, question, self._origin, None, ModelAnswer, parts.lookup_seconds + 1)
        if answer.waiting_for:
            raise Unavailable(one_line(answer.waiting_for, 600))
        inquiry.model_calls += 1
        inquiry.attempts.append(attempt := reasoning.vet(answer, inquiry.asked, inquiry.exhibits))
        return attempt

    async def _finds_more(self, attempt: Attempt) -> bool:
        if not attempt.search:
            return False
        hits = await self._search(attempt.search)
        return await self._gather(bearing_on(attempt.search, hits).supports, hits)

    async def _search(self, words: str) -> list[Hit]:
        found = await self._parts.search.find_everything(self._query.search(words))
        self._inquiry.notes += found.notices
        return found.hits

    async def _gather(self, supports: Sequence[Support], hits: Sequence[Hit]) -> bool:
        """Whether the hits held a new source."""
        self._inquiry.weigh(supports)
        related = without_repeats(each.hit for each in supports)[:_SOURCES_A_SEARCH]
        # Also logs whose facts are not chosen: they tell which lines of an artifact no longer hold.
        logs = [hit for hit in hits if hit.type == "fact"][:_SOURCES_A_SEARCH] if related else []
        unread = (hit for hit in (*related, *logs) if hit.path not in self._files)
        # An entity's logs are read together.
        once = {log_owner(hit.path) or hit.path: hit for hit in unread}
        await asyncio.gather(*map(self._read, once.values()))
        checked = await asyncio.to_thread(
            list, exhibits(related, self._files, self._query, self._inquiry.now)
        )
        return self._inquiry.admit(checked)

    async def _read(self, hit: Hit) -> None:
        if owner := log_owner(hit.path):
            found = await asyncio.gather(*(find_file(self._parts, path) for path in owner.log_paths))
            logs = [File(file.path, file.version, decode(file.content)) for file in found if file]
            self._files |= {log.path: log for log in await asyncio.to_thread(with_facts, owner, logs)}
        elif file := await find_file(self._parts, hit.path):
            edit = None if hit.date else await last_written(self._parts, hit.path)
            self._files[hit.path] = File(
                hit.path, file.version, decode(file.content), edit.at if edit else None
            )
