"""What a rebuild leaves in Postgres: vectors of texts that are gone, sampled rows, and its log."""

from contextlib import suppress

from psycopg import errors, sql

from wuphf_store.database import Database
from wuphf_store.vectors import SCHEMA


async def scrub(database: Database) -> None:
    """Once the rows are full again. What the office's role may not do on an outside server is left out."""
    async with database.transaction() as connection:
        # VACUUM cannot run in a transaction.
        await connection.set_autocommit(True)
        try:
            found = await connection.execute(
                "SELECT tablename FROM pg_tables WHERE schemaname = %s", [SCHEMA]
            )
            for table in [sql.Identifier(SCHEMA, row["tablename"]) for row in await found.fetchall()]:
                unused = "DELETE FROM {} v WHERE NOT EXISTS (SELECT FROM passages WHERE digest = v.digest)"
                await connection.execute(sql.SQL(unused).format(table))
                # A plain one would only mark the space as free.
                await connection.execute(sql.SQL("VACUUM FULL {}").format(table))
            for statement in ("VACUUM FULL pg_statistic", "SELECT pg_switch_wal()", "CHECKPOINT"):
                with suppress(errors.InsufficientPrivilege):
                    await connection.execute(statement)
        finally:
            if not connection.closed:
                await connection.set_autocommit(False)
