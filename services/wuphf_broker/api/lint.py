"""Lint, and settling the contradictions that it reports."""

from datetime import date
from itertools import islice

from fastapi import APIRouter
from pydantic import BaseModel, Field

from wuphf_broker.api.bodies import Body
from wuphf_broker.api.dependencies import AsCommand, WithParts
from wuphf_broker.api.entities import Committed
from wuphf_domain.errors import Invalid
from wuphf_domain.memory.lint import LintFinding, LintReport
from wuphf_domain.memory.retiring import Winner
from wuphf_domain.memory.survey import Survey
from wuphf_store.survey import read_disputed

router = APIRouter(tags=["memory"])


class Resolution(Body):
    report_date: date | None = None
    finding_idx: int | None = None
    winner: Winner
    finding: LintFinding | None = Field(
        default=None, description="As it was reported. It outranks the number, which a later run may change."
    )


class Contradictions(BaseModel):
    findings: list[LintFinding]


@router.get("/wiki/contradictions")
async def list_contradictions(parts: WithParts) -> Contradictions:
    """The first 500 that are open now. It asks no model, and writes no report."""
    async with await parts.wiki.rows() as rows:
        return Contradictions(findings=list(islice(Survey(await read_disputed(rows)).contradictions(), 500)))


@router.post("/wiki/lint/run")
async def run_lint(command: AsCommand, parts: WithParts) -> LintReport:
    """Answers once the report is committed."""
    return await parts.memory.lint(command.origin, command.id)


@router.post("/wiki/lint/resolve")
async def resolve_contradiction(asked: Resolution, command: AsCommand, parts: WithParts) -> Committed:
    if (finding := asked.finding) is None:
        if asked.report_date is None or asked.finding_idx is None:
            raise Invalid("Give the finding, or its report_date and finding_idx.")
        finding = await parts.memory.contradiction(asked.report_date, asked.finding_idx)
    commit = await parts.memory.resolve(
        command.origin, command.id, finding, asked.winner, command.digest(asked)
    )
    return Committed(commit_sha=commit)
