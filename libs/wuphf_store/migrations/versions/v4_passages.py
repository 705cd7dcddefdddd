"""The entries of search, the names of pages, and which entries still need a vector."""

from alembic import op

revision = "4"
down_revision = "3"


def upgrade() -> None:
    op.execute("""
        CREATE TABLE passages (
            id bigint PRIMARY KEY, type text NOT NULL, path text COLLATE "C" NOT NULL, title text NOT NULL,
            line integer NOT NULL, end_line integer NOT NULL, text text NOT NULL, position integer NOT NULL,
            before text NOT NULL, after text NOT NULL, speaker text NOT NULL, date timestamptz,
            valid_from timestamptz, valid_until timestamptz, known_from timestamptz, known_until timestamptz,
            fact_id text, fact_type text, subject text NOT NULL, predicate text NOT NULL,
            object text NOT NULL, mentions text[] NOT NULL, digest bigint NOT NULL
        )""")
    op.execute("CREATE INDEX ON passages (type, path, position)")
    op.execute("CREATE INDEX ON passages (digest)")
    op.execute("CREATE INDEX ON passages (subject, object) WHERE type = 'fact'")
    op.execute("""
        CREATE TABLE titles (
            path text COLLATE "C" NOT NULL, key text COLLATE "C" NOT NULL, is_whole boolean NOT NULL,
            subject text
        )""")
    op.execute("CREATE INDEX ON titles (path)")
    op.execute("CREATE INDEX ON titles (key, is_whole DESC)")
    op.execute("CREATE TABLE unembedded (ticket bigserial PRIMARY KEY, id bigint NOT NULL)")
    # Both truths are read again from their beginnings.
    op.execute("TRUNCATE reviews, deadlines")
    op.execute("UPDATE positions SET office = 0, wiki_commit = NULL, wiki_toward = NULL")
