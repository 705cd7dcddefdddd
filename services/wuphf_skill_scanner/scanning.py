"""One round: a question for each lead, within the budget. Each is a commit, so a crash costs one call."""

import asyncio
import uuid
from collections import Counter
from datetime import UTC, datetime
from functools import partial

from wuphf_bus.bus import Bus
from wuphf_bus.chores import NoModelYet, ask_model
from wuphf_bus.envelope import Origin
from wuphf_bus.faults import patiently
from wuphf_bus.library import RemoteLibrary
from wuphf_bus.rounds import Allowance
from wuphf_bus.wiki import RemoteWiki
from wuphf_domain.errors import Refusal
from wuphf_domain.ids import derive_id
from wuphf_domain.learning import scanning
from wuphf_domain.learning.how_tos import key_of
from wuphf_domain.learning.leads import Lead, is_settled, rejected_formerly
from wuphf_domain.learning.logs import row_in
from wuphf_domain.learning.rounds import Round, RoundReport
from wuphf_domain.learning.scanning import SCANNER, NoteScan
from wuphf_domain.office.config import Config
from wuphf_skill_scanner.leads import open_leads
from wuphf_store.database import Database
from wuphf_store.positions import catch_up

# After this many, it is taken to be the model that fails, and not the material.
_MOST_PROBLEMS = 3
# After this many, a lead no longer starts a round by itself.
_TRIES_UNASKED = 3


class Scanning:
    def __init__(self, bus: Bus, database: Database) -> None:
        self._bus = bus
        self._wiki = RemoteWiki(bus)
        self._library = RemoteLibrary(bus)
        self._database = database
        self._failures: Counter[str] = Counter()

    def allowance(self, config: Config) -> Allowance:
        return Allowance(config.skill_scan_calls, config.skill_scan_cooldown_minutes)

    async def catch_up(self) -> None:
        await catch_up(self._database, await self._wiki.check_for_head())

    async def last_round(self) -> Round:
        return row_in(Round, await self._wiki.text_if_any(scanning.LAST_SCAN)) or Round()

    async def material(self) -> str:
        leads = [lead for lead in await self._leads() if self._failures[lead.key] < _TRIES_UNASKED]
        return f"{leads[0].sources[0]} ({derive_id([lead.key for lead in leads])[:8]})" if leads else ""

    async def run(self, calls: int, origin: Origin) -> RoundReport:
        report = RoundReport()
        await self.catch_up()
        for lead in await self._leads():
            if report.calls >= calls or len(report.problems) == _MOST_PROBLEMS:
                return report.model_copy(update={"has_more": True})
            try:
                report = await self._follow(lead, origin, report)
            except NoModelYet as advice:
                return report.model_copy(update={"waiting_for": str(advice), "has_more": True})
        return report

    async def _leads(self) -> list[Lead]:
        """What the model has failed on comes last, so that it holds up nothing else."""
        return sorted(
            await open_leads(self._library, self._database), key=lambda lead: self._failures[lead.key]
        )

    async def _follow(self, unread: Lead, origin: Origin, report: RoundReport) -> RoundReport:
        if (lead := await self._read(unread)) is None:
            return report
        skills = await self._library.skills()
        if is_settled(
            lead, skills, rejected_formerly(await self._wiki.text_if_any(scanning.FORMER_REJECTIONS))
        ):
            await self._note(lead, origin, result="rejected_before")
            return report
        question = await asyncio.to_thread(scanning.question, lead, skills)
        answer = await patiently(partial(ask_model, self._bus, question, origin))
        if answer.problem:
            self._failures[lead.key] += 1
            await self._note(lead, origin, result="unanswered")
            return report.after(problem=f"{lead.sources[0]}: {answer.problem}")
        try:
            proposal = scanning.vet(answer, lead)
        except Refusal as refusal:
            return report.after(
                results=await self._note(lead, origin, result="refused", reason=refusal.message)
            )
        is_from_outside = proposal is not None and await patiently(partial(self._is_from_outside, lead))
        return report.after(
            results=await self._note(lead, origin, proposal=proposal, is_from_outside=is_from_outside)
        )

    async def _read(self, lead: Lead) -> Lead | None:
        """None if a file has changed since. The rows then lead to it again."""
        if lead.kind == "failures":
            return lead
        pieces = [piece._replace(text=await self._wiki.text_if_any(piece.source)) for piece in lead.pieces]
        is_current = all(key_of(piece.text) == piece.key for piece in pieces)
        return lead._replace(pieces=tuple(pieces)) if is_current else None

    async def _is_from_outside(self, lead: Lead) -> bool:
        if lead.kind == "failures":
            return any(piece.is_from_outside for piece in lead.pieces)
        return any([await self._wiki.is_from_outside(path) for path in lead.sources])

    async def _note(self, lead: Lead, origin: Origin, **found: object) -> list[str]:
        """What came of it, if anything."""
        about = {"key": lead.key, "kind": lead.kind, "sources": lead.sources}
        note = NoteScan.model_validate({"author": SCANNER, "at": datetime.now(UTC), **about, **found})
        receipt = await patiently(partial(self._wiki.write, origin, uuid.uuid4().hex, note))
        return note.told(receipt.result)
