"""What people and agents may do with a task, and what follows."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, assert_never

from wuphf_domain.errors import Conflict, Forbidden, Invalid
from wuphf_domain.office.roster import OWNER, Roster, is_person, named
from wuphf_domain.office.trust import Trust
from wuphf_domain.work.coding import Evidence
from wuphf_domain.work.tasks import Blocker, Happening, Move, Status, Task, TaskChanged

Fields = dict[str, Any]


@dataclass(frozen=True)
class Order:
    move: Move
    actor: str
    at: datetime
    note: str = ""
    assignee: str | None = None
    evidence: Evidence | None = None
    seen_round: int | None = None
    trust: Trust = "owner"


def decide(task: Task, order: Order, roster: Roster) -> TaskChanged | None:
    if order.seen_round not in (None, task.round):
        raise Conflict(f"{task.id} has moved on since you looked at it. Look again, then decide.")
    if order.move == "claim" and task.owner == order.actor and not task.is_over:
        return None
    if order.move == "request_changes" and is_person(order.actor) and task.is_on_offer:
        fields = ready(task.owner) | {"note": _reason(order, "what is to be changed"), "completed_at": None}
        return changed(task, order.move, order.actor, order.note, budget_from=order.at, **fields)
    if order.trust == "outsider":
        _check_open_to_outsiders(task, order.move)
    if task.is_over:
        raise Conflict(f"{task.id} is {task.status}. Open a new task for further work.")
    event = changed(task, order.move, order.actor, order.note, **_consequences(task, order, roster))
    is_taken = task.next_to_act not in (order.actor, event.task.next_to_act)
    return event.model_copy(update={"taken_from": task.next_to_act}) if is_taken else event


def changed(task: Task, action: Move | Happening, actor: str, said: str = "", **fields: Any) -> TaskChanged:
    """Whoever is to act next starts afresh."""
    fresh = {"round": task.round + 1, "nudges": 0, "lease_until": None}
    after = task.model_copy(update=fresh | fields)
    before, now = ((each.was_claimed, each.was_submitted, each.status == "done") for each in (task, after))
    is_advance = before != now
    return TaskChanged(task=after, action=action, actor=actor, note=said, is_advance=is_advance)


def ready(owner: str | None) -> Fields:
    status = "in_progress" if owner else "open"
    return {"status": status, "owner": owner, "blocked_by": None, "waiting_on": (), "note": ""}


def blocked(by: Blocker, note: str) -> Fields:
    return {"status": "blocked", "blocked_by": by, "note": note}


def check_may_complete(task: Task, actor: str) -> None:
    if not is_person(actor):
        _require(task, actor, "complete", task.owner)
        _require_status(task, "in_progress")


def _check_open_to_outsiders(task: Task, move: Move) -> None:
    if task.trust != "outsider":
        raise Forbidden(f"A guest or a bridged chat cannot move {task.id}. Ask the owner.")
    if task.needs_consent and move != "cancel":
        raise Forbidden(f"{task.id} waits for the owner or a member to resume it. You can only cancel it.")


def _consequences(task: Task, order: Order, roster: Roster) -> Fields:
    actor, lead = order.actor, roster.lead
    match order.move:
        case "claim":
            if is_person(actor):
                raise Invalid("Only an agent claims a task. Assign it to one, or complete it yourself.")
            if task.owner:
                raise Conflict(f"@{task.owner} has {task.id}. Leave it to them.")
            _require_status(task, "open")
            return ready(actor) | {"was_claimed": True}
        case "assign":
            _require(task, actor, "assign", lead, task.created_by)
            if not order.assignee:
                raise Invalid("Name the member who is to own it.")
            owner = roster.assignee(order.assignee)
            return _handed_to(task, order, owner) | {
                "needs_review": task.needs_review or actor == lead != owner
            }
        case "release":
            _require(task, actor, "release", lead, task.owner)
            return _handed_to(task, order, None)
        case "complete" | "review":
            check_may_complete(task, actor)
            return _handed_in(task, order, lead)
        case "approve":
            _require(task, actor, "approve", task.reviewer or task.reviewer_under(lead))
            _require_status(task, "review")
            return {"status": "done", "completed_at": order.at, "reviewer": actor}
        case "request_changes":
            _require(task, actor, "send back", task.reviewer or task.reviewer_under(lead))
            _require_status(task, "review")
            return ready(task.owner) | {"note": _reason(order, "what is to be changed")}
        case "block":
            _require(task, actor, "block", lead, task.owner)
            _require_status(task, "open", "in_progress", "review")
            return blocked("person" if is_person(actor) else "agent", _reason(order, "what it waits for"))
        case "resume":
            _require_status(task, "blocked")
            _require(task, actor, "resume", *((lead, task.owner) if task.blocked_by == "agent" else ()))
            return _unblocked(task, order, task.owner)
        case "cancel":
            _require(task, actor, "cancel", lead, task.created_by)
            return {"status": "canceled", "blocked_by": None, "note": order.note, "completed_at": order.at}
        case _:
            assert_never(order.move)


def _handed_to(task: Task, order: Order, owner: str | None) -> Fields:
    """A change of hands lifts no block that its actor could not lift."""
    lifted = ("agent", "person", "limit", "failure") if is_person(order.actor) else ("agent",)
    if task.blocked_by and task.blocked_by not in lifted:
        return {"owner": owner}
    return _unblocked(task, order, owner)


def _unblocked(task: Task, order: Order, owner: str | None) -> Fields:
    """Going on without a canceled dependency is not going on without the others."""
    is_consent = task.needs_consent and is_person(order.actor)
    consent = {"trust": "member", "consented_by": order.actor} if is_consent else {}
    if (consent or task.blocked_by == "agent") and task.waiting_on:
        return blocked("dependencies", "") | {"owner": owner} | consent
    return ready(owner) | consent | ({"budget_from": order.at} if is_person(order.actor) else {})


def _handed_in(task: Task, order: Order, lead: str) -> Fields:
    if not (is_person(order.actor) or order.evidence):
        _reason(order, "its result as the note: that is all that others see of your work")
    fields = {
        "result": order.note or task.result,
        "evidence": order.evidence or task.evidence,
        "was_submitted": True,
        "blocked_by": None,
        "note": "",
    }
    if order.move == "review" or (task.needs_review and not is_person(order.actor)):
        # Only the person can accept failing tests.
        reviewer = OWNER if order.evidence and order.evidence.fails else task.reviewer_under(lead)
        return fields | {"status": "review", "reviewer": reviewer}
    return fields | {"status": "done", "completed_at": order.at}


def _reason(order: Order, what: str) -> str:
    if not order.note.strip():
        raise Invalid(f"Say {what}.")
    return order.note


def _require(task: Task, actor: str, verb: str, *allowed: str | None) -> None:
    if not is_person(actor) and actor not in allowed:
        who = " or ".join(map(named, dict.fromkeys([*filter(None, allowed), OWNER])))
        hint = "Claim it first." if verb == "complete" and not task.owner else "Ask them."
        raise Forbidden(f"Only {who} can {verb} {task.id}. {hint}")


def _require_status(task: Task, *statuses: Status) -> None:
    if task.status not in statuses:
        waits = (
            f" It waits for {', '.join(task.waiting_on)}, and goes on by itself." if task.waiting_on else ""
        )
        raise Conflict(
            f"{task.id} is {task.status}, and that needs the status {' or '.join(statuses)}.{waits}"
        )
