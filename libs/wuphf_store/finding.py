"""What a search asks of Postgres, on connections from `open_for_search`.

Every lookup is a lateral subquery with a limit, which fixes the order of the joins and bounds the work.
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, NamedTuple

from wuphf_domain.retrieval.entries import Entry
from wuphf_domain.retrieval.following import Lead
from wuphf_domain.retrieval.mentions import key_of_place
from wuphf_domain.retrieval.ranking import Candidate
from wuphf_domain.retrieval.scope import EVERY_TYPE, Scope
from wuphf_store.database import Database
from wuphf_store.passages import COLUMNS
from wuphf_store.vectors import Vectors

# Up to this many entries pass a narrow filter. Each of them is compared, so that none is missed.
_NARROW = 1_500
_WORTH_COMPARING, _ANY_NUMBER = 8_000, 2**31
# A name that more pages bear leads nowhere in particular.
_NAMESAKES = 3
# Of a page or an entity that is named or led to: how many entries are compared, and how many are kept.
_LOOKED_AT, _KEPT_OF_NAMED, _KEPT_OF_JOIN = 24, 12, 4
_MOST_NAMED, _MOST_DESTINATIONS = 8, 30
_LAST_CHARACTER = chr(0x10FFFF)

_IN_SCOPE = """
    p.type = ANY(%(types)s::text[]) AND p.path >= %(under)s::text AND p.path < %(beyond)s::text
    AND (%(not_under)s::text = '' OR NOT starts_with(p.path, %(not_under)s))
    AND (%(held_at)s::timestamptz IS NULL OR p.valid_from IS NULL
         OR p.valid_from <= %(held_at)s AND (p.valid_until IS NULL OR p.valid_until > %(held_at)s))
    AND CASE WHEN %(known_at)s::timestamptz IS NULL THEN p.known_until IS NULL ELSE p.known_from IS NULL
        OR p.known_from <= %(known_at)s AND (p.known_until IS NULL OR p.known_until > %(known_at)s) END"""
# As a test of a row that was found another way, and never as the way to find it.
_IF_IN_SCOPE = f"({_IN_SCOPE}) IS TRUE"
_PAGES_BEARING = f"""
    SELECT * FROM (
        SELECT path, subject, count(*) OVER alike AS namesakes, rank() OVER alike AS claim
        FROM (SELECT * FROM titles WHERE key = wanted.key ORDER BY is_whole DESC LIMIT {_NAMESAKES + 1}) few
        WINDOW alike AS (ORDER BY is_whole DESC)
    ) counted WHERE claim = 1 AND namesakes <= {_NAMESAKES}"""
# Acme Labs is no mention of Acme, if a page bears that name too.
_MENTIONS_NAMED = """
    EXISTS (
        SELECT FROM unnest(%(keys)s::text[]) named WHERE named = ANY(p.mentions) AND NOT EXISTS (
            SELECT FROM unnest(p.mentions) longer,
            LATERAL (SELECT FROM titles WHERE key = longer LIMIT 1) page
            WHERE starts_with(longer, named || '-')))"""


class Meaning(NamedTuple):
    vectors: Vectors
    # The question's.
    vector: str
    # The cosine from which a passage counts as near.
    near: float


class Named(NamedTuple):
    key: str
    path: str
    # The key of the entity whose page it is.
    subject: str | None


@dataclass(frozen=True)
class Finder:
    """A candidate's similarity is the plain cosine, if it and the question have a vector."""

    database: Database
    scope: Scope
    meaning: Meaning | None

    async def named(self, keys: Collection[str]) -> list[Named]:
        rows = await self._rows(
            f"""
            SELECT key, path, subject FROM unnest(%(keys)s::text[]) wanted (key),
            LATERAL ({_PAGES_BEARING}) page ORDER BY length(key) DESC, path LIMIT {_MOST_NAMED}""",
            keys=list(keys),
        )
        return list(map(Named._make, rows))

    async def nearest(self, count: int) -> list[int]:
        """Their ids. The index is approximate, so where it finds little, all vectors are compared."""
        if self.meaning is None:
            return []
        by_index = f"""
            SELECT p.id, -distance, false AS is_exact FROM (
                SELECT digest, vector <#> %(vector)s::halfvec AS distance FROM {self.meaning.vectors.table}
                ORDER BY distance OFFSET 0
            ) v, LATERAL (SELECT id FROM passages p WHERE digest = v.digest AND {_IF_IN_SCOPE} LIMIT 3) p
            LIMIT {count}"""
        is_filtered = self.scope.under or self.scope.types != EVERY_TYPE
        rows = await self._rows(self._if_few(_NARROW, count, by_index) if is_filtered else by_index)
        if not any(is_exact for _, _, is_exact in rows):
            if len(rows) < count:
                # It has given up among entries that are out of scope.
                rows = await self._rows(self._if_few(_ANY_NUMBER, count))
            elif max(cosine or 0 for _, cosine, _ in rows) < self.meaning.near:
                # It may be caught in a crowd of near-duplicates, from which no edge leads out.
                rows = await self._rows(self._if_few(_WORTH_COMPARING, count)) or rows
        return [entry_id for entry_id, _, _ in rows]

    def _if_few(self, most: int, count: int, otherwise: str = "SELECT 0, 0, false WHERE false") -> str:
        """The nearest by comparing every vector, if at most so many entries are in scope."""
        return f"""
            WITH few AS MATERIALIZED (SELECT id, digest FROM passages p WHERE {_IN_SCOPE} LIMIT {most + 1})
            (SELECT id, {self._similarity}, true AS is_exact FROM few p
             WHERE (SELECT count(*) FROM few) <= {most} ORDER BY 2 DESC NULLS LAST, id LIMIT {count})
            UNION ALL SELECT * FROM ({otherwise}) broad WHERE (SELECT count(*) FROM few) > {most}"""

    async def candidates(self, ids: Collection[int], named: Collection[Named]) -> list[Candidate]:
        """Those with these ids, and the best of the pages and entities that are named."""
        subjects = {each.subject for each in named if each.subject}
        rows = await self._rows(
            f"""
            SELECT {COLUMNS}, {self._similarity}, {_MENTIONS_NAMED} FROM (
                SELECT unnest(%(ids)s::bigint[])
                UNION SELECT id FROM unnest(%(paths)s::text[]) wanted (path), {self._of_page(_KEPT_OF_NAMED)}
                UNION SELECT id FROM unnest(%(subjects)s::text[]) wanted (key),
                {self._of_entity(_KEPT_OF_NAMED)}
            ) wanted (id), LATERAL (SELECT * FROM passages WHERE id = wanted.id LIMIT 1) p""",
            ids=list(ids),
            keys=[key for each in named for key in (each.key, key_of_place(each.path))],
            paths=[each.path for each in named],
            subjects=list(subjects),
        )
        return [Candidate(Entry(*row[:-2]), similarity=row[-2], names_named=row[-1]) for row in rows]

    async def hop(
        self, seeds: Collection[int], have: Collection[int], objects: Collection[str]
    ) -> tuple[list[Lead], list[Candidate]]:
        """Where the seeds lead, and the best entry of each such place that is not yet had.

        With a fact among the seeds come its entity's other facts about one of the `objects`.
        """
        rows = await self._rows(
            f"""
            WITH seeds AS MATERIALIZED (
                SELECT rank, p.* FROM unnest(%(seeds)s::bigint[]) WITH ORDINALITY seed (id, rank),
                LATERAL (SELECT id, type, subject, mentions FROM passages WHERE id = seed.id LIMIT 1) p
            ), pages AS MATERIALIZED (
                SELECT rank, id, key, page.path, page.subject
                FROM seeds, unnest(mentions) wanted (key), LATERAL ({_PAGES_BEARING}) page
            ), entities AS (
                SELECT rank, id, key, subject FROM pages WHERE subject IS NOT NULL
                UNION SELECT rank, id, key, key FROM seeds, unnest(mentions) key WHERE type = 'fact'
            ), logs AS MATERIALIZED (
                SELECT origins, keys, p.* FROM (
                    SELECT subject AS key, array_agg(id) AS origins, array_agg(key) AS keys FROM entities
                    WHERE 'fact' = ANY(%(types)s::text[])
                    GROUP BY 1 ORDER BY min(rank), 1 LIMIT {_MOST_DESTINATIONS}
                ) wanted, {self._of_entity(1)}
            ), reached AS (
                SELECT origins, keys, p.* FROM (
                    SELECT path, array_agg(id) AS origins, array_agg(key) AS keys FROM pages
                    GROUP BY 1 ORDER BY min(rank), 1 LIMIT {_MOST_DESTINATIONS}
                ) wanted, {self._of_page(1)}
                UNION ALL SELECT * FROM logs
                UNION ALL SELECT '{{}}', '{{}}', p.*
                FROM (SELECT DISTINCT subject FROM seeds WHERE type = 'fact') seed,
                unnest(%(objects)s::text[]) wanted (object), LATERAL (
                    SELECT id, path FROM passages p
                    WHERE type = 'fact' AND subject = seed.subject AND object = wanted.object
                    AND {_IF_IN_SCOPE}
                    ORDER BY valid_from DESC, line DESC LIMIT {_KEPT_OF_JOIN}
                ) p
            )
            SELECT origins, keys, reached.path, {COLUMNS}, {self._similarity} FROM reached LEFT JOIN LATERAL (
                SELECT * FROM passages WHERE id = reached.id AND reached.id != ALL(%(have)s::bigint[]) LIMIT 1
            ) p ON true""",
            seeds=list(seeds),
            have=list(have),
            objects=list(objects),
        )
        leads, new = list[Lead](), dict[int, Candidate]()
        for origins, keys, path, *columns, similarity in rows:
            leads += (Lead(origin, key, path) for origin, key in zip(origins, keys, strict=True))
            if (entry := Entry(*columns)).id is not None:
                new[entry.id] = Candidate(entry, similarity=similarity)
        return leads, list(new.values())

    @property
    def _similarity(self) -> str:
        if self.meaning is None:
            return "NULL::float"
        table = self.meaning.vectors.table
        return f"(SELECT -(vector <#> %(vector)s::halfvec) FROM {table} WHERE digest = p.digest)"

    def _of_page(self, kept: int) -> str:
        return self._best("type IN ('page', 'notebook') AND path = wanted.path", "type, position", kept)

    def _of_entity(self, kept: int) -> str:
        return self._best("type = 'fact' AND subject = wanted.key", "valid_from DESC, line DESC", kept)

    def _best(self, condition: str, order: str, kept: int) -> str:
        """A heading is last: it is near any question that names its page, and says nothing."""
        return f"""LATERAL (
            SELECT id, path FROM (
                SELECT id, path, digest, line, text ~ '^#+ ' AS is_heading FROM passages p
                WHERE {condition} AND {_IF_IN_SCOPE} ORDER BY {order} LIMIT {_LOOKED_AT}
            ) p ORDER BY is_heading, {self._similarity} DESC NULLS LAST, line LIMIT {kept}
        ) p"""

    async def _rows(self, statement: str, **values: object) -> list[tuple[Any, ...]]:
        scope = self.scope._asdict() | {"types": list(self.scope.types)}
        more = {"beyond": self.scope.under + _LAST_CHARACTER, "vector": self.meaning and self.meaning.vector}
        return await self.database.read(statement, scope | more | values)
