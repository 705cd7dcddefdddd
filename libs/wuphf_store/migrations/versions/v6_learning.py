"""Pages and notes that could become skills, the marks of their scans, and facts in the order of learning."""

from alembic import op

revision = "6"
down_revision = "5"


def upgrade() -> None:
    op.execute('CREATE TABLE how_tos (path text COLLATE "C" PRIMARY KEY, key text NOT NULL, terms text[])')
    op.execute('CREATE TABLE scans (path text COLLATE "C" NOT NULL, key text NOT NULL)')
    op.execute("CREATE INDEX ON scans (path)")
    op.execute("CREATE INDEX ON scans USING hash (key)")
    op.execute("CREATE INDEX ON passages (known_from, fact_id) WHERE type = 'fact' AND known_until IS NULL")
    op.execute("UPDATE positions SET wiki_commit = NULL, wiki_toward = NULL")
