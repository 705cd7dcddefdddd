"""An agent's desk: the turn that is running, the wakes that wait for the next, and those that are held back.

A desk lives as long as its agent, so each event carries the whole of it and only the last is ever read.
"""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Literal

from pydantic import Field

from wuphf_domain.ids import derive_id
from wuphf_domain.office.spending import Usage
from wuphf_domain.office.stops import Stop
from wuphf_domain.office.trust import Trust, least
from wuphf_domain.office.wake import WakeReason
from wuphf_domain.payloads import Payload, Value

MAX_ATTEMPTS = 3
# Every event repeats the desk, so it takes no more tasks beyond this many wakes.
FULL_DESK = 200

Outcome = Literal["done", "skipped", "held", "retried", "failed", "no_model", "canceled"]
# After a change that may have lifted a stop; or by the owner's word, which also lets a loop go on.
Release = Literal["recheck", "resume"]


def desk_subject(agent: str) -> str:
    return f"office.agent.{agent}"


class Wake(Value):
    """A stretch of one conversation's messages that an agent has yet to answer."""

    channel: str
    thread: int | None = None
    reason: WakeReason
    first_message: int
    last_message: int
    correlation_id: str
    by_person: bool = False
    trust: Trust = "owner"
    # Once a turn has begun on it: the sequence after which its tool calls stand.
    begun_after: int | None = None
    # Those that its turn has had before it was held for another.
    failed_attempts: int = 0

    @property
    def place(self) -> tuple[str, int | None]:
        return self.channel, self.thread


class Held(Value):
    wake: Wake
    stop: Stop


class Turn(Value):
    id: str
    wake: Wake
    attempt: int
    # The work item under which it runs. If that comes again, its runner has died.
    job: str
    lease_until: datetime
    is_canceled: bool = False
    # A stop that it has met may have lifted since it looked.
    looks_again: bool = False


class Desk(Value):
    agent: str
    running: Turn | None = None
    waiting: tuple[Wake, ...] = ()
    held: tuple[Held, ...] = ()
    woken_through: int = 0
    # The message that last found nothing waiting. One work item stands for all wakes since.
    due_since: int = 0
    # When the last release of each kind was asked for. Its work item may come many times.
    released: dict[Release, datetime] = Field(default_factory=dict)
    # By channel, what the agent last said about having no model.
    explained: dict[str, str] = Field(default_factory=dict)

    def is_running(self, turn: Turn) -> bool:
        return self.running is not None and (self.running.id, self.running.attempt) == (turn.id, turn.attempt)

    def may_act(self, turn: Turn) -> bool:
        return self.running is not None and self.is_running(turn) and not self.running.is_canceled

    @property
    def wakes(self) -> list[Wake]:
        running = [self.running.wake] if self.running and not self.running.is_canceled else []
        return [*running, *self.waiting, *(each.wake for each in self.held)]

    @property
    def due_at(self) -> datetime | None:
        """When a stop lifts, or the running turn must be taken for abandoned."""
        ends = (*(each.stop.until for each in self.held), self.running.lease_until if self.running else None)
        return min(filter(None, ends), default=None)


class Ending(Value):
    outcome: Outcome
    problem: str = ""
    stop: Stop | None = None
    # The last message that the turn was shown, if the rest did not fit its packet.
    read_through: int | None = None
    # The skills that it was told of, and the sources of the advice that it was given.
    offered: tuple[str, ...] = ()
    task: str | None = None
    provider: str = ""
    model: str = ""
    usage: Usage = Usage()


class DeskEvent(Payload):
    desk: Desk

    @property
    def subject(self) -> str:
        return desk_subject(self.desk.agent)


class AgentWoken(DeskEvent):
    TYPE = "wuphf.agent.woken.v1"

    wake: Wake

    def describe(self) -> str:
        wake = self.wake
        return f"woke {self.desk.agent} for message {wake.last_message} in #{wake.channel} ({wake.reason})"


class TurnStarted(DeskEvent):
    TYPE = "wuphf.turn.started.v1"

    turn: Turn

    def describe(self) -> str:
        again = f", attempt {self.turn.attempt}" if self.turn.attempt > 1 else ""
        return f"started a turn in #{self.turn.wake.channel}{again}"


class TurnEnded(DeskEvent):
    TYPE = "wuphf.turn.ended.v1"

    turn: Turn
    ending: Ending

    def describe(self) -> str:
        return f"ended the turn ({self.ending.outcome}): {self.ending.problem or self.ending.usage}"


class DeskChanged(DeskEvent):
    TYPE = "wuphf.desk.changed.v1"

    change: Literal["lease renewed", "work canceled", "held work released"]

    def describe(self) -> str:
        return f"{self.desk.agent}: {self.change}"


class TurnDue(Payload):
    """Work for a runner: take this agent's turns until its desk is clear."""

    TYPE = "wuphf.turn.due.v1"

    agent: str
    release: Release | None = None

    @property
    def subject(self) -> str:
        return f"turns.{self.agent}"


def wake_agent(desk: Desk, wake: Wake) -> AgentWoken | None:
    """What was held in the same conversation is tried again with it."""
    if wake.last_message <= desk.woken_through:
        # Messages are handled in order, so this one has come again.
        return None
    revived = [each.wake for each in desk.held if each.wake.place == wake.place]
    changes = {
        "waiting": _queue(desk.waiting, *revived, wake),
        "held": tuple(each for each in desk.held if each.wake.place != wake.place),
        "woken_through": wake.last_message,
        "due_since": desk.due_since if desk.waiting else wake.last_message,
    }
    return AgentWoken(desk=desk.model_copy(update=changes), wake=wake)


def wake_for_all(desk: Desk, wakes: Sequence[Wake]) -> AgentWoken | None:
    """Those of one conversation, with no other's between them."""
    new = [wake for wake in wakes if wake.last_message > desk.woken_through]
    return wake_agent(desk, _joined(*new)) if new else None


def release(desk: Desk, how: Release, correlation_id: str, asked_at: datetime) -> DeskChanged | None:
    if how in desk.released and asked_at <= desk.released[how]:
        return None
    held = tuple(each for each in desk.held if how == "recheck" and _outlasts_recheck(each.stop, asked_at))
    freed = [
        each.wake.model_copy(update={"correlation_id": correlation_id} if each.stop.kind == "loop" else {})
        for each in desk.held
        if each not in held
    ]
    changes = {
        "running": desk.running and desk.running.model_copy(update={"looks_again": True}),
        "waiting": _queue(desk.waiting, *freed),
        "held": held,
        "released": desk.released | {how: asked_at},
    }
    return DeskChanged(desk=desk.model_copy(update=changes), change="held work released")


def cancel(desk: Desk, is_meant: Callable[[Wake], bool]) -> DeskChanged | None:
    """A running turn can do nothing more from now on. Its runner ends it, and records what it has cost."""
    running = desk.running
    changes = {
        "running": running.model_copy(update={"is_canceled": True})
        if running and is_meant(running.wake)
        else running,
        "waiting": tuple(wake for wake in desk.waiting if not is_meant(wake)),
        "held": tuple(each for each in desk.held if not is_meant(each.wake)),
    }
    cleared = desk.model_copy(update=changes)
    return None if cleared == desk else DeskChanged(desk=cleared, change="work canceled")


def can_start(desk: Desk, job: str, now: datetime) -> bool:
    if running := desk.running:
        return running.job == job or running.lease_until <= now
    return bool(desk.waiting)


def start_turn(desk: Desk, job: str, now: datetime, lease_until: datetime, after: int) -> TurnStarted | None:
    """`after` is any sequence that the stream has reached."""
    if not can_start(desk, job, now):
        return None
    if running := desk.running:
        turn = running.model_copy(
            update={"attempt": running.attempt + 1, "job": job, "lease_until": lease_until}
        )
        return TurnStarted(desk=desk.model_copy(update={"running": turn}), turn=turn)
    # A person does not wait behind a queue of tasks.
    first = min(desk.waiting, key=lambda wake: not wake.by_person)
    turn = Turn(
        id=derive_id("turn", desk.agent, first.first_message),
        wake=first.model_copy(update={"begun_after": first.begun_after or after}),
        attempt=first.failed_attempts + 1,
        job=job,
        lease_until=lease_until,
    )
    waiting = tuple(wake for wake in desk.waiting if wake != first)
    return TurnStarted(desk=desk.model_copy(update={"running": turn, "waiting": waiting}), turn=turn)


def renew_lease(desk: Desk, turn: Turn, lease_until: datetime) -> DeskChanged | None:
    if desk.running is None or not desk.is_running(turn):
        return None
    running = desk.running.model_copy(update={"lease_until": lease_until})
    return DeskChanged(desk=desk.model_copy(update={"running": running}), change="lease renewed")


def end_turn(desk: Desk, turn: Turn, ending: Ending) -> TurnEnded | None:
    if not desk.is_running(turn):
        return None
    if ending.outcome == "retried" and not ending.stop:
        # The turn stays on the desk, as if its runner had died.
        return TurnEnded(desk=desk, turn=turn, ending=ending)
    wake, waiting, held = turn.wake, desk.waiting, desk.held
    if desk.running and desk.may_act(turn):
        looks_again = desk.running.looks_again
        if ending.outcome == "retried":
            wake, looks_again = wake.model_copy(update={"failed_attempts": turn.attempt}), False
        if ending.stop and (looks_again or any(other.place == wake.place for other in waiting)):
            waiting = _queue(waiting, wake)
        elif ending.stop:
            held = (*held, Held(wake=wake, stop=ending.stop))
        elif ending.read_through is not None and ending.read_through < wake.last_message:
            rest = {"first_message": ending.read_through + 1, "begun_after": None, "failed_attempts": 0}
            waiting = _queue(waiting, wake.model_copy(update=rest))
    explained = desk.explained | {wake.channel: ending.problem} if ending.outcome == "no_model" else {}
    changes = {"running": None, "waiting": waiting, "held": held, "explained": explained}
    return TurnEnded(desk=desk.model_copy(update=changes), turn=turn, ending=ending)


def worth_saying(desk: Desk, turn: Turn, ending: Ending) -> bool:
    """Every failure is said, but the want of a model only once a channel."""
    if ending.outcome == "no_model":
        return desk.explained.get(turn.wake.channel) != ending.problem
    return ending.outcome == "failed"


def _outlasts_recheck(stop: Stop, at: datetime) -> bool:
    """Any other stop is met again by the turn, if it still holds."""
    return stop.kind == "loop" or (stop.kind == "retry" and stop.until is not None and at < stop.until)


def _queue(waiting: tuple[Wake, ...], *wakes: Wake) -> tuple[Wake, ...]:
    """A conversation has one place in the queue, however much is said in it."""
    queued = {other.place: other for other in waiting}
    for wake in wakes:
        queued[wake.place] = _joined(queued.get(wake.place, wake), wake)
    return tuple(queued.values())


def _joined(*wakes: Wake) -> Wake:
    """A person's wake gives the reason, so that what stops agents' talk leaves no person unanswered."""
    oldest = min(wakes, key=lambda wake: wake.first_message)
    return max(wakes, key=lambda wake: (wake.by_person, wake.reason != "task", wake.last_message)).model_copy(
        update={
            "first_message": oldest.first_message,
            "last_message": max(wake.last_message for wake in wakes),
            "trust": least(*(wake.trust for wake in wakes)),
            "begun_after": oldest.begun_after,
            "failed_attempts": oldest.failed_attempts,
        }
    )
