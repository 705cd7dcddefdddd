"""Actions in outside apps."""

from alembic import op

revision = "8"
down_revision = "7"


def upgrade() -> None:
    op.execute("""
        CREATE TABLE actions (
            id text PRIMARY KEY,
            opened bigint NOT NULL,
            is_open boolean NOT NULL,
            -- Not jsonb, which would sort the arguments.
            action text NOT NULL
        )""")
    op.execute("CREATE INDEX ON actions (is_open, opened)")
