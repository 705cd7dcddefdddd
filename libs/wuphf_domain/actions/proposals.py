"""An action from its proposal to its outcome. No turn waits for it, and none of its calls is made twice."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal

from pydantic import Field

from wuphf_domain.actions.calls import ActionStep, Provider, check_size_of
from wuphf_domain.errors import Conflict, Forbidden
from wuphf_domain.office.roster import SYSTEM, is_person
from wuphf_domain.office.trust import Trust
from wuphf_domain.payloads import Payload, Value
from wuphf_domain.work import moves
from wuphf_domain.work.subjects import work_subject
from wuphf_domain.work.tasks import Task, TaskChanged

ActionStatus = Literal[
    "pending", "approved", "running", "done", "refused", "failed", "unknown", "rejected", "canceled"
]
# `refused` surely had no effect. `failed` may have had some, and of `unknown` nothing can be said.
Ending = Literal["done", "refused", "failed", "unknown"]
Happening = Literal["proposed", "edited", "acknowledged", ActionStatus]

WAITING: tuple[ActionStatus, ...] = ("pending", "refused")
_MOST_WAITING = 100
# Or a busy trigger would leave no room even for its own deletion.
_MOST_OF_OUTSIDERS = 50
_LONGEST_TRAIL = 200


class ActionOutcome(Value):
    ending: Ending
    text: str = ""


class TrailEntry(Value):
    at: datetime
    by: str
    what: Happening
    version: int


class Action(Value):
    id: str
    provider: Provider
    title: str
    steps: tuple[ActionStep, ...]
    proposed_by: str
    why: str = ""
    channel: str
    thread_id: int | None = None
    task: str | None = None
    chain: str = Field(description="The correlation id of the message that led to it")
    trust: Trust = "owner"
    created_at: datetime
    version: int = Field(default=1, description="An edit or a refusal makes a new one")
    status: ActionStatus = "pending"
    replies: tuple[str, ...] = Field(default=(), description="One for each step that is done")
    problem: str = ""
    remark: str = Field(default="", description="Of the person who rejected it")
    trail: tuple[TrailEntry, ...] = ()
    # Names the one attempt that may make its calls.
    claim_id: str = ""

    @property
    def agent(self) -> str | None:
        return None if is_person(self.proposed_by) else self.proposed_by

    @property
    def is_over(self) -> bool:
        return self.status not in (*WAITING, "approved", "running")

    @property
    def is_open(self) -> bool:
        """Whether the inbox shows it."""
        return not self.is_over or (self.status == "unknown" and not self.last_by("acknowledged"))

    def last_by(self, what: Happening) -> str | None:
        return next((each.by for each in reversed(self.trail) if each.what == what), None)


class ActionChanged(Payload):
    TYPE = "wuphf.action.changed.v1"

    action: Action
    change: Happening
    command_id: str = ""
    # Tells a repeat of that command from another request under the same key.
    digest: str = ""

    @property
    def is_ending(self) -> bool:
        return self.action.is_over and self.change == self.action.status

    @property
    def subject(self) -> str:
        return work_subject(self.action.id)

    def describe(self) -> str:
        return f"{self.action.id} {self.change} (version {self.action.version}): {self.action.title}"


def propose(action: Action) -> ActionChanged:
    return _changed(action, "proposed", action.proposed_by, action.created_at)


def asks_the_same(earlier: Action, new: Action) -> bool:
    """An agent that is woken while it waits may well ask again."""
    asked = {"steps", "proposed_by", "channel", "thread_id", "trust"}
    return not earlier.is_over and earlier.model_dump(include=asked) == new.model_dump(include=asked)


def check_room(open_ones: Sequence[Action], new: Action) -> None:
    waiting = [each.trust for each in open_ones if each.status in WAITING]
    if len(waiting) >= _MOST_WAITING:
        raise Conflict(f"{_MOST_WAITING} actions wait for approval already, which is the limit.")
    if new.trust == "outsider" and waiting.count("outsider") >= _MOST_OF_OUTSIDERS:
        raise Conflict(
            f"{_MOST_OF_OUTSIDERS} actions of guests, bridged chats and triggers wait for approval already, "
            "which is the limit."
        )


def check_decidable(action: Action, by: str, version: int | None) -> None:
    _check_person(by)
    if action.status not in WAITING:
        raise Conflict(f"{action.id} is {action.status} already.")
    if version not in (None, action.version):
        raise Conflict(
            f"{action.id} is at version {action.version}, not {version}. Look at it again.",
            current_version=str(action.version),
        )


def edit(
    action: Action, steps: Sequence[ActionStep], version: int, by: str, at: datetime
) -> ActionChanged | None:
    check_decidable(action, by, version)
    check_size_of([each.call for each in steps])
    if tuple(steps[: len(action.replies)]) != action.steps[: len(action.replies)]:
        raise Conflict("A step that is done cannot be edited.")
    if [each.model_dump_json() for each in steps] == [each.model_dump_json() for each in action.steps]:
        return None
    return _changed(action, "edited", by, at, steps=tuple(steps), version=version + 1)


def approve(action: Action, version: int, by: str, at: datetime) -> ActionChanged:
    check_decidable(action, by, version)
    return _changed(action, "approved", by, at, status="approved", problem="")


def reject(action: Action, remark: str, by: str, at: datetime) -> ActionChanged:
    check_decidable(action, by, None)
    return _changed(action, "rejected", by, at, status="rejected", remark=remark.strip())


def cancel(action: Action, at: datetime) -> ActionChanged | None:
    return _changed(action, "canceled", SYSTEM, at, status="canceled") if action.status in WAITING else None


def acknowledge(action: Action, by: str, at: datetime) -> ActionChanged | None:
    _check_person(by)
    if action.status != "unknown":
        raise Conflict(f"{action.id} is {action.status}. Only an unknown outcome is acknowledged.")
    return _changed(action, "acknowledged", by, at) if action.is_open else None


def begin(action: Action, version: int, claim_id: str, at: datetime) -> ActionChanged | None:
    """Stored before any call. Whoever then finds another's claim has found an attempt that broke off."""
    if action.version == version and action.status == "approved":
        return _changed(action, "running", SYSTEM, at, status="running", claim_id=claim_id)
    if action.version == version and action.status == "running" and action.claim_id != claim_id:
        problem = "The office was interrupted in the middle of the call."
        return _changed(action, "unknown", SYSTEM, at, status="unknown", problem=problem)
    return None


def restore(action: Action, at: datetime) -> ActionChanged | None:
    """An approval in a backup is void: the office that it was taken from has most likely acted on it."""
    if action.status != "approved":
        return None
    problem = "It was about to run when the backup was taken from which this office is restored."
    return _changed(action, "unknown", SYSTEM, at, status="unknown", problem=problem)


def would_alter_its_call(action: Action, redacted: Action) -> bool:
    """A purge must not change what a person has seen, and may yet have sent."""
    return not action.is_over and redacted.steps != action.steps


def may_call(action: Action, claim_id: str) -> bool:
    return action.status == "running" and action.claim_id == claim_id


def record(
    action: Action, claim_id: str, step: int, outcome: ActionOutcome, at: datetime
) -> ActionChanged | None:
    if action.claim_id != claim_id or step != len(action.replies):
        return None
    is_last = outcome.ending == "done" and step + 1 == len(action.steps)
    # An attempt that was taken for dead may yet report that all went well.
    if action.status != "running" and not (action.status == "unknown" and is_last):
        return None
    if outcome.ending == "done":
        status: ActionStatus = "done" if is_last else "running"
        replies = (*action.replies, outcome.text)
        return _changed(action, status, SYSTEM, at, status=status, replies=replies, problem="")
    # An approval is spent by its attempt, so that a repeat of it cannot start another.
    version = action.version + (outcome.ending == "refused")
    return _changed(
        action, outcome.ending, SYSTEM, at, status=outcome.ending, problem=outcome.text, version=version
    )


def release(task: Task, action: Action) -> TaskChanged | None:
    """Whatever the outcome, it is for the task's owner to go on from it."""
    if action.id not in task.waiting_on or task.blocked_by != "request":
        return None
    if left := tuple(each for each in task.waiting_on if each != action.id):
        return moves.changed(task, "wait", SYSTEM, waiting_on=left)
    return moves.changed(task, "answered", SYSTEM, **moves.ready(task.owner))


def who_goes_on(action: Action, task: Task, *, was_awaited: bool) -> str | None:
    """Whom an outcome in a task's thread wakes. The task may have changed hands, or become the team's."""
    if task.status == "canceled":
        return None
    if task.blocked_by == "request" and (was_awaited or task.owner == action.agent):
        return None
    if was_awaited:
        return task.owner or action.agent
    # There, the office's notice would wake it with more trust than it asked with.
    is_the_teams = task.trust != "outsider" and not task.is_over
    return None if is_the_teams and action.trust == "outsider" else action.agent


def _check_person(by: str) -> None:
    if not is_person(by):
        raise Forbidden("Only the owner or a member can decide on an action.")


def _changed(action: Action, what: Happening, by: str, at: datetime, **fields: object) -> ActionChanged:
    after = action.model_copy(update=fields)
    trail = (*action.trail, TrailEntry(at=at, by=by, what=what, version=after.version))
    return ActionChanged(action=after.model_copy(update={"trail": trail[-_LONGEST_TRAIL:]}), change=what)
