"""What the marks say is owed. These only point the way: the wiki has the last word."""

from wuphf_domain.memory.names import Ref
from wuphf_store.database import Database
from wuphf_store.entities import TALLIES

# Half-filled rows would show marks as missing.
IS_FILLED = "(SELECT wiki_commit IS NOT NULL FROM positions)"


async def unread_artifacts(database: Database) -> list[str]:
    async with database.transaction() as connection:
        rows = await connection.execute(f"""
            SELECT path FROM documents
            WHERE type = 'artifact' AND {IS_FILLED}
              AND NOT EXISTS (SELECT FROM extractions WHERE artifact = documents.path AND is_done)
            ORDER BY occurred_at, path""")
        return [row["path"] for row in await rows.fetchall()]


async def owed_briefs(database: Database, threshold: int) -> list[tuple[Ref, int]]:
    """Each with the number of its rows. The condition is that of `briefs.is_owed`."""
    async with database.transaction() as connection:
        rows = await connection.execute(
            f"""
            WITH {TALLIES}
            SELECT entity, fact_count + change_count AS size FROM tallies
            WHERE {IS_FILLED} AND (
                fact_count - facts_at_brief >= %s
                OR facts_at_brief > 0 AND (change_count != changes_at_brief OR fact_count < facts_at_brief))
            ORDER BY entity""",
            [threshold],
            prepare=False,
        )
        return [(Ref(*row["entity"].split("/")), int(row["size"])) for row in await rows.fetchall()]
