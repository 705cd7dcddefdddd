"""Reviews, who has read or wanted a page, and what falls due when."""

from alembic import op

revision = "3"
down_revision = "2"


def upgrade() -> None:
    op.execute("""
        CREATE TABLE reviews (
            id text PRIMARY KEY,
            source_path text NOT NULL,
            state text NOT NULL,
            opened bigint NOT NULL,
            sequence bigint NOT NULL,
            review jsonb NOT NULL
        )""")
    op.execute("CREATE INDEX ON reviews (source_path)")
    op.execute("""
        CREATE TABLE demand (
            path text COLLATE "C" NOT NULL,
            actor text NOT NULL,
            signal text NOT NULL,
            at timestamptz NOT NULL,
            PRIMARY KEY (path, actor, signal)
        )""")
    op.execute("CREATE TABLE deadlines (timer text PRIMARY KEY, due_at timestamptz NOT NULL)")
    op.execute("CREATE INDEX ON deadlines (due_at)")
