"""The course of a retraction and of a purge.

A purge keeps no note of its text, so it cannot resume by itself. Instead each step can be repeated, and the
target goes only after all that is found by way of it.
"""

import asyncio
import uuid
from datetime import UTC, datetime
from typing import Literal

from wuphf_broker.forgetting import actions, logs, streams
from wuphf_broker.parts import Parts
from wuphf_bus.envelope import Origin
from wuphf_bus.erasing import drop_remains
from wuphf_bus.faults import patiently
from wuphf_bus.requests import ask
from wuphf_bus.wiki import WRITER
from wuphf_domain.errors import NotFound, Unavailable
from wuphf_domain.forgetting.eraser import PURGED, Eraser
from wuphf_domain.forgetting.guard import check_text
from wuphf_domain.forgetting.purges import (
    PURGES_SUBJECT,
    Findings,
    ForgetInWiki,
    Place,
    PurgeChanged,
    Purged,
    Retracted,
    Target,
    WikiFindings,
)
from wuphf_domain.forgetting.reach import out_of_reach
from wuphf_domain.forgetting.retracting import Retract
from wuphf_domain.office.messages import MessagePosted, chat_subject
from wuphf_domain.operations import REBUILD, Done, Rebuild
from wuphf_domain.wiki.paths import check_path
from wuphf_store.scrubbing import scrub

# Turns and jobs that were under way may write it again, so the purge looks again.
_ROUNDS = 3
_DOWN_SECONDS = 60
_LOOK_SECONDS = 0.25
_PROJECTING = ("projector", "postgres", "opensearch")


class Forgetting:
    def __init__(self, parts: Parts, target: Target, message: str) -> None:
        self._parts = parts
        self._target = target
        self._message = message
        self._phrases: tuple[str, ...] = ()

    @classmethod
    async def of(cls, parts: Parts, target: Target) -> "Forgetting":
        if target.text is not None:
            await asyncio.to_thread(check_text, target.text)
        if target.path is not None:
            check_path(target.path)
        if target.message_id is None:
            return cls(parts, target, "")
        if not (found := await parts.bus.at(chat_subject("*"), MessagePosted, target.message_id)):
            raise NotFound(f"There is no message {target.message_id}.")
        return cls(parts, target, "" if found.payload.content == PURGED else found.payload.content)

    async def retract(self, origin: Origin, write_id: str, digest: str) -> Retracted:
        found = await self._in_wiki("survey_head")
        command = Retract(
            author=origin.actor,
            at=datetime.now(UTC),
            request_digest=digest,
            erasure=found.erasure,
            entities=found.entities,
            files=tuple(place.name for place in found.places if place.kind == "file"),
        )
        receipt = await self._parts.wiki.write(origin, write_id, command)
        if receipt.result["changes"] == "0":
            if not found.places:
                self._refuse_unknown_name("among the wiki's present files")
            return Retracted(commit_sha=None, places=[])
        return Retracted(commit_sha=receipt.commit, places=found.places)

    async def preview(self) -> Findings:
        in_wiki = await self._in_wiki("survey_history")
        eraser = Eraser(in_wiki.erasure)
        found = await self._findings(in_wiki, eraser, await streams.find(self._parts.bus, eraser))
        if not found.places and not found.is_unfinished:
            self._refuse_unknown_name("in the wiki or its history")
        return found

    async def purge(self, origin: Origin) -> Purged:
        bus, in_wiki = self._parts.bus, await self._in_wiki("survey_history")
        eraser, self._phrases = Eraser(in_wiki.erasure), in_wiki.erasure.phrases
        hits = await streams.find(bus, eraser)
        found = await self._findings(in_wiki, eraser, hits)
        await bus.append(PurgeChanged(is_finished=False), origin)
        await asyncio.to_thread(logs.erase, self._parts.home, eraser)
        await streams.erase(bus, eraser, [hit for hit in hits if not hit.is_target])
        await self._in_wiki("purge")
        for _ in range(_ROUNDS):
            hits = await actions.erasable(bus, eraser, await streams.find(bus, eraser))
            await streams.erase(bus, eraser, hits)
            if (await self._in_wiki("survey_history")).places:
                await self._in_wiki("purge")
            elif not hits:
                break
        await self._rebuild()
        await drop_remains(bus)
        await asyncio.to_thread(logs.erase, self._parts.home, eraser)
        remaining = await self._places(
            await self._in_wiki("survey_history"), eraser, await streams.find(bus, eraser)
        )
        await bus.append(PurgeChanged(is_finished=True), origin)
        return Purged(**dict(found) | {"is_unfinished": False}, remaining=remaining)

    def _refuse_unknown_name(self, where: str) -> None:
        """A mistyped one must not pass for forgotten."""
        for kind, name in (("file", self._target.path), ("fact", self._target.fact_id)):
            if name:
                raise NotFound(f"There is no {kind} {name} {where}.")

    async def _findings(self, in_wiki: WikiFindings, eraser: Eraser, hits: list[streams.Hit]) -> Findings:
        await actions.check_none_waits(self._parts.bus, eraser, hits)
        last, _ = await self._parts.aggregates.latest(PURGES_SUBJECT, PurgeChanged)
        return Findings(
            places=await self._places(in_wiki, eraser, hits),
            names=sorted(in_wiki.names | eraser.names),
            out_of_reach=out_of_reach(in_wiki.copies),
            is_unfinished=bool(last and not last.is_finished),
        )

    async def _places(self, in_wiki: WikiFindings, eraser: Eraser, hits: list[streams.Hit]) -> list[Place]:
        in_logs = await asyncio.to_thread(logs.find, self._parts.home, eraser)
        return [*in_wiki.places, *streams.places_of(hits), *in_logs]

    async def _in_wiki(self, step: Literal["survey_head", "survey_history", "purge"]) -> WikiFindings:
        question = ForgetInWiki(
            id=uuid.uuid4().hex, step=step, target=self._target, message=self._message, phrases=self._phrases
        )
        while not (found := await ask(self._parts.bus, WRITER, question, WikiFindings)).is_done:
            pass
        return found

    async def _rebuild(self) -> None:
        """The old tables and index go, and with them their dead rows and deleted documents."""
        bus = self._parts.bus
        await patiently(lambda: ask(bus, "projector", Rebuild(), Done, seconds=50), _DOWN_SECONDS)

        async def is_running() -> bool:
            health = await self._parts.health.run()
            if reason := next(filter(None, map(health.down.get, _PROJECTING)), None):
                raise Unavailable(reason)
            return health.lag[REBUILD] > 0

        while await patiently(is_running, _DOWN_SECONDS):  # noqa: ASYNC110
            await asyncio.sleep(_LOOK_SECONDS)
        await patiently(lambda: scrub(self._parts.database), _DOWN_SECONDS)
