"""Playbooks' runs and lessons, learnings, and insights."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel

from wuphf_broker.api.bodies import Body
from wuphf_broker.api.dependencies import AsCommand, WithParts
from wuphf_broker.skills import run_round
from wuphf_domain.errors import Conflict
from wuphf_domain.ids import derive_id
from wuphf_domain.learning.insights import CONSOLIDATION, Insight
from wuphf_domain.learning.learnings import LearningQuery, Learnings, NewLearning, RetractLearning
from wuphf_domain.learning.lessons import WantLessons
from wuphf_domain.learning.places import Records, SkillName
from wuphf_domain.learning.rounds import RoundReport
from wuphf_domain.learning.runs import RunReport
from wuphf_domain.learning.skills import Runs, Skill
from wuphf_domain.memory.rows import FactId

router = APIRouter(tags=["learning"])


class Playbooks(BaseModel):
    playbooks: list[Skill]


class PlaybookNamed(Body):
    slug: SkillName


class Compiled(BaseModel):
    skill_path: str


class NewRun(Body, RunReport):
    pass


class RunRecorded(BaseModel):
    execution_id: str


class LessonsWanted(BaseModel):
    synthesis_id: str


class Stated(Body, NewLearning):
    pass


class LearningNamed(Body):
    id: FactId


class InsightList(BaseModel):
    insights: list[Insight]


@router.get("/playbook/list")
async def list_playbooks(parts: WithParts) -> Playbooks:
    return Playbooks(playbooks=[each for each in await parts.library.skills() if each.kind == "playbook"])


@router.post("/playbook/compile")
async def compiled_playbook(named: PlaybookNamed, parts: WithParts) -> Compiled:
    """Where it is compiled to. That happens on every change, unasked."""
    if (await parts.library.skill(named.slug)).kind != "playbook":
        raise Conflict(f"{named.slug} is a skill already, and no playbook.")
    return Compiled(skill_path=Records(named.slug).compiled)


@router.post("/playbook/execution")
async def record_run(new: NewRun, command: AsCommand, parts: WithParts) -> RunRecorded:
    """Of a playbook, or of any other skill."""
    return RunRecorded(execution_id=await command.on_library(parts, new).record_run(RunReport(**dict(new))))


@router.get("/playbook/executions")
async def list_runs(slug: str, parts: WithParts) -> Runs:
    return Runs(executions=await parts.library.runs(slug))


@router.post("/playbook/synthesize")
async def want_lessons(named: PlaybookNamed, command: AsCommand, parts: WithParts) -> LessonsWanted:
    """It answers before the lessons are written."""
    await command.on_library(parts, named).send(WantLessons, name=named.slug)
    return LessonsWanted(synthesis_id=command.id)


@router.post("/learning/record")
async def record_learning(new: Stated, command: AsCommand, parts: WithParts) -> LearningNamed:
    return LearningNamed(id=await command.on_library(parts, new).record_learning(NewLearning(**dict(new))))


@router.get("/learning/search")
async def search_learnings(query: Annotated[LearningQuery, Query()], parts: WithParts) -> Learnings:
    """Those in force, the best first."""
    return Learnings(learnings=await parts.library.learnings(query))


@router.post("/learning/retract")
async def retract_learning(named: LearningNamed, command: AsCommand, parts: WithParts) -> LearningNamed:
    await command.on_library(parts, named).send(
        RetractLearning, id=derive_id(command.id)[:16], learning_id=named.id
    )
    return named


@router.get("/insights")
async def list_insights(parts: WithParts) -> InsightList:
    return InsightList(insights=(await parts.library.insights()).insights)


@router.post("/insights/consolidate")
async def consolidate(command: AsCommand, parts: WithParts) -> RoundReport:
    """A round now, whatever its cooldown. With nothing new, it asks no model."""
    return await run_round(parts, command.origin, command.id, CONSOLIDATION)
