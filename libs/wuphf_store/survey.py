"""All the rows that lint looks at."""

from collections.abc import Callable
from typing import TypeVar

from psycopg.rows import args_row

from wuphf_domain.memory.survey import Seen, SeenEntity, SeenFact, SeenLink
from wuphf_store.database import Connection
from wuphf_store.entities import IS_LIVE, read_survivors

T = TypeVar("T")


async def read_seen(connection: Connection) -> Seen:
    async def rows(make: Callable[..., T], query: str) -> list[T]:
        async with connection.cursor(row_factory=args_row(make)) as cursor:
            return await (await cursor.execute(query)).fetchall()

    survivors = await read_survivors(connection)
    entities = await rows(SeenEntity, "SELECT entity, name, path FROM entities ORDER BY path")
    # The projector may be at work. Links are read before names, so a page that comes with its link is seen.
    links = await rows(SeenLink, f"SELECT {', '.join(SeenLink._fields)} FROM links ORDER BY path, line")
    known = {each.entity for each in entities}
    return Seen(
        pages=await rows(str, "SELECT path FROM documents WHERE type = 'page' ORDER BY path"),
        links=links,
        names=await rows(lambda name, path: (name, path), "SELECT name, path FROM names"),
        entities=entities,
        facts=await rows(
            SeenFact,
            f"SELECT {', '.join(SeenFact._fields)} FROM facts WHERE {IS_LIVE} ORDER BY valid_from, path, id",
        ),
        survivors={merged: survivor for merged, survivor in survivors.items() if merged in known},
    )


async def read_disputed(connection: Connection) -> Seen:
    """Only what a contradiction can be found in."""
    async with connection.cursor(row_factory=args_row(SeenFact)) as cursor:
        await cursor.execute(
            f"SELECT {', '.join(SeenFact._fields)} FROM facts WHERE {IS_LIVE} "
            "AND cardinality(disputed_with) > 0 ORDER BY valid_from, path, id"
        )
        facts = await cursor.fetchall()
    return Seen((), (), (), (), facts, await read_survivors(connection))
