"""Pausing, resuming and canceling."""

from datetime import UTC, datetime
from functools import partial

from pydantic import Field

from wuphf_broker.parts import Parts
from wuphf_broker.team.requests import cancel_requests
from wuphf_broker.team.tasks import list_tasks, move_task
from wuphf_bus.envelope import Origin
from wuphf_domain.ids import derive_id
from wuphf_domain.office import controls, desk
from wuphf_domain.office.controls import Controls
from wuphf_domain.office.desk import Release, TurnDue, Wake
from wuphf_domain.office.roster import EVERYONE
from wuphf_domain.payloads import Value
from wuphf_domain.work import course
from wuphf_domain.work.requests import Request
from wuphf_domain.work.tasks import Task


class Canceled(Value):
    turns: int = Field(description="Running, waiting or held")
    requests: int


async def pause(parts: Parts, origin: Origin, command_id: str, who: str) -> Controls:
    who = await _slug_or_all(parts, who)
    return await parts.aggregates.change_controls(
        partial(controls.pause, who=who, command_id=command_id), origin
    )


async def resume(parts: Parts, origin: Origin, who: str) -> Controls:
    who, members = await _slug_or_all(parts, who), (await parts.aggregates.roster()).members
    after = await parts.aggregates.change_controls(partial(controls.resume, who=who, members=members), origin)
    await release_held(parts, origin, "resume", who)
    return after


async def release_held(parts: Parts, origin: Origin, how: Release, who: str = EVERYONE) -> None:
    """Also where a turn is running: it may be on its way to being held."""
    for agent in await _agents(parts, who):
        if (at := await parts.aggregates.desk(agent)).held or at.running:
            await parts.bus.append(TurnDue(agent=agent, release=how), origin)


async def cancel(
    parts: Parts,
    origin: Origin,
    command_id: str,
    who: str,
    channel: str | None = None,
    thread: int | None = None,
) -> Canceled:
    """A channel includes its threads. A task whose turn is canceled is blocked, not left looking busy."""

    def is_meant(wake: Wake) -> bool:
        return channel in (None, wake.channel) and thread in (None, wake.thread)

    def is_asked_here(request: Request) -> bool:
        """Not those of a channel's threads, whose answers may be days away."""
        return request.agent in agents and (
            not channel or (request.channel, request.thread_id) == (channel, thread)
        )

    agents, turns = await _agents(parts, await _slug_or_all(parts, who)), 0
    for agent in agents:
        for wake in filter(is_meant, (await parts.aggregates.desk(agent)).wakes):
            turns += 1
            if (task := await parts.aggregates.task_in(wake.thread)) and task.next_to_act == agent:
                halt = partial(course.halt, agent=agent, by=origin.actor)
                await parts.aggregates.change_task(task.id, command_id, halt, origin)
        await parts.aggregates.change_desk(agent, partial(desk.cancel, is_meant=is_meant), origin)
    requests = await cancel_requests(parts, origin, command_id, is_asked_here)
    return Canceled(turns=turns, requests=requests)


async def recover(parts: Parts, origin: Origin, command_id: str) -> list[Task]:
    stopped = [
        task for task in await list_tasks(parts, ["blocked"]) if task.blocked_by in ("failure", "limit")
    ]
    return [await move_task(parts, origin, command_id, task.id, "resume") for task in stopped]


async def release_if_due(parts: Parts, origin: Origin, agent: str) -> None:
    if (due_at := (await parts.aggregates.desk(agent)).due_at) and due_at <= datetime.now(UTC):
        once = derive_id("release", agent, due_at.isoformat())
        await parts.bus.append(TurnDue(agent=agent, release="recheck"), origin, once=once)


async def _slug_or_all(parts: Parts, who: str) -> str:
    if who.removeprefix("@").lower() in ("", EVERYONE):
        return EVERYONE
    return (await parts.aggregates.roster()).member(who).slug


async def _agents(parts: Parts, who: str) -> list[str]:
    return list((await parts.aggregates.roster()).members) if who == EVERYONE else [who]
