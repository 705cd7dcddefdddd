"""How far the rows have come, and waiting for them to come further."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager

from wuphf_domain.errors import Unavailable
from wuphf_domain.operations import Positions
from wuphf_domain.wiki.history import WikiPosition
from wuphf_store.database import Connection, Database

_PATIENCE_SECONDS = 5
_FIRST_PAUSE, _LONGEST_PAUSE = 0.004, 0.2


async def read_positions(connection: Connection) -> Positions:
    (row,) = await (await connection.execute("SELECT * FROM positions")).fetchall()
    return Positions(
        office=row["office"], wiki=WikiPosition(commit=row["wiki_commit"], toward=row["wiki_toward"])
    )


async def save_office_position(connection: Connection, sequence: int) -> None:
    await connection.execute("UPDATE positions SET office = %s", [sequence])


async def save_wiki_position(connection: Connection, position: WikiPosition) -> None:
    await connection.execute(
        "UPDATE positions SET wiki_commit = %s, wiki_toward = %s", [position.commit, position.toward]
    )


@asynccontextmanager
async def once_caught_up(
    database: Database, is_far_enough: Callable[[Positions], Awaitable[bool]]
) -> AsyncIterator[Connection]:
    """A transaction in which the rows have come far enough. Its lock keeps a rebuild from emptying them."""
    deadline, pause = asyncio.get_running_loop().time() + _PATIENCE_SECONDS, _FIRST_PAUSE
    while asyncio.get_running_loop().time() < deadline:
        async with database.transaction() as connection:
            if await _is_migrated(connection) and await is_far_enough(await read_positions(connection)):
                yield connection
                return
        await asyncio.sleep(pause)
        pause = min(pause * 1.5, _LONGEST_PAUSE)
    raise Unavailable("The rows in Postgres have not caught up yet. Try again shortly.")


def having_seen(database: Database, sequence: int) -> AbstractAsyncContextManager[Connection]:
    """A transaction on rows that hold the office's events up to this one."""

    async def is_far_enough(positions: Positions) -> bool:
        return positions.office >= sequence

    return once_caught_up(database, is_far_enough)


async def catch_up(database: Database, is_far_enough: Callable[[Positions], Awaitable[bool]]) -> None:
    async with once_caught_up(database, is_far_enough):
        return


async def _is_migrated(connection: Connection) -> bool:
    (row,) = await (await connection.execute("SELECT to_regclass('positions') AS found")).fetchall()
    return row["found"] is not None
