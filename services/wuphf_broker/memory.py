"""Facts, entities and lint, for routes and tools alike."""

import asyncio
from datetime import UTC, date, datetime

from pydantic import ValidationError

from wuphf_broker.wiki import Wiki
from wuphf_bus.bus import Bus
from wuphf_bus.envelope import Origin
from wuphf_bus.requests import submit
from wuphf_domain.errors import NotFound
from wuphf_domain.memory.dossiers import ReadDossier
from wuphf_domain.memory.graph import Direction, Edge
from wuphf_domain.memory.lint import LintFinding, LintReport, RunLint, report_path
from wuphf_domain.memory.lists import EntityList, ListQuery, make_list
from wuphf_domain.memory.names import Ref
from wuphf_domain.memory.recording import Claim, FactRecorded, RecordFact, checked
from wuphf_domain.memory.retiring import ResolveContradiction, Winner
from wuphf_domain.memory.synthesis import BriefWanted
from wuphf_store.entities import read_edges
from wuphf_store.lists import read_held, read_members

# A local model may take minutes over the pairs that it is asked to judge.
_LINT_SECONDS = 900


class OfficeMemory:
    def __init__(self, bus: Bus, wiki: Wiki, brief_threshold: int) -> None:
        self._bus = bus
        self._wiki = wiki
        self._brief_threshold = brief_threshold

    async def record(self, origin: Origin, write_id: str, claim: Claim, digest: str = "") -> FactRecorded:
        claim, notice = checked(claim)
        command = RecordFact(author=origin.actor, at=datetime.now(UTC), claim=claim, request_digest=digest)
        receipt = await self._wiki.write(origin, write_id, command)
        is_due = int(receipt.result["pending"]) >= self._brief_threshold
        others = {
            name: receipt.result.get(name, "").replace(",", " ").split()
            for name in ("superseded", "contradicts")
        }
        return FactRecorded.model_validate(
            receipt.result
            | others
            | {"threshold_crossed": is_due, "commit_sha": receipt.commit, "notice": notice}
        )

    async def ask_for_brief(self, origin: Origin, request_id: str, kind: str, name: str) -> Ref:
        ref = (await self._wiki.dossier(ReadDossier(kind=kind, name=name))).entity.ref
        await self._bus.append(BriefWanted(entity=ref), origin, once=request_id)
        return ref

    async def edges(self, kind: str, name: str, direction: Direction) -> list[Edge]:
        dossier = await self._wiki.dossier(ReadDossier(kind=kind, name=name))
        group = (dossier.entity, *dossier.merged)
        async with await self._wiki.rows() as rows:
            edges = await read_edges(rows, [e.ref for e in group], [e.path for e in group if e.path])
        is_outward = {edge: (edge.from_kind, edge.from_slug) == dossier.entity.ref for edge in edges}
        return [edge for edge in edges if direction in ("both", "out" if is_outward[edge] else "in")]

    async def listed(self, query: ListQuery) -> EntityList:
        async with await self._wiki.rows() as rows:
            members = await read_members(rows, query.kind)
            facts = await read_held(rows, query.kind, query.as_of or datetime.now(UTC))
        return await asyncio.to_thread(make_list, query, members, facts)

    async def lint(self, origin: Origin, request_id: str) -> LintReport:
        return await submit(self._bus, RunLint(), origin, request_id, LintReport, _LINT_SECONDS)

    async def contradiction(self, day: date, index: int) -> LintFinding:
        try:
            report = LintReport.model_validate_json(await self._wiki.text_if_any(report_path(day, "json")))
        except ValidationError:
            raise NotFound(f"There is no lint report of {day} with numbered findings. Run lint.") from None
        return report.contradiction(index)

    async def resolve(
        self, origin: Origin, write_id: str, finding: LintFinding, winner: Winner, digest: str = ""
    ) -> str:
        """The commit."""
        command = ResolveContradiction.of(finding, winner, origin.actor, datetime.now(UTC))
        signed = command.model_copy(update={"request_digest": digest})
        return (await self._wiki.write(origin, write_id, signed)).commit
