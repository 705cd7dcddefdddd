"""What happens to a task with no one deciding it, so that none is left looking busy while nothing runs."""

from datetime import datetime, timedelta

from wuphf_domain.errors import Conflict
from wuphf_domain.office.roster import OWNER, SYSTEM
from wuphf_domain.office.spending import Budget
from wuphf_domain.work.coding import Evidence
from wuphf_domain.work.moves import blocked, changed, ready
from wuphf_domain.work.requests import Request
from wuphf_domain.work.tasks import Task, TaskChanged

MOST_NUDGES = 2


def dependency_over(task: Task, dependency: Task) -> TaskChanged | None:
    if dependency.id not in task.waiting_on or task.is_over:
        return None
    left = _without(task, dependency.id)
    if dependency.status == "canceled" and not task.needs_consent:
        note = f"It depends on {dependency.id}, which was canceled."
        return changed(task, "block", SYSTEM, note, waiting_on=left, **blocked("agent", note))
    if left or task.blocked_by != "dependencies":
        return changed(task, "wait", SYSTEM, waiting_on=left)
    return changed(task, "unblock", SYSTEM, **ready(task.owner))


def ask(task: Task, agent: str, request_id: str) -> TaskChanged | None:
    if request_id in task.waiting_on:
        return None
    if agent != task.owner or not (task.status == "in_progress" or task.blocked_by == "request"):
        return None
    fields = blocked("request", "It waits for the owner's answer.")
    return changed(task, "ask", agent, waiting_on=(*task.waiting_on, request_id), **fields)


def request_over(task: Task, request: Request) -> TaskChanged | None:
    is_awaited = request.id in task.waiting_on and task.blocked_by == "request"
    if request.status == "canceled":
        note = f"{request.id} was canceled."
        if is_awaited:
            return changed(task, "stop", SYSTEM, note, waiting_on=(), **blocked("person", note))
        return halt(task, request.agent, SYSTEM, note)
    secrets = tuple(dict.fromkeys((*task.secrets, *filter(None, [request.secret_name]))))
    if not is_awaited:
        return _noted(task, secrets=secrets) if secrets != task.secrets and not task.is_over else None
    if left := _without(task, request.id):
        return changed(task, "wait", SYSTEM, waiting_on=left, secrets=secrets)
    return changed(task, "answered", SYSTEM, secrets=secrets, **ready(task.owner))


def nudge(task: Task, in_round: int) -> TaskChanged | None:
    """Whoever was to act has ended a turn, or let the lease run out, and the task has not moved."""
    if task.round != in_round or not (task.status == "open" or task.next_to_act not in (None, OWNER)):
        return None
    if task.nudges < MOST_NUDGES:
        return changed(task, "nudge", SYSTEM, nudges=task.nudges + 1)
    if not task.next_to_act:
        return stop(task, in_round, "No one has taken it. Assign it to someone.")
    why = f"@{task.next_to_act} took {MOST_NUDGES + 1} turns without moving it on."
    return stop(task, in_round, f"{why} {task.evidence}" if task.evidence else why)


def lease(task: Task, in_round: int, until: datetime) -> TaskChanged | None:
    """Whoever was to act waits for others, and is reminded if nothing comes of it."""
    if task.round != in_round:
        return None
    return changed(task, "lease", SYSTEM, nudges=task.nudges, lease_until=until, round=task.round)


def lease_after_sleep(task: Task, woke_at: datetime, seconds: float) -> TaskChanged | None:
    """No one could act while the machine slept, so a lease from before it starts again."""
    until = woke_at + timedelta(seconds=seconds)
    if task.status == "open" or task.lease_until is None or task.lease_until >= until:
        return None
    return lease(task, task.round, until)


def stop(task: Task, in_round: int, why: str) -> TaskChanged | None:
    if task.round != in_round:
        return None
    if task.status == "review":
        return changed(task, "stop", SYSTEM, why, reviewer=OWNER)
    return changed(task, "stop", SYSTEM, why, **blocked("limit", why))


def over_budget(task: Task, in_round: int, budget: Budget) -> TaskChanged | None:
    return stop(task, in_round, f"It has used its budget: {budget} (`{budget.key}`).")


def fail(task: Task, in_round: int, why: str, at: datetime) -> TaskChanged | None:
    if task.round != in_round or task.status == "review":
        return stop(task, in_round, why)
    return changed(task, "fail", SYSTEM, why, failed_at=at, **blocked("failure", why))


def halt(task: Task, agent: str, by: str, note: str = "Its turn was canceled.") -> TaskChanged | None:
    """What would have had the agent go on with it is gone."""
    if task.next_to_act != agent:
        return None
    fields = {"reviewer": OWNER} if task.status == "review" else blocked("person", note)
    return changed(task, "stop", by, note, **fields)


def tested(task: Task, evidence: Evidence) -> TaskChanged | None:
    """A failure stays on record, for the next turn and for the person."""
    return _noted(task, evidence=evidence) if task.status == "in_progress" else None


def deliver(task: Task, actor: str, where: str) -> TaskChanged | None:
    return None if task.delivered == where else changed(task, "deliver", actor, delivered=where)


def check_deliverable(task: Task) -> None:
    if task.status != "done":
        raise Conflict(f"{task.id} is {task.status}. Only a task that is done can be merged or offered.")


def _without(task: Task, settled: str) -> tuple[str, ...]:
    return tuple(each for each in task.waiting_on if each != settled)


def _noted(task: Task, **fields: object) -> TaskChanged:
    return TaskChanged(task=task.model_copy(update=fields), action="wait", actor=SYSTEM)
