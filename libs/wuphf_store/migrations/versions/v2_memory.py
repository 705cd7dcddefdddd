"""Links, entities, facts, and the marks of finished work."""

from alembic import op

revision = "2"
down_revision = "1"

_TABLES = {
    "names": "name text NOT NULL",
    "links": """
        line integer NOT NULL, target text NOT NULL, is_wikilink boolean NOT NULL, name text NOT NULL,
        entity text, fact_id text""",
    "entities": """
        entity text NOT NULL, name text NOT NULL, merged_into text, fact_count_at_synthesis integer NOT NULL,
        last_synthesized_ts text NOT NULL, last_synthesized_sha text NOT NULL""",
    "fact_logs": "entity text NOT NULL, fact_count integer NOT NULL, change_count integer NOT NULL",
    "facts": """
        entity text NOT NULL, id text NOT NULL, text text NOT NULL, type text NOT NULL,
        predicate text, object text, object_entity text, negated boolean NOT NULL,
        valid_from timestamptz NOT NULL, valid_until timestamptz,
        confidence double precision NOT NULL, confirmed_at timestamptz NOT NULL,
        disputed_with text[] NOT NULL, settled_with text[] NOT NULL, repeats text[] NOT NULL""",
    "brief_marks": "entity text NOT NULL, fact_count bigint NOT NULL, change_count bigint NOT NULL",
    "extractions": "artifact text NOT NULL, is_done boolean NOT NULL",
}
_LOOKED_UP_BY = {
    "names": ["name"],
    "links": ["name", "entity"],
    "entities": ["entity", "merged_into"],
    "facts": ["entity", "object_entity"],
}


def upgrade() -> None:
    for table, columns in _TABLES.items():
        # Each row names the file that it is derived from, and is replaced whenever that changes.
        op.execute(f'CREATE TABLE {table} (path text COLLATE "C" NOT NULL, {columns})')
        op.execute(f"CREATE INDEX ON {table} (path)")
        for column in _LOOKED_UP_BY.get(table, ()):
            # A hash index takes a value of any length.
            op.execute(f"CREATE INDEX ON {table} USING hash ({column})")
    op.execute("UPDATE positions SET wiki_commit = NULL, wiki_toward = NULL")
