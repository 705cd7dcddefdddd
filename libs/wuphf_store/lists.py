"""The entities of one kind, and the facts that hold of them."""

from datetime import datetime

from psycopg.rows import args_row

from wuphf_domain.memory.lists import Held, Member
from wuphf_store.database import Connection
from wuphf_store.entities import SURVIVORS

_NAMED = f"""{SURVIVORS}, named AS (
    SELECT DISTINCT ON (entity) entity, name, path FROM entities
    ORDER BY entity, path != 'team/' || entity || '.md', path
)"""


async def read_members(connection: Connection, kind: str) -> list[Member]:
    """With a page, with facts, or with both. One that was merged into another is not among them."""
    async with connection.cursor(row_factory=args_row(Member)) as cursor:
        await cursor.execute(
            f"""
            WITH {_NAMED}
            SELECT entity, coalesce(name, split_part(entity, '/', 2)), path
            FROM (SELECT DISTINCT entity FROM known) every LEFT JOIN named USING (entity)
            WHERE starts_with(entity, %s) AND entity NOT IN (SELECT entity FROM survivors) ORDER BY entity""",
            [f"{kind}/"],
            prepare=False,
        )
        return await cursor.fetchall()


async def read_held(connection: Connection, kind: str, moment: datetime) -> list[Held]:
    """Oldest first."""
    async with connection.cursor(row_factory=args_row(Held)) as cursor:
        await cursor.execute(
            f"""
            WITH {_NAMED}
            SELECT coalesce(subject.survivor, facts.entity), CASE WHEN NOT negated THEN predicate END,
                   coalesce(object, ''), named.name, text
            FROM facts
            LEFT JOIN survivors subject ON subject.entity = facts.entity
            LEFT JOIN survivors thing ON thing.entity = object_entity
            LEFT JOIN named ON named.entity = coalesce(thing.survivor, object_entity)
            WHERE starts_with(coalesce(subject.survivor, facts.entity), %(kind)s)
              AND valid_from <= %(moment)s AND (valid_until IS NULL OR valid_until > %(moment)s)
            ORDER BY valid_from, id""",
            {"kind": f"{kind}/", "moment": moment},
            prepare=False,
        )
        return await cursor.fetchall()
