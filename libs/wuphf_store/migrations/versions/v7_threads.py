"""Each thread's count of replies, so that reading a channel never counts them."""

from alembic import op

revision = "7"
down_revision = "6"


def upgrade() -> None:
    op.execute("""
        CREATE TABLE threads (
            channel text NOT NULL,
            id bigint NOT NULL,
            reply_count bigint NOT NULL,
            last_reply_id bigint NOT NULL,
            last_reply_at timestamptz NOT NULL,
            PRIMARY KEY (channel, id)
        )""")
    op.execute("CREATE INDEX ON threads (channel, last_reply_id)")
    op.execute("""
        INSERT INTO threads SELECT channel, reply_to, count(*), max(id), max(timestamp)
        FROM messages WHERE reply_to IS NOT NULL GROUP BY channel, reply_to""")
