"""Connections to Postgres. A server that is down, or a schema that is being rebuilt, is a passing fault."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Iterator, Mapping
from contextlib import AbstractAsyncContextManager, asynccontextmanager, contextmanager
from typing import Any

import psycopg
from psycopg.rows import DictRow, dict_row, tuple_row
from psycopg_pool import AsyncConnectionPool

from wuphf_domain.errors import Unavailable

SCHEMA = "wuphf"
_READ_SECONDS = 3
# A projector whose machine is lost leaves its transaction open, and the locks would stop its successor.
_ABANDONED_SECONDS = 20

Connection = psycopg.AsyncConnection[DictRow]


@contextmanager
def postgres_faults() -> Iterator[None]:
    try:
        yield
    except (psycopg.errors.UndefinedTable, psycopg.errors.InvalidSchemaName):
        raise Unavailable("The rows in Postgres are being rebuilt.") from None
    except psycopg.errors.IdleInTransactionSessionTimeout:
        raise Unavailable("Postgres ended a transaction that had stalled.") from None
    except (psycopg.OperationalError, psycopg.InterfaceError, TimeoutError) as error:
        raise Unavailable("Postgres is not answering.") from error


class Database:
    def __init__(self, pool: AsyncConnectionPool[Connection], schema: str = SCHEMA) -> None:
        self.schema = schema
        self._pool = pool

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Connection]:
        with postgres_faults():
            async with self._pool.connection() as connection:
                yield connection

    async def read(self, statement: str, values: Mapping[str, object]) -> list[tuple[Any, ...]]:
        """Prepared, and given up soon. Only a failure has the connections checked."""
        with postgres_faults():
            async with asyncio.timeout(_READ_SECONDS):
                try:
                    return await self._read(statement, values)
                except psycopg.OperationalError:
                    await self._pool.check()
                    return await self._read(statement, values)

    async def _read(self, statement: str, values: Mapping[str, object]) -> list[tuple[Any, ...]]:
        async with self._pool.connection() as connection:
            cursor = connection.cursor(row_factory=tuple_row, binary=True)
            return await (await cursor.execute(statement, values, prepare=True)).fetchall()


def open_database(url: str) -> AbstractAsyncContextManager[Database]:
    """Does not wait for the server."""
    return _open(url, (), check=AsyncConnectionPool.check_connection)


def open_for_projecting(url: str, schema: str = SCHEMA) -> AbstractAsyncContextManager[Database]:
    """A commit waits for the disk, whatever the server's default.

    The pool can sit out a crash unnoticed, and the next position would then stand for rows that were lost.
    """
    settings = ("synchronous_commit=on", f"idle_in_transaction_session_timeout={_ABANDONED_SECONDS}s")
    return _open(url, settings, schema=schema, check=AsyncConnectionPool.check_connection)


def open_for_search(url: str) -> AbstractAsyncContextManager[Database]:
    """Connections on which each statement stands alone and costs one round trip.

    A search's statements are written for one plan, which holds whatever the statistics say: right after a
    large import they say that every table is empty.
    """
    by_index = (f"enable_{way}=off" for way in ("seqscan", "bitmapscan", "hashjoin", "mergejoin"))
    plans = ("plan_cache_mode=force_generic_plan", "jit=off")
    # At the default of 40, a search does not find its way out of a crowd of near-duplicates.
    vectors = ("hnsw.ef_search=200", "hnsw.iterative_scan=relaxed_order", "hnsw.max_scan_tuples=5000")
    return _open(url, (*by_index, *plans, *vectors), autocommit=True)


@asynccontextmanager
async def _open(
    url: str,
    settings: Iterable[str],
    *,
    schema: str = SCHEMA,
    check: Callable[[Connection], Awaitable[None]] | None = None,
    autocommit: bool = False,
) -> AsyncIterator[Database]:
    # It would report every attempt to reconnect; whoever waits says so once.
    logging.getLogger("psycopg.pool").setLevel(logging.ERROR)
    # pgvector's types are in `public`.
    options = " ".join(f"-c {each}" for each in (f"search_path={schema},public", "timezone=UTC", *settings))
    pool = AsyncConnectionPool(
        url,
        connection_class=Connection,
        kwargs={"row_factory": dict_row, "options": options, "autocommit": autocommit},
        min_size=0,
        max_size=8,
        timeout=3,
        # Its back-off doubles without end, so let it give up early and start again on the next demand.
        reconnect_timeout=2,
        check=check,
        open=False,
    )
    async with pool:
        yield Database(pool, schema)
