"""When each actor last read, found or flagged each page."""

from collections.abc import Sequence
from datetime import datetime

from wuphf_domain.wiki.hints import Demand
from wuphf_domain.wiki.readership import Touch
from wuphf_store.database import Connection


async def add_demand(connection: Connection, demand: Sequence[Demand]) -> None:
    await connection.cursor().executemany(
        "INSERT INTO demand VALUES (%s, %s, %s, %s) "
        "ON CONFLICT (path, actor, signal) DO UPDATE SET at = greatest(demand.at, excluded.at)",
        [(each.path, each.actor, each.signal, each.at) for each in demand],
    )


async def last_read(connection: Connection, path: str) -> Touch | None:
    rows = await connection.execute(
        "SELECT actor AS by, at FROM demand WHERE path = %s AND signal = 'read' ORDER BY at DESC LIMIT 1",
        [path],
    )
    return Touch.model_validate(row) if (row := await rows.fetchone()) else None


async def paths_read(connection: Connection, since: datetime) -> set[str]:
    rows = await connection.execute(
        "SELECT DISTINCT path FROM demand WHERE signal = 'read' AND at >= %s", [since]
    )
    return {row["path"] for row in await rows.fetchall()}


async def demand_for_entries(connection: Connection, since: datetime) -> list[Demand]:
    rows = await connection.execute(
        "SELECT * FROM demand WHERE starts_with(path, 'agents/') AND at >= %s", [since]
    )
    return [Demand.model_validate(row) for row in await rows.fetchall()]
