"""An agent's desk: the turn that is running, and the wakes that wait for the next.

A desk lives as long as its agent, so each event carries the whole of it and only the last is ever read.
"""

from datetime import datetime
from typing import Literal

from pydantic import Field

from wuphf_domain.ids import derive_id
from wuphf_domain.office.wake import WakeReason
from wuphf_domain.payloads import Payload, Value

MAX_ATTEMPTS = 3

Outcome = Literal["done", "failed", "no_model"]


def desk_subject(agent: str) -> str:
    return f"office.agent.{agent}"


class Wake(Value):
    """A stretch of one channel's messages that an agent has yet to answer."""

    channel: str
    reason: WakeReason
    first_message: int
    last_message: int
    correlation_id: str


class Turn(Value):
    id: str
    wake: Wake
    attempt: int
    # The work item under which it runs. If that comes again, its runner has died.
    job: str
    lease_until: datetime


class Usage(Value):
    input_tokens: int = 0
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_creation_tokens: int = 0
    cost_usd: float | None = None


class Desk(Value):
    agent: str
    running: Turn | None = None
    waiting: tuple[Wake, ...] = ()
    woken_through: int = 0
    # By channel, what the agent last said about having no model.
    explained: dict[str, str] = Field(default_factory=dict)

    def is_running(self, turn_id: str, attempt: int) -> bool:
        return self.running is not None and (self.running.id, self.running.attempt) == (turn_id, attempt)


class Ending(Value):
    outcome: Outcome
    problem: str = ""
    # The last message that the turn was shown, if the rest did not fit its packet.
    read_through: int | None = None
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
        usage = self.ending.usage
        read = usage.input_tokens + usage.cache_read_tokens + usage.cache_creation_tokens
        detail = self.ending.problem or f"{read:,} tokens in, {usage.output_tokens:,} out"
        return f"ended the turn ({self.ending.outcome}): {detail}"


class TurnDue(Payload):
    """Work for a runner: take this agent's turns until its desk is clear."""

    TYPE = "wuphf.turn.due.v1"

    agent: str

    @property
    def subject(self) -> str:
        return f"turns.{self.agent}"


def wake_agent(desk: Desk, wake: Wake) -> AgentWoken | None:
    if wake.last_message <= desk.woken_through:
        # Messages are handled in order, so this one has come again.
        return None
    changes = {"waiting": _queue(desk.waiting, wake), "woken_through": wake.last_message}
    return AgentWoken(desk=desk.model_copy(update=changes), wake=wake)


def start_turn(desk: Desk, job: str, now: datetime, lease_until: datetime) -> TurnStarted | None:
    if (running := desk.running) is not None:
        if running.job != job and now < running.lease_until:
            return None
        turn = running.model_copy(
            update={"attempt": running.attempt + 1, "job": job, "lease_until": lease_until}
        )
        return TurnStarted(desk=desk.model_copy(update={"running": turn}), turn=turn)
    if not desk.waiting:
        return None
    wake = desk.waiting[0]
    turn_id = derive_id("turn", desk.agent, wake.first_message, wake.correlation_id)
    turn = Turn(id=turn_id, wake=wake, attempt=1, job=job, lease_until=lease_until)
    return TurnStarted(desk=desk.model_copy(update={"running": turn, "waiting": desk.waiting[1:]}), turn=turn)


def end_turn(desk: Desk, turn: Turn, ending: Ending) -> TurnEnded | None:
    if not desk.is_running(turn.id, turn.attempt):
        return None
    waiting = desk.waiting
    if ending.read_through is not None and ending.read_through < turn.wake.last_message:
        waiting = _queue(waiting, turn.wake.model_copy(update={"first_message": ending.read_through + 1}))
    explained = desk.explained | {turn.wake.channel: ending.problem} if ending.outcome == "no_model" else {}
    cleared = desk.model_copy(update={"running": None, "waiting": waiting, "explained": explained})
    return TurnEnded(desk=cleared, turn=turn, ending=ending)


def worth_saying(desk: Desk, turn: Turn, ending: Ending) -> bool:
    """Every failure is said, but the want of a model only once a channel."""
    if ending.outcome == "no_model":
        return desk.explained.get(turn.wake.channel) != ending.problem
    return ending.outcome == "failed"


def _queue(waiting: tuple[Wake, ...], wake: Wake) -> tuple[Wake, ...]:
    """A channel has one place in the queue, however much is said in it."""
    queued = {other.channel: other for other in waiting}
    if other := queued.get(wake.channel):
        newer = max(wake, other, key=lambda each: each.last_message)
        wake = newer.model_copy(update={"first_message": min(wake.first_message, other.first_message)})
    return tuple((queued | {wake.channel: wake}).values())
