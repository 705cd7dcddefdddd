"""Asking, before a model is called, whether anything stands in the way."""

from datetime import UTC, datetime

from wuphf_agent_runner.parts import Parts
from wuphf_agent_runner.scene import Scene
from wuphf_bus.envelope import Origin
from wuphf_domain.ids import derive_id
from wuphf_domain.office import controls, stops
from wuphf_domain.office.config import Config
from wuphf_domain.office.controls import Controls
from wuphf_domain.office.messages import notice
from wuphf_domain.office.roster import SYSTEM
from wuphf_domain.office.spending import Budget, Day, Share
from wuphf_domain.office.stops import Stop
from wuphf_domain.text import one_line
from wuphf_providers.provider import UsageLimit
from wuphf_store.spending import spent_since
from wuphf_store.turns import turns_since_advance


async def stop_for_turn(parts: Parts, scene: Scene) -> Stop | None:
    wake, kind = scene.turn.wake, scene.runtime.kind
    if scene.post.member.disabled:
        return stops.disabled(scene.agent, wake.correlation_id)
    if stop := await stop_for_spending(parts, scene.config, scene.controls, scene.agent, kind, "daily"):
        return stop
    if wake.by_person:
        return None
    async with parts.rows(scene.started) as rows:
        turns = await turns_since_advance(rows, wake.correlation_id, scene.turn.id, scene.started)
    return (
        stops.in_a_loop(wake.correlation_id, turns)
        if turns >= scene.config.max_turns_without_progress
        else None
    )


async def stop_for_spending(
    parts: Parts, config: Config, switches: Controls, spender: str, provider: str, share: Share
) -> Stop | None:
    now = datetime.now(UTC)
    if pause := switches.pause_of(spender):
        return stops.paused(pause)
    if rest := switches.rest_of(provider, now):
        return stops.at_usage_limit(provider, rest, config.time_zone)
    day = Day.of(now, config.time_zone)
    async with parts.rows() as rows:
        budget = Budget.of(
            share, await spent_since(rows, day.start, is_background=share == "background"), config
        )
    return stops.over_budget(budget, day) if budget.is_used_up else None


async def exhausted_task_budget(parts: Parts, scene: Scene) -> Budget | None:
    if (task := scene.post.task) is None or not scene.post.is_on_task:
        return None
    async with parts.rows(scene.started) as rows:
        budget = Budget.of("task", await spent_since(rows, task.budget_from, task=task.id), scene.config)
    return budget if budget.is_used_up else None


async def rest_provider(
    parts: Parts, config: Config, provider: str, limit: UsageLimit, origin: Origin
) -> Stop:
    """No runner calls it until the limit resets."""
    now, reason = datetime.now(UTC), one_line(str(limit), 300)
    after = await parts.aggregates.change_controls(
        lambda before: controls.rest(before, provider, reason, limit.resets_at, now), origin
    )
    return stops.at_usage_limit(provider, after.resting[provider], config.time_zone)


async def say_once(parts: Parts, stop: Stop, channel: str, cause: Origin) -> None:
    origin = Origin(SYSTEM, cause.correlation_id, cause.causation_id)
    await parts.bus.append(notice(channel, None, stop.advice), origin, once=derive_id(stop.id, channel))
