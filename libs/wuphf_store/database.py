"""Connections to Postgres. A server that is down, or a schema that is being rebuilt, is a passing fault."""

import logging
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

import psycopg
from psycopg.rows import DictRow, dict_row
from psycopg_pool import AsyncConnectionPool

from wuphf_domain.errors import Unavailable

SCHEMA = "wuphf"

Connection = psycopg.AsyncConnection[DictRow]


@contextmanager
def postgres_faults() -> Iterator[None]:
    try:
        yield
    except (psycopg.errors.UndefinedTable, psycopg.errors.InvalidSchemaName):
        raise Unavailable("The rows in Postgres are being rebuilt.") from None
    except (psycopg.OperationalError, psycopg.InterfaceError) as error:
        raise Unavailable("Postgres is not answering.") from error


class Database:
    def __init__(self, pool: AsyncConnectionPool[Connection]) -> None:
        self._pool = pool

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Connection]:
        with postgres_faults():
            async with self._pool.connection() as connection:
                yield connection


@asynccontextmanager
async def open_database(url: str) -> AsyncIterator[Database]:
    """Does not wait for the server."""
    # It would report every attempt to reconnect; whoever waits says so once.
    logging.getLogger("psycopg.pool").setLevel(logging.ERROR)
    pool = AsyncConnectionPool(
        url,
        connection_class=Connection,
        kwargs={"row_factory": dict_row, "options": f"-c search_path={SCHEMA} -c timezone=UTC"},
        min_size=0,
        max_size=8,
        timeout=3,
        # Its back-off doubles without end, so let it give up early and start again on the next demand.
        reconnect_timeout=2,
        check=AsyncConnectionPool.check_connection,
        open=False,
    )
    async with pool:
        yield Database(pool)
