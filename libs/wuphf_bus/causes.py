"""Which events belong to a chain, and which caused which.

Work items are not kept, so a turn is tied to the wakes that it answers.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from wuphf_bus.envelope import Envelope, Recorded
from wuphf_domain.office.desk import AgentWoken, TurnStarted
from wuphf_domain.operations import DeadLetter
from wuphf_domain.payloads import Payload
from wuphf_domain.wiki.history import WikiCommitted


@dataclass(eq=False)
class Step:
    event: Recorded[Payload]
    cause: "Step | None" = None
    effects: list["Step"] = field(default_factory=list)


def names_of(event: Envelope) -> Iterator[str]:
    """What its effects, and people, know an event by."""
    yield event.id
    match event.data:
        case WikiCommitted(write_id=str(write_id)):
            yield write_id
        case TurnStarted(turn=turn):
            yield turn.id


def is_first(event: Envelope) -> bool:
    return event.causationid is None or event.correlationid in names_of(event)


class Chain:
    """Offered all events in order, it keeps those of one correlation id, and whatever else they caused."""

    def __init__(self, correlation_id: str) -> None:
        self._correlation_id = correlation_id
        self._steps: list[Step] = []
        self._named: dict[str, Step] = {}
        self._unanswered: dict[str, list[tuple[AgentWoken, Step]]] = {}
        self._first_written: dict[str, Step] = {}

    def offer(self, event: Recorded[Payload]) -> None:
        envelope, cause = event.envelope, self._cause_of(event.envelope)
        if cause is None and envelope.correlationid != self._correlation_id:
            return
        self._steps.append(step := Step(event, cause))
        # So a turn's id names its latest attempt.
        self._named |= dict.fromkeys(names_of(envelope), step)
        match event.payload:
            case AgentWoken() as woken:
                self._unanswered.setdefault(woken.desk.agent, []).append((woken, step))
            case WikiCommitted(paths=paths):
                for path in paths:
                    self._first_written.setdefault(path, step)

    def in_order(self) -> Iterator[tuple[int, Step]]:
        """Each step with its depth, followed by its effects."""
        for step in self._steps:
            step.effects = []
            # A commit is announced after it has landed, and what it causes may be quicker.
            late = self._named.get(step.event.envelope.causationid or "")
            if step.cause is None and late and step not in _ancestry(late):
                step.cause = late
        for step in self._steps:
            if step.cause:
                step.cause.effects.append(step)
        pending = [(0, step) for step in reversed(self._steps) if step.cause is None]
        while pending:
            yield (depth := pending[-1][0]), (step := pending.pop()[1])
            pending += [(depth + 1, effect) for effect in reversed(step.effects)]

    def _cause_of(self, event: Envelope) -> Step | None:
        match event.data:
            case TurnStarted(turn=turn) as started:
                earlier_attempt = self._named.get(turn.id)
                return self._take_wakes(started) or (earlier_attempt and earlier_attempt.cause)
            case DeadLetter(chore=str(chore)):
                return self._first_written.get(chore)
            case _:
                return self._named.get(event.causationid or "")

    def _take_wakes(self, started: TurnStarted) -> Step | None:
        """The last of those that the turn answers. Messages that arrive during a turn share the next one."""
        wake, last, rest = started.turn.wake, None, []
        for woken, step in self._unanswered.pop(started.desk.agent, []):
            if woken.wake.place == wake.place and woken.wake.last_message <= wake.last_message:
                last = step
            else:
                rest.append((woken, step))
        self._unanswered[started.desk.agent] = rest
        return last


def _ancestry(step: Step | None) -> Iterator[Step]:
    while step:
        yield step
        step = step.cause
