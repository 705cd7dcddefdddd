"""Creating, upgrading and dropping the schema. Only the projector does."""

from pathlib import Path

import psycopg
from alembic import command
from alembic.config import Config
from sqlalchemy import NullPool, create_engine, text
from sqlalchemy.exc import OperationalError

from wuphf_domain.errors import Unavailable
from wuphf_store.database import SCHEMA, Database

_ONE_AT_A_TIME = "SELECT pg_advisory_xact_lock(hashtext('wuphf schema'))"


def migrate(url: str) -> None:
    """Blocking."""
    engine = create_engine(
        "postgresql+psycopg://", creator=lambda: psycopg.connect(url, connect_timeout=5), poolclass=NullPool
    )
    try:
        with engine.begin() as connection:
            connection.execute(text(_ONE_AT_A_TIME))
            connection.execute(text(f"CREATE SCHEMA IF NOT EXISTS {SCHEMA}"))
            connection.execute(text(f"SET LOCAL search_path = {SCHEMA}"))
            config = Config(attributes={"connection": connection})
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
        await connection.execute(f"DROP SCHEMA IF EXISTS {SCHEMA} CASCADE")
