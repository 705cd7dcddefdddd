"""What has been done, and what it has cost."""

import asyncio
from contextlib import AbstractAsyncContextManager
from datetime import UTC, datetime, timedelta

from wuphf_broker.parts import Parts
from wuphf_domain.office.desk import desk_subject
from wuphf_domain.office.spending import Budget, Day, UsageReport
from wuphf_domain.office.steps import tool_subject
from wuphf_domain.office.turn_log import LoggedTurn
from wuphf_store import spending
from wuphf_store.database import Connection
from wuphf_store.positions import having_seen
from wuphf_store.turns import read_turns

_DAYS = 30


async def usage_report(parts: Parts) -> UsageReport:
    config = await parts.config.current()
    today = Day.of(datetime.now(UTC), config.time_zone).start
    noons = (today + timedelta(days=-back, hours=12) for back in reversed(range(_DAYS)))
    async with await _rows(parts) as rows:
        return UsageReport(
            days=await spending.spent_by_day(rows, [Day.of(noon, config.time_zone) for noon in noons]),
            total=await spending.totals(rows),
            today=await spending.totals(rows, today),
            agents=await spending.totals_by(rows, "agent"),
            jobs=await spending.totals_by(rows, "job"),
            tasks=await spending.totals_by(rows, "task"),
            budgets=[
                Budget.of("daily", await spending.spent_since(rows, today), config),
                Budget.of("background", await spending.spent_since(rows, today, is_background=True), config),
            ],
        )


async def turn_log(parts: Parts, limit: int, agent: str | None, task: str | None) -> list[LoggedTurn]:
    """Also of a member that has been removed."""
    thread = (await parts.aggregates.task(task)).thread_id if task else None
    slug = agent and agent.removeprefix("@").lower()
    async with await _rows(parts) as rows:
        turns = await read_turns(rows, limit=limit, agent=slug, thread=thread)
    if agent and not turns:
        (await parts.aggregates.roster()).member(agent)
    return turns


async def _rows(parts: Parts) -> AbstractAsyncContextManager[Connection]:
    subjects = (desk_subject("*"), tool_subject("*"), "office.model.*")
    return having_seen(parts.database, max(await asyncio.gather(*map(parts.bus.last_sequence, subjects))))
