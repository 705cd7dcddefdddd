"""Lint, and settling the contradictions that it reports."""

from datetime import date

from fastapi import APIRouter
from pydantic import Field

from wuphf_broker.api.bodies import Body
from wuphf_broker.api.dependencies import AsCommand, WithParts
from wuphf_broker.api.entities import Committed
from wuphf_domain.memory.lint import LintFinding, LintReport
from wuphf_domain.memory.retiring import Winner

router = APIRouter(tags=["memory"])


class Resolution(Body):
    report_date: date
    finding_idx: int
    winner: Winner
    finding: LintFinding | None = Field(
        default=None, description="As it was reported. It outranks the number, which a later run may change."
    )


@router.post("/wiki/lint/run")
async def run_lint(command: AsCommand, parts: WithParts) -> LintReport:
    """Answers once the report is committed."""
    return await parts.memory.lint(command.origin, command.id)


@router.post("/wiki/lint/resolve")
async def resolve_contradiction(asked: Resolution, command: AsCommand, parts: WithParts) -> Committed:
    finding = asked.finding or await parts.memory.contradiction(asked.report_date, asked.finding_idx)
    commit = await parts.memory.resolve(
        command.origin, command.id, finding, asked.winner, command.digest(asked)
    )
    return Committed(commit_sha=commit)
