"""Writing one entity's brief. Whatever piles up for it meanwhile shares the next one."""

import asyncio
import logging
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from weakref import WeakValueDictionary

from wuphf_bus.bus import Bus
from wuphf_bus.chores import NoModelYet, ask_model
from wuphf_bus.envelope import Origin, Recorded
from wuphf_bus.faults import patiently
from wuphf_bus.wiki import RemoteWiki
from wuphf_domain.errors import Invalid, NotFound
from wuphf_domain.memory import synthesis
from wuphf_domain.memory.briefs import Sentence, WriteBrief, is_owed, strongest
from wuphf_domain.memory.dossiers import Dossier, ReadDossier
from wuphf_domain.memory.editing import ARCHIVIST
from wuphf_domain.memory.names import Ref
from wuphf_domain.memory.synthesis import BriefWanted
from wuphf_store.chores import owed_briefs
from wuphf_store.database import Database
from wuphf_store.positions import catch_up

log = logging.getLogger(__name__)

_NO_MODEL_SECONDS = 30


class Briefing:
    def __init__(self, bus: Bus, database: Database, threshold: int) -> None:
        self._bus = bus
        self._wiki = RemoteWiki(bus)
        self._database = database
        self._threshold = threshold
        self._turns = WeakValueDictionary[Ref, asyncio.Lock]()
        self._no_model_until = 0.0

    async def catch_up(self) -> None:
        await catch_up(self._database, await self._wiki.check_for_head())

    async def owed(self) -> list[str]:
        # With the count, so that a brief which falls due again is another chore.
        return [f"{ref} at {rows} rows" for ref, rows in await owed_briefs(self._database, self._threshold)]

    async def do(self, chore: str) -> None:
        ref = Ref(*chore.rsplit(" ", 3)[0].split("/"))
        origin = await self._wiki.effect_of_change(ARCHIVIST, ref.log_paths)
        await self._write(
            ref, origin, lambda d: is_owed(d.fact_count, d.change_count, d.mark, self._threshold)
        )

    async def give_up(self, chore: str) -> None:
        """Only a brief marks a brief as done. The entity's next fact, or the next start, tries again."""

    async def on_demand(self, wanted: Recorded[BriefWanted]) -> None:
        def is_unanswered(dossier: Dossier) -> bool:
            return dossier.mark.created_at is None or dossier.mark.created_at < wanted.envelope.time

        await self._write(wanted.payload.entity, wanted.envelope.effect_by(ARCHIVIST), is_unanswered)

    async def _write(self, ref: Ref, origin: Origin, is_due: Callable[[Dossier], bool]) -> None:
        async with self._turns.setdefault(ref, asyncio.Lock()):
            # An entity that has been deleted meanwhile needs no brief.
            with suppress(NotFound):
                dossier = await self._wiki.dossier(
                    ReadDossier(kind=ref.kind, name=ref.slug, citable_only=True)
                )
                if is_due(dossier):
                    sentences = await self._sentences(dossier, origin)
                    brief = WriteBrief(
                        author=ARCHIVIST,
                        at=datetime.now(UTC),
                        entity=dossier.entity.ref,
                        sentences=tuple(sentences),
                        read_at=dossier.commit,
                    )
                    await patiently(partial(self._wiki.write, origin, uuid.uuid4().hex, brief))

    async def _sentences(self, dossier: Dossier, origin: Origin) -> list[Sentence]:
        """With none, the brief is a cited list."""
        now = datetime.now(UTC)
        facts = [fact for fact in strongest(dossier.facts, now) if fact.state(now) == "current"]
        if len(facts) < 2 or time.monotonic() < self._no_model_until:
            return []
        try:
            answer = await ask_model(self._bus, synthesis.question(dossier.entity, facts), origin)
            return await asyncio.to_thread(synthesis.vet, answer, dossier.entity, facts)
        except NoModelYet:
            self._no_model_until = time.monotonic() + _NO_MODEL_SECONDS
        except Invalid as failure:
            log.warning("The brief of %s is a list. %s", dossier.entity.ref, failure.message)
        return []
