"""What the scanner and the consolidation have yet to read."""

from datetime import datetime

from wuphf_domain.learning.insights import Item
from wuphf_domain.learning.leads import Piece
from wuphf_store.chores import IS_FILLED
from wuphf_store.database import Connection, Database


async def unscanned_pages(connection: Connection) -> list[Piece]:
    rows = await connection.execute(
        f"""
        SELECT DISTINCT ON (key) path, key FROM how_tos
        WHERE terms IS NULL AND {IS_FILLED} AND NOT EXISTS (SELECT FROM scans WHERE scans.key = how_tos.key)
        ORDER BY key, path""",
        prepare=False,
    )
    return [Piece(row["path"], row["key"]) for row in await rows.fetchall()]


async def notes(connection: Connection) -> tuple[Piece, ...]:
    rows = await connection.execute(
        f"SELECT * FROM how_tos WHERE terms IS NOT NULL AND {IS_FILLED} ORDER BY path"
    )
    return tuple(Piece(row["path"], row["key"], frozenset(row["terms"])) for row in await rows.fetchall())


async def unscanned(connection: Connection, keys: list[str]) -> set[str]:
    rows = await connection.execute(
        f"SELECT key FROM unnest(%s::text[]) AS key WHERE {IS_FILLED} "
        "EXCEPT SELECT key FROM scans WHERE key = ANY(%s)",
        [keys, keys],
        prepare=False,
    )
    return {row["key"] for row in await rows.fetchall()}


async def facts_learned_after(
    database: Database, after: tuple[datetime, str], limit: int
) -> list[tuple[datetime, Item]]:
    """Those that hold now, oldest first."""
    async with database.transaction() as connection:
        rows = await connection.execute(
            f"""
            SELECT known_from, fact_id AS id, title AS about, path, line, text FROM passages
            WHERE type = 'fact' AND known_until IS NULL AND (known_from, fact_id) > (%s, %s) AND {IS_FILLED}
              AND valid_from <= now() AND (valid_until IS NULL OR valid_until > now())
            ORDER BY known_from, fact_id LIMIT %s""",
            [*after, limit],
            prepare=False,
        )
        return [
            (row["known_from"], Item.model_validate(row | {"kind": "fact"})) for row in await rows.fetchall()
        ]
