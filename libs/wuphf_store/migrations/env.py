"""Run by alembic, inside the transaction that `wuphf_store.schema.migrate` has opened."""

from alembic import context

from wuphf_store.database import SCHEMA

context.configure(connection=context.config.attributes["connection"], version_table_schema=SCHEMA)
context.run_migrations()
