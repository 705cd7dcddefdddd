"""Tasks, and requests to the person."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Literal

from pydantic import Field

from wuphf_broker.mcp.runner_tools import hand_in
from wuphf_broker.mcp.tool import Call, Result, Tool
from wuphf_broker.team.repos import changes_of
from wuphf_broker.team.requests import ask_person
from wuphf_broker.team.tasks import list_tasks, move_task, open_tasks
from wuphf_domain.errors import Forbidden, Invalid
from wuphf_domain.memory.models import as_data
from wuphf_domain.office import steps
from wuphf_domain.office.roster import is_dm, is_open_to
from wuphf_domain.sharing.sight import for_outsiders
from wuphf_domain.text import Text
from wuphf_domain.work.moves import check_may_complete
from wuphf_domain.work.plans import TASKS_A_CHAIN, TASKS_A_PLAN, Commission, Draft
from wuphf_domain.work.requests import Question
from wuphf_domain.work.subjects import numbered
from wuphf_domain.work.tasks import Details, Move, Note, Task, Title
from wuphf_domain.work.telling import task_in_full, task_line
from wuphf_store.work import UNFINISHED

_LISTED = 60
_DIFF_PART = 16_000


class Tasks(Tool):
    """List the tasks, or give an id to see one with its result, tests and diff."""

    NAME = steps.TASKS

    id: Text | None = None
    include_done: bool = False
    part: int = Field(default=1, ge=1, description="Of a long diff")

    async def run(self, call: Call) -> Result:
        if self.id is None:
            tasks = await list_tasks(call.parts, () if self.include_done else UNFINISHED, _LISTED)
            lines = [as_data(task_line(_as_seen(task, call))) for task in tasks if _is_visible(task, call)]
            return Result("\n".join(lines) or "No tasks.", "listed the tasks")
        task = await _visible_task(call, self.id)
        shown = {"task": task_in_full(task)} if self.part == 1 else {}
        if task.evidence and not call.grant.is_for_outsider:
            diff = (await changes_of(call.parts, task)).diff
            shown["diff"] = diff[(self.part - 1) * _DIFF_PART : self.part * _DIFF_PART]
            shown["part"] = f"{self.part} of {max(1, -(-len(diff) // _DIFF_PART))}"
        return Result(as_data(shown), f"read {task.id}")


class OpenTask(Tool):
    """Open a task. It runs with the office's tools, and reports back here."""

    NAME = steps.TASK

    title: Title
    details: Details = ""
    owner: Text | None = Field(default=None, description="Leave out for yourself")
    repo: Text | None = Field(default=None, description="Makes it a coding task")

    async def run(self, call: Call) -> Result:
        draft = Draft(
            title=self.title, details=self.details, assignee=self.owner or call.actor, repo=self.repo
        )
        return await _open(call, [draft])


class ChangeTask(Tool):
    """Create a task, or move one on."""

    NAME = steps.TASK

    action: Literal["create", Move]
    id: Text | None = Field(default=None, description="Leave out for this thread's task")
    note: Note = Field(default="", description="The result, what is to be changed, or why it is blocked")
    title: Title | None = None
    details: Details = ""
    owner: Text | None = None
    depends_on: tuple[Text, ...] = Field(default=(), max_length=TASKS_A_PLAN)
    repo: Text | None = Field(default=None, description="Makes it a coding task")

    async def run(self, call: Call) -> Result:
        if self.action == "create":
            if not self.title:
                raise Invalid("Give the task a title.")
            fields = self.model_dump(include={"title", "details", "owner", "depends_on", "repo"})
            return await _open(call, [Draft.model_validate(fields)])
        if not (task_id := self.id or call.grant.task):
            raise Invalid(f"Give the task's id. {steps.TASKS} lists them.")
        task, evidence, note = await _visible_task(call, task_id), None, self.note or self.details[:3000]
        if self.action in ("complete", "review") and task.repo:
            check_may_complete(task, call.actor)
            evidence = await hand_in(call, task, note)
        task = await move_task(
            call.parts,
            call.origin,
            self.effect_id(call),
            task.id,
            self.action,
            note=note,
            assignee=self.owner if self.action == "assign" else None,
            evidence=evidence,
        )
        summary = f"{self.action}: {task_line(task)}"
        return Result(f"{task_line(task)}. {evidence or ''} {_next_step(task, call)}", summary)


class Plan(Tool):
    """Open several tasks at once. Each starts when those that it depends on are done."""

    NAME = steps.PLAN

    tasks: tuple[Draft, ...] = Field(min_length=1, max_length=TASKS_A_PLAN)

    async def run(self, call: Call) -> Result:
        return await _open(call, self.tasks)


class AskPerson(Tool, Question):
    """Ask the owner. Then end your turn: the answer wakes you. Never ask for a secret in any other way."""

    NAME = steps.REQUEST

    async def run(self, call: Call) -> Result:
        request = await ask_person(call.parts, call.origin, self.effect_id(call), call.grant, self)
        ending = "End your turn now" if self.blocking else "Go on with what does not depend on it"
        return Result(
            f"Asked as {request.id}. {ending}; the answer wakes you.",
            f"asked the owner, as {request.id}: {request.question}",
            posted="here",
            woke_someone=True,
        )


async def _open(call: Call, drafts: Sequence[Draft]) -> Result:
    turn = call.grant.turn
    wake, titles = turn.wake, {draft.title for draft in drafts}
    earlier = await list_tasks(call.parts, chain=wake.correlation_id)
    if (
        sum(task.plan != turn.id or task.title not in titles for task in earlier) + len(drafts)
        > TASKS_A_CHAIN
    ):
        raise Forbidden(f"At most {TASKS_A_CHAIN} tasks may come of one message. Ask the owner how to go on.")
    for dependency in {name for draft in drafts for name in draft.depends_on} - titles:
        if not dependency.strip().isdigit() and numbered("task", dependency):
            await _visible_task(call, dependency)
    commission = Commission(
        turn.id, call.actor, *wake.place, datetime.now(UTC), chain=wake.correlation_id, trust=wake.trust
    )
    tasks = await open_tasks(call.parts, call.origin, commission, drafts)
    lines = [
        *map(task_line, tasks),
        "Each gets a turn of its own, and reports back here. Do not start on it now.",
    ]
    return Result("\n".join(lines), f"opened {', '.join(f'{task.id} ({task.title})' for task in tasks)}")


def _next_step(task: Task, call: Call) -> str:
    if task.next_to_act != call.actor:
        return "Whoever must act next is woken. Do not mention them."
    return "End your turn; you are woken for it" + (" in its worktree." if task.repo else ".")


def _is_visible(task: Task, call: Call) -> bool:
    if not call.is_private:
        return not is_dm(task.channel)
    return (
        is_open_to(task.channel, call.actor)
        or call.actor in (task.owner, task.reviewer)
        or task.id == call.grant.task
    )


async def _visible_task(call: Call, typed: str) -> Task:
    if not _is_visible(task := await call.parts.aggregates.task(typed), call):
        raise Forbidden(f"{task.id} belongs to another's DM. Ask the owner about it.")
    return _as_seen(task, call)


def _as_seen(task: Task, call: Call) -> Task:
    return for_outsiders(task) if call.grant.is_for_outsider else task


TOOLS: tuple[type[Tool], ...] = (Tasks, ChangeTask, Plan, AskPerson)
