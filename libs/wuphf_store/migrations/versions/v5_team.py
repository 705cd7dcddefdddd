"""Threads and reactions; tasks, requests and routines; turns and what they cost."""

from alembic import op

revision = "5"
down_revision = "4"


def upgrade() -> None:
    op.execute("ALTER TABLE messages ADD kind text NOT NULL DEFAULT 'message', ADD reply_to bigint")
    # Thread 0 is the channel itself.
    op.execute("CREATE INDEX ON messages (channel, coalesce(reply_to, 0), id)")
    op.execute("""
        CREATE TABLE reactions (
            message_id bigint NOT NULL,
            emoji text NOT NULL,
            sender text NOT NULL,
            sequence bigint NOT NULL,
            PRIMARY KEY (message_id, emoji, sender)
        )""")
    op.execute("""
        CREATE TABLE tasks (
            thread_id bigint PRIMARY KEY,
            channel text NOT NULL,
            status text NOT NULL,
            task jsonb NOT NULL
        )""")
    op.execute("CREATE INDEX ON tasks (status)")
    op.execute("CREATE INDEX ON tasks USING gin (task jsonb_path_ops)")
    op.execute("CREATE TABLE advances (chain text PRIMARY KEY, sequence bigint NOT NULL)")
    op.execute("""
        CREATE TABLE requests (
            id text PRIMARY KEY,
            opened bigint NOT NULL,
            status text NOT NULL,
            request jsonb NOT NULL
        )""")
    op.execute("CREATE INDEX ON requests (status, opened)")
    op.execute("CREATE TABLE routines (name text PRIMARY KEY, routine jsonb NOT NULL)")
    op.execute("""
        CREATE TABLE turns (
            started bigint PRIMARY KEY,
            id text NOT NULL,
            attempt integer NOT NULL,
            agent text NOT NULL,
            chain text NOT NULL,
            wake jsonb NOT NULL,
            started_at timestamptz NOT NULL,
            ended bigint,
            ended_at timestamptz,
            ending jsonb
        )""")
    for columns in ("id", "chain", "agent, started"):
        op.execute(f"CREATE INDEX ON turns ({columns})")
    op.execute("""
        CREATE TABLE tool_calls (
            sequence bigint PRIMARY KEY,
            turn bigint NOT NULL,
            tool text NOT NULL,
            ok boolean NOT NULL,
            summary text NOT NULL
        )""")
    op.execute("CREATE INDEX ON tool_calls (turn)")
    op.execute("""
        CREATE TABLE spending (
            sequence bigint PRIMARY KEY,
            at timestamptz NOT NULL,
            agent text,
            job text,
            task text,
            is_background boolean NOT NULL,
            input_tokens bigint NOT NULL,
            output_tokens bigint NOT NULL,
            cache_read_tokens bigint NOT NULL,
            cache_creation_tokens bigint NOT NULL,
            cost_usd double precision,
            unpriced_tokens bigint NOT NULL
        )""")
    for columns in ("at", "task, at"):
        op.execute(f"CREATE INDEX ON spending ({columns})")
