"""What each turn and each background job has used."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal

from wuphf_domain.office.spending import Day, Spent, SpentOnDay, Totals, Usage
from wuphf_store.database import Connection

_TOKENS = ("input_tokens", "output_tokens", "cache_read_tokens", "cache_creation_tokens")
_TOTALS = ", ".join(
    (
        *(f"coalesce(sum({column}), 0) AS {column}" for column in _TOKENS),
        f"coalesce(sum({' + '.join(_TOKENS)}), 0) AS total_tokens",
        "sum(cost_usd) AS cost_usd",
        "count(*) AS requests",
    )
)
_MOST_GROUPS = 500


async def add_spending(
    connection: Connection,
    sequence: int,
    at: datetime,
    usage: Usage,
    *,
    agent: str | None = None,
    task: str | None = None,
    job: str | None = None,
    is_background: bool = False,
) -> None:
    amounts = [*(getattr(usage, column) for column in _TOKENS), usage.cost_usd, usage.unpriced_tokens]
    await connection.execute(
        f"INSERT INTO spending VALUES ({', '.join(['%s'] * 12)}) ON CONFLICT DO NOTHING",
        [sequence, at, agent, job, task, is_background, *amounts],
    )


async def spent_since(
    connection: Connection, since: datetime, *, is_background: bool = False, task: str | None = None
) -> Spent:
    rows = await connection.execute(
        "SELECT coalesce(sum(cost_usd), 0) AS usd, coalesce(sum(unpriced_tokens), 0) AS tokens FROM spending "
        f"WHERE at >= %(since)s AND is_background = %(background)s {'AND task = %(task)s' if task else ''}",
        {"since": since, "background": is_background, "task": task},
    )
    return Spent.model_validate((await rows.fetchall())[0])


async def spent_by_day(connection: Connection, days: Sequence[Day]) -> list[SpentOnDay]:
    """The days come with their bounds, since the server may not know the office's time zone."""
    rows = await connection.execute(
        "SELECT width_bucket(at, %(starts)s) AS number, is_background, coalesce(sum(cost_usd), 0) AS usd, "
        "sum(unpriced_tokens) AS tokens FROM spending WHERE at >= %(first)s GROUP BY 1, 2 ORDER BY 1, 2",
        {"starts": [day.start for day in days], "first": days[0].start},
    )
    return [
        SpentOnDay(
            day=days[row["number"] - 1].start.date(),
            share="background" if row["is_background"] else "daily",
            spent=Spent.model_validate(row),
        )
        for row in await rows.fetchall()
    ]


async def totals(connection: Connection, since: datetime | None = None) -> Totals:
    rows = await connection.execute(
        f"SELECT {_TOTALS} FROM spending WHERE at >= coalesce(%s, '-infinity'::timestamptz)", [since]
    )
    return Totals.model_validate((await rows.fetchall())[0])


async def totals_by(connection: Connection, column: Literal["agent", "job", "task"]) -> dict[str, Totals]:
    """The latest to have spent first."""
    rows = await connection.execute(
        f"SELECT {column} AS name, {_TOTALS} FROM spending WHERE {column} IS NOT NULL "
        f"GROUP BY 1 ORDER BY max(sequence) DESC LIMIT {_MOST_GROUPS}"
    )
    return {row["name"]: Totals.model_validate(row) for row in await rows.fetchall()}
