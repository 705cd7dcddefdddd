"""Reading new facts and failures beside older ones like them, and dropping unfounded insights."""

import uuid
from datetime import UTC, datetime
from functools import partial

from wuphf_bus.bus import Bus
from wuphf_bus.chores import NoModelYet, ask_model
from wuphf_bus.envelope import Origin
from wuphf_bus.faults import patiently
from wuphf_bus.library import RemoteLibrary
from wuphf_bus.requests import ask
from wuphf_bus.rounds import Allowance
from wuphf_bus.wiki import RemoteWiki
from wuphf_domain.answers.context import AskContext, ContextPack
from wuphf_domain.errors import Invalid
from wuphf_domain.learning import insights, material
from wuphf_domain.learning.insights import Insight, Item, KeepInsights, Progress
from wuphf_domain.learning.logs import row_in
from wuphf_domain.learning.material import Material
from wuphf_domain.learning.rounds import RoundReport
from wuphf_domain.memory.editing import ARCHIVIST
from wuphf_domain.office.config import Config
from wuphf_store.database import Database
from wuphf_store.learning import facts_learned_after
from wuphf_store.positions import catch_up


class Consolidating:
    def __init__(self, bus: Bus, database: Database) -> None:
        self._bus = bus
        self._wiki = RemoteWiki(bus)
        self._library = RemoteLibrary(bus)
        self._database = database

    def allowance(self, config: Config) -> Allowance:
        return Allowance(config.consolidation_calls, config.consolidation_cooldown_minutes)

    async def catch_up(self) -> None:
        await catch_up(self._database, await self._wiki.check_for_head())

    async def last_round(self) -> Progress:
        return row_in(Progress, await self._wiki.text_if_any(insights.LAST_ROUND)) or Progress()

    async def material(self) -> str:
        new = await self._material()
        return f"{len(new.items)} facts and failures" if new.is_enough else ""

    async def run(self, calls: int, origin: Origin) -> RoundReport:
        report = RoundReport()
        await self.catch_up()
        while (new := await self._material()).items and report.calls < calls and not report.problems:
            try:
                report = await self._read(new, origin, report)
            except NoModelYet as advice:
                return report.model_copy(update={"waiting_for": str(advice), "has_more": True})
        return report.model_copy(update={"has_more": bool(new.items)})

    async def _material(self) -> Material:
        progress = await self.last_round()
        facts = await facts_learned_after(self._database, progress.facts_through, material.FACTS_A_CALL)
        return Material(progress, facts, await self._library.failed_runs())

    async def _read(self, new: Material, origin: Origin, report: RoundReport) -> RoundReport:
        items, found, problem = new.beside(await self._related(new)), list[Insight](), ""
        is_answered = True
        if len(items) > 1:
            answer = await patiently(partial(ask_model, self._bus, insights.question(items), origin))
            is_answered = not answer.problem
            try:
                found = list(insights.vet(answer, items, datetime.now(UTC)))
            except Invalid as failure:
                problem = failure.message
        # What a model was never able to read is left for the next round.
        progress = (new.read if is_answered else new.progress).model_copy(
            update={"created_at": (now := datetime.now(UTC))}
        )
        command = KeepInsights(author=ARCHIVIST, at=now, insights=tuple(found), progress=progress)
        receipt = await patiently(partial(self._wiki.write, origin, uuid.uuid4().hex, command))
        kept = [each.text for each in found if each.id in receipt.result.get("kept", "")]
        return report.after(calls=int(len(items) > 1), results=kept, problem=problem)

    async def _related(self, new: Material) -> list[list[Item]]:
        packs = [
            await ask(self._bus, "broker", AskContext(query=query), ContextPack) for query in new.searches()
        ]
        return [material.facts_among(pack.passages) for pack in packs]


class Weeding:
    """It needs no model, and waits for no round."""

    def __init__(self, bus: Bus) -> None:
        self._bus = bus

    async def catch_up(self) -> None:
        """The wiki-writer answers from the last commit."""

    async def owed(self) -> list[str]:
        return (await RemoteLibrary(self._bus).insights()).unfounded

    async def do(self, chore: str) -> None:
        command = KeepInsights(author=ARCHIVIST, at=datetime.now(UTC))
        await RemoteWiki(self._bus).write(Origin(ARCHIVIST), uuid.uuid4().hex, command)

    async def give_up(self, chore: str) -> None:
        """It is no longer listed, and the next round drops it."""
