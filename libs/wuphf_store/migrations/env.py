"""Run by alembic, inside the transaction that `wuphf_store.schema.migrate` has opened."""

from alembic import context

given = context.config.attributes
context.configure(connection=given["connection"], version_table_schema=given["schema"])
context.run_migrations()
