"""Tasks."""

from datetime import UTC, datetime
from typing import Annotated, Literal

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from wuphf_broker.api.bodies import Body
from wuphf_broker.api.dependencies import AsCommand, Command, WithParts
from wuphf_broker.api.reader import AsReader
from wuphf_broker.parts import Parts
from wuphf_broker.team import repos, tasks
from wuphf_bus.envelope import Origin
from wuphf_domain.errors import Invalid
from wuphf_domain.text import Text
from wuphf_domain.work.coding import Changes
from wuphf_domain.work.plans import TASKS_A_PLAN, Commission, Draft
from wuphf_domain.work.tasks import MOVES, Details, Move, Note, Status, Task, Title
from wuphf_store.work import UNFINISHED

router = APIRouter(tags=["tasks"])


class TaskChange(Body):
    action: Literal["create", "reassign", Move] = "create"
    id: Text | None = None
    note: Note = Field(default="", description="A result, what is to be changed, or why it is blocked")
    owner: Text | None = None
    channel: Text = "general"
    title: Title | None = None
    details: Details = ""
    depends_on: list[Text] = Field(default=[], max_length=TASKS_A_PLAN)
    repo: Text | None = Field(default=None, description="Makes it a coding task")
    needs_review: bool = Field(default=False, description="A coding task always does")
    expected_round: int | None = Field(default=None, description="As it was read. Another is a conflict")


class PlannedTask(Body, Draft):
    pass


class NewPlan(Body):
    channel: Text = "general"
    tasks: list[PlannedTask] = Field(min_length=1, max_length=TASKS_A_PLAN)
    needs_review: bool = False


class Wanted(BaseModel):
    channel: Text | None = None
    owner: Text | None = None
    status: Status | None = None
    include_done: bool = False
    limit: int = Field(default=500, ge=1, le=5000, description="The newest")


class OneTask(BaseModel):
    task: Task


class Tasks(BaseModel):
    tasks: list[Task]


@router.get("/tasks")
async def list_tasks(wanted: Annotated[Wanted, Query()], reader: AsReader, parts: WithParts) -> Tasks:
    """Oldest first."""
    roster, fields = await parts.aggregates.roster(), {}
    if wanted.channel:
        fields["channel"] = roster.channel(wanted.channel).slug
    if wanted.owner:
        fields["owner"] = roster.member(wanted.owner).slug
    statuses = [wanted.status] if wanted.status else () if wanted.include_done else UNFINISHED
    found = await tasks.list_tasks(parts, statuses, wanted.limit, **fields)
    return Tasks(tasks=[reader.shown(each) for each in found if reader.sees_channel(each.channel)])


@router.post("/tasks")
async def change_task(change: TaskChange, command: AsCommand, reader: AsReader, parts: WithParts) -> OneTask:
    if change.action == "create":
        if change.title is None:
            raise Invalid("A new task needs a title.")
        await reader.channel(change.channel)
        for dependency in change.depends_on if reader.guest else ():
            await reader.task(dependency)
        draft = Draft.model_validate(change.model_dump())
        return OneTask(task=(await _open(parts, command, change.channel, [draft], change.needs_review))[0])
    if change.id is None:
        raise Invalid("Give the task's id.")
    move, note = MOVES[change.action], change.note or change.details[:3000]
    return OneTask(
        task=await tasks.move_task(
            parts,
            command.origin,
            command.id,
            (await reader.task(change.id)).id,
            move,
            note=note,
            assignee=change.owner,
            seen_round=change.expected_round,
        )
    )


@router.post("/tasks/plan")
async def open_plan(plan: NewPlan, command: AsCommand, parts: WithParts) -> Tasks:
    """A task may depend on others of the plan by their titles."""
    return Tasks(tasks=await _open(parts, command, plan.channel, [*plan.tasks], plan.needs_review))


@router.get("/tasks/{task_id}")
async def read_task(task_id: str, reader: AsReader) -> OneTask:
    return OneTask(task=await reader.task(task_id))


@router.get("/tasks/{task_id}/diff")
async def read_diff(task_id: str, reader: AsReader, parts: WithParts) -> Changes:
    """Of the commit that was handed in, against where the task began."""
    return await repos.changes_of(parts, await reader.task(task_id))


@router.post("/tasks/{task_id}/merge")
async def merge_task(task_id: str, command: AsCommand, parts: WithParts) -> OneTask:
    """Into the repository's base branch. On a conflict nothing is changed."""
    return OneTask(task=await repos.deliver(parts, command.origin, task_id, "merge"))


@router.post("/tasks/{task_id}/pull-request")
async def offer_task(task_id: str, command: AsCommand, parts: WithParts) -> OneTask:
    """Push its branch to `origin`, and open a pull request with `gh`."""
    return OneTask(task=await repos.deliver(parts, command.origin, task_id, "pull_request"))


async def _open(
    parts: Parts, command: Command, channel: str, drafts: list[Draft], needs_review: bool
) -> list[Task]:
    slug = (await parts.aggregates.roster()).channel(channel).slug
    commission = Commission(
        command.id, command.actor, slug, None, datetime.now(UTC), needs_review, trust=command.origin.trust
    )
    return await tasks.open_tasks(parts, Origin(command.actor, command.id), commission, drafts)
