"""Creating, upgrading and dropping the schema. Only the projector does."""

from pathlib import Path

import psycopg
from alembic import command
from alembic.config import Config
from sqlalchemy import NullPool, create_engine, text
from sqlalchemy.exc import OperationalError

from wuphf_domain.errors import Unavailable
from wuphf_store.database import SCHEMA, Connection, Database

DRAFT_SCHEMA, _REPLACED_SCHEMA = f"{SCHEMA}_draft", f"{SCHEMA}_replaced"
_ONE_AT_A_TIME = "SELECT pg_advisory_xact_lock(hashtext('wuphf schema'))"


def migrate(url: str, schema: str = SCHEMA) -> None:
    """Blocking."""
    engine = create_engine(
        "postgresql+psycopg://", creator=lambda: psycopg.connect(url, connect_timeout=5), poolclass=NullPool
    )
    try:
        with engine.begin() as connection:
            connection.execute(text(_ONE_AT_A_TIME))
            # A crash may have come between its replacement and its end.
            connection.execute(text(f"DROP SCHEMA IF EXISTS {_REPLACED_SCHEMA} CASCADE"))
            connection.execute(text(f"CREATE SCHEMA IF NOT EXISTS {schema}"))
            connection.execute(text(f"SET LOCAL search_path = {schema}"))
            config = Config(attributes={"connection": connection, "schema": schema})
            # The value goes through configparser, to which a percent sign is special.
            config.set_main_option(
                "script_location", str(Path(__file__).parent / "migrations").replace("%", "%%")
            )
            command.upgrade(config, "head")
    except OperationalError as error:
        raise Unavailable("Postgres is not answering.") from error


async def drop(database: Database) -> None:
    async with database.transaction() as connection:
        await connection.execute(_ONE_AT_A_TIME)
        await connection.execute(f"DROP SCHEMA IF EXISTS {database.schema} CASCADE")


async def exists(database: Database) -> bool:
    async with database.transaction() as connection:
        return await _has(connection, database.schema)


async def replace_with_draft(database: Database) -> None:
    """Safe to repeat. A rename waits for no reader, so none waits for it."""
    clearing_up = f"DROP SCHEMA IF EXISTS {_REPLACED_SCHEMA} CASCADE"
    async with database.transaction() as connection:
        await connection.execute(_ONE_AT_A_TIME)
        if await _has(connection, DRAFT_SCHEMA):
            await connection.execute(clearing_up)
            if await _has(connection, SCHEMA):
                await connection.execute(f"ALTER SCHEMA {SCHEMA} RENAME TO {_REPLACED_SCHEMA}")
            await connection.execute(f"ALTER SCHEMA {DRAFT_SCHEMA} RENAME TO {SCHEMA}")
    async with database.transaction() as connection:
        # Readers lock this table first, and in any other order one of them might be caught in a deadlock.
        await connection.execute(f"DROP TABLE IF EXISTS {_REPLACED_SCHEMA}.positions")
        await connection.execute(clearing_up)


async def _has(connection: Connection, schema: str) -> bool:
    found = await connection.execute("SELECT FROM pg_namespace WHERE nspname = %s", [schema])
    return bool(await found.fetchall())
