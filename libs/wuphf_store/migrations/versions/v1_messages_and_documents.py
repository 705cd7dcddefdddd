"""Messages, the catalog of documents, and how far each has come."""

from alembic import op

revision = "1"
down_revision = None


def upgrade() -> None:
    op.execute("""
        CREATE TABLE positions (
            only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
            office bigint NOT NULL DEFAULT 0,
            wiki_commit text,
            wiki_toward text
        )""")
    op.execute("INSERT INTO positions DEFAULT VALUES")
    op.execute("""
        CREATE TABLE messages (
            channel text NOT NULL,
            id bigint NOT NULL,
            sender text NOT NULL,
            content text NOT NULL,
            tagged text[] NOT NULL,
            timestamp timestamptz NOT NULL,
            PRIMARY KEY (channel, id)
        )""")
    op.execute("""
        CREATE TABLE documents (
            path text COLLATE "C" PRIMARY KEY,
            type text NOT NULL,
            title text NOT NULL,
            version text NOT NULL,
            occurred_at timestamptz
        )""")
