"""Vectors, by the digest of the text that was embedded. They outlast a rebuild of the rows."""

from collections.abc import Mapping
from dataclasses import dataclass

import psycopg
from psycopg.rows import tuple_row

from wuphf_domain.errors import Invalid
from wuphf_domain.retrieval.entries import Entry
from wuphf_store.database import Connection
from wuphf_store.passages import COLUMNS

SCHEMA = "wuphf_vectors"


@dataclass(frozen=True)
class Vectors:
    """One model's. A vector goes in and out in pgvector's text form."""

    # Hexadecimal.
    fingerprint: str
    dimensions: int

    @property
    def table(self) -> str:
        return f"{SCHEMA}.of_{self.fingerprint}"

    async def prepare(self, connection: Connection) -> None:
        """Makes the table, and gives a ticket to each entry that has neither that nor a vector."""
        try:
            await connection.execute("CREATE EXTENSION IF NOT EXISTS vector SCHEMA public")
        except (psycopg.errors.FeatureNotSupported, psycopg.errors.InsufficientPrivilege) as error:
            raise Invalid(f"Postgres cannot set up pgvector: {error.diag.message_primary}.") from None
        await connection.execute(f"""
            CREATE SCHEMA IF NOT EXISTS {SCHEMA};
            CREATE TABLE IF NOT EXISTS {self.table} (
                digest bigint PRIMARY KEY, vector halfvec({self.dimensions}) NOT NULL);
            CREATE INDEX IF NOT EXISTS near_{self.fingerprint} ON {self.table}
                USING hnsw (vector halfvec_ip_ops);
            INSERT INTO unembedded (id)
                SELECT id FROM passages p WHERE NOT EXISTS (SELECT FROM {self.table} WHERE digest = p.digest)
                EXCEPT SELECT id FROM unembedded""")

    async def owed(self, connection: Connection, most: int) -> tuple[dict[int, int], list[Entry]]:
        """The newest tickets, so that no write waits for a backlog, and their entries with no vector."""
        async with connection.cursor(row_factory=tuple_row) as cursor:
            await cursor.execute(
                f"""
                SELECT ticket, owed.id, p.* FROM (SELECT * FROM unembedded ORDER BY ticket DESC LIMIT %s) owed
                LEFT JOIN LATERAL (
                    SELECT {COLUMNS} FROM passages p WHERE p.id = owed.id
                    AND NOT EXISTS (SELECT FROM {self.table} WHERE digest = p.digest OFFSET 0) LIMIT 1
                ) p ON true""",
                [most],
                prepare=False,
            )
            rows = await cursor.fetchall()
        return {row[0]: row[1] for row in rows}, [Entry(*row[2:]) for row in rows if row[2] is not None]

    async def add(
        self, connection: Connection, tickets: Mapping[int, int], by_digest: Mapping[int, str]
    ) -> None:
        await connection.execute(
            f"INSERT INTO {self.table} SELECT digest, vector::halfvec "
            "FROM unnest(%s::bigint[], %b::text[]) new (digest, vector) ON CONFLICT DO NOTHING",
            [list(by_digest), list(by_digest.values())],
        )
        # With their entries' ids: after a rebuild, the same numbers are other entries' tickets.
        await connection.execute(
            "DELETE FROM unembedded WHERE ticket = ANY(%s::bigint[]) AND id = ANY(%s::bigint[])",
            [list(tickets), list(tickets.values())],
            prepare=False,
        )

    async def sweep(self, connection: Connection) -> None:
        """Drops other models' vectors and those of texts that are gone, unless the rows are half filled."""
        if await (await connection.execute("SELECT FROM positions WHERE wiki_commit IS NULL")).fetchall():
            return
        tables = await connection.execute("SELECT tablename FROM pg_tables WHERE schemaname = %s", [SCHEMA])
        for other in {f"{SCHEMA}.{row['tablename']}" for row in await tables.fetchall()} - {self.table}:
            await connection.execute(f"DROP TABLE {other}")
        await connection.execute(
            f"DELETE FROM {self.table} v WHERE NOT EXISTS (SELECT FROM passages WHERE digest = v.digest)"
        )


async def count_tickets(connection: Connection) -> int:
    (row,) = await (await connection.execute("SELECT count(*) FROM unembedded")).fetchall()
    return int(row["count"])


async def drop_tickets(connection: Connection) -> None:
    await connection.execute("DELETE FROM unembedded")
