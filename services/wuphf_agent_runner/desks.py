"""Taking one agent's turns, one after another, until its desk is clear."""

from datetime import UTC, datetime
from functools import partial

from wuphf_agent_runner.attempts import attempt
from wuphf_agent_runner.concluding import conclude
from wuphf_agent_runner.parts import Parts
from wuphf_agent_runner.scene import origin_of, scene_of
from wuphf_agent_runner.watching import LEASE
from wuphf_bus.consumers import NotYet
from wuphf_bus.envelope import Origin, Recorded
from wuphf_bus.faults import patiently
from wuphf_bus.wakefulness import wakefulness
from wuphf_domain.office.desk import (
    Desk,
    Ending,
    TurnDue,
    TurnStarted,
    can_start,
    end_turn,
    release,
    start_turn,
)
from wuphf_domain.office.roster import SYSTEM

# After a sleep every lease has run out and every item comes again, though no runner has died.
_TIME_TO_RENEW_SECONDS = 10


async def clear_desk(parts: Parts, due: Recorded[TurnDue]) -> None:
    """If this raises `Unavailable` or the runner dies, it is called again, and makes the next attempt."""
    # Not the sequence, which changes if the item is queued again; nor the id alone, which can recur.
    agent, job = due.payload.agent, f"{due.envelope.id}@{due.envelope.time.isoformat()}"

    async def cap() -> int:
        return (await parts.config.current()).max_concurrent_agents

    desk, sequence = await parts.aggregates.desk_at(agent)
    if how := due.payload.release:
        let_go = partial(
            release, how=how, correlation_id=due.envelope.correlationid, asked_at=due.envelope.time
        )
        desk, _ = await parts.aggregates.change_desk(agent, let_go, due.envelope.effect_by(SYSTEM))
    while can_start(desk, job, datetime.now(UTC)) and not _may_still_run(desk):
        async with parts.seats.taken(job, cap):
            if parts.bus.drain.begun.is_set():
                raise NotYet
            await _take_turn(parts, agent, job, sequence, due.envelope.id)
        desk, sequence = await parts.aggregates.desk_at(agent)
    if desk.running:
        # Its runner will clear the desk. But if that one's item is lost, this one outlasts the lease.
        raise NotYet


def _may_still_run(desk: Desk) -> bool:
    return desk.running is not None and wakefulness().woke_within(_TIME_TO_RENEW_SECONDS)


async def _take_turn(parts: Parts, agent: str, job: str, after: int, cause: str) -> None:
    def start(desk: Desk) -> TurnStarted | None:
        now = datetime.now(UTC)
        return None if _may_still_run(desk) else start_turn(desk, job, now, now + LEASE, after)

    def origin(started: TurnStarted) -> Origin:
        return Origin(agent, started.turn.wake.correlation_id, cause)

    desk, started = await parts.aggregates.change_desk(agent, start, origin)
    if started is None or (turn := desk.running) is None:
        return
    ending = Ending(outcome="skipped", problem="The member or the channel has been removed.")
    if scene := await patiently(partial(scene_of, parts, agent, turn, started)):
        ending, reply = await attempt(parts, scene)
        await patiently(partial(conclude, parts, scene, ending, reply))
    end = partial(end_turn, turn=turn, ending=ending)
    _, ended = await patiently(partial(parts.aggregates.change_desk, agent, end, origin_of(agent, turn)))
    parts.spent_through = ended or parts.spent_through
