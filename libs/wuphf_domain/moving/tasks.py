"""The original's tasks. Here a task bears the number of the message that announces it, so each gets one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from graphlib import CycleError, TopologicalSorter
from typing import get_args

from wuphf_domain.moving.chat import Mover, Post, Sequences
from wuphf_domain.moving.state import OldTask
from wuphf_domain.office.messages import MessagePosted, as_quote
from wuphf_domain.office.roster import OWNER, SYSTEM
from wuphf_domain.text import one_line
from wuphf_domain.work.moves import Fields, blocked
from wuphf_domain.work.tasks import Status, Task, TaskChanged, task_of_thread

_STATUSES: dict[str, Status] = {status: status for status in get_args(Status)} | {
    "": "open",
    "completed": "done",
    "cancelled": "canceled",
}
_DETAILS_CHARACTERS = 4000


@dataclass(frozen=True)
class MovedTask:
    old: OldTask
    posts: list[Post]
    # Until its announcement is stored, that one's key stands for its id.
    task: Task
    asked_in: str | None

    def event(self, sequences: Sequences) -> TaskChanged:
        task, thread = self.task, sequences[self.task.id]
        numbers = {
            "id": task_of_thread(thread),
            "thread_id": thread,
            "asked_in": sequences[self.asked_in] if self.asked_in else None,
            "depends_on": tuple(task_of_thread(sequences[key]) for key in task.depends_on),
            "waiting_on": tuple(task_of_thread(sequences[key]) for key in task.waiting_on),
        }
        # The one action of which no notice is given, and so no one is woken.
        return TaskChanged(task=task.model_copy(update=numbers), action="wait", actor=SYSTEM)


def tasks_in(tasks: Sequence[OldTask], mover: Mover, saved_at: datetime) -> list[MovedTask]:
    moved = [_moved(old, mover, saved_at) for old in tasks]
    by_key = {each.task.id: each.task for each in moved}
    needs = _dependencies(moved, mover)
    return [
        replace(each, task=_depending(each.task, [by_key[key] for key in needs[each.task.id]]))
        for each in moved
    ]


def _moved(old: OldTask, mover: Mover, saved_at: datetime) -> MovedTask:
    case, at = old.id or "a task with no id", old.created_at or old.completed_at or saved_at
    key, channel = mover.key("task", old.id), mover.channel(old.channel)
    title = mover.safe(old.title, case).strip() or case
    details = "\n\n".join(filter(None, (mover.safe(old.details, case).strip(), _provenance(old))))
    if len(details) > _DETAILS_CHARACTERS:
        mover.remarks.add("Tasks whose details are whole only in their thread", case)
    task = Task(
        id=key,
        channel=channel,
        thread_id=0,
        title=mover.remarks.cut(title, 200, f"the title of {case}") or "Untitled",
        details=details[:_DETAILS_CHARACTERS],
        created_by=(author := mover.names.actor(old.created_by or OWNER)),
        trust=mover.names.trust(author),
        created_at=at,
        budget_from=at,
        plan=key,
    )
    content = f"Task: {title}\n\n{as_quote(details)}"
    announcement = MessagePosted(channel=channel, sender=task.created_by, content=content, kind="task")
    return MovedTask(
        old,
        mover.in_parts(Post(key, at, announcement), case),
        task.model_copy(update=_standing(old, mover, case, at)),
        mover.threads.get((channel, old.thread_id)) if old.thread_id else None,
    )


def _provenance(old: OldTask) -> str:
    was = {"id": old.id, "branch": old.worktree_branch, "worktree": old.worktree_path}
    known = ", ".join(f"{name} {one_line(value, 300)}" for name, value in was.items() if value)
    return known and f"Before the move: {known}."


def _standing(old: OldTask, mover: Mover, case: str, at: datetime) -> Fields:
    if (status := _STATUSES.get(old.status.replace("-", "_").replace(" ", "_"))) is None:
        mover.remarks.add("Now open, since their status is not known here", f"{case} ({old.status})")
    agent = mover.names.agent(old.owner)
    owner = agent if agent in mover.team.members else None
    if old.owner and not owner:
        mover.remarks.add("With no owner, since theirs is not a member", f"{case} ({old.owner})")
    held: Fields = {"owner": owner, "was_claimed": owner is not None}
    match status:
        case "done" | "canceled":
            return held | {"status": status, "completed_at": old.completed_at or at}
        case "review":
            # The lead is not woken for it, so it would wait unseen.
            return held | {"status": status, "reviewer": OWNER, "was_submitted": True, "needs_review": True}
        case "blocked":
            return held | blocked("person", "It was blocked before the move.")
        case _:
            # No one can claim a task that has an owner, and the owner can complete only one in progress.
            return held | {"status": "in_progress" if owner else "open"}


def _dependencies(moved: Sequence[MovedTask], mover: Mover) -> dict[str, list[str]]:
    keys = {each.old.id: each.task.id for each in moved}
    ids = {each.task.id: each.old.id for each in moved}
    needs = {}
    for each in moved:
        needs[each.task.id] = [keys[old] for old in dict.fromkeys(each.old.depends_on) if old in keys]
        for old in each.old.depends_on:
            if old not in keys:
                mover.remarks.add("Dependencies on tasks that are gone", f"{each.old.id} on {old}")
    while True:
        try:
            TopologicalSorter(needs).prepare()
            return needs
        except CycleError as cycle:
            first, then = cycle.args[1][:2]
            needs[then].remove(first)
            mover.remarks.add("Dependencies left out to break a circle", f"{ids[then]} on {ids[first]}")


def _depending(task: Task, on: Sequence[Task]) -> Task:
    fields: Fields = {"depends_on": tuple(each.id for each in on)}
    waiting_on = tuple(each.id for each in on if not each.is_over)
    if waiting_on and not task.is_over and task.status != "review":
        fields |= blocked("dependencies", "") | {"waiting_on": waiting_on}
    return task.model_copy(update=fields)
