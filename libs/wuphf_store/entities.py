"""Entities, seen together: their briefs, and the graph between them."""

from collections.abc import Collection
from typing import Any

from wuphf_domain.memory.graph import BriefSummary, Edge
from wuphf_domain.memory.names import Ref, page_owner
from wuphf_store.database import Connection
from wuphf_store.links import names_of_files, resolver_for

# By each merged entity, the one at the end of its redirects. That may have only a log: a page that was
# renamed by hand still names its old slug, and so redirects to it.
SURVIVORS = """
    RECURSIVE known AS NOT MATERIALIZED (
        SELECT entity FROM entities UNION ALL SELECT entity FROM fact_logs
    ), redirects AS (
        SELECT entity, merged_into AS survivor FROM entities
        WHERE merged_into IN (SELECT entity FROM known)
        UNION
        SELECT redirects.entity, next.merged_into FROM redirects JOIN entities next ON next.entity = survivor
        WHERE next.merged_into IN (SELECT entity FROM known)
    ), survivors AS (
        SELECT DISTINCT ON (entity) * FROM redirects WHERE survivor NOT IN (SELECT entity FROM redirects)
    )"""
TALLIES = f"""{SURVIVORS}, sums AS (
        SELECT coalesce(survivor, entity) AS entity, sum(fact_count) AS fact_count,
               sum(change_count) AS change_count
        FROM fact_logs LEFT JOIN survivors USING (entity) GROUP BY 1
    ), tallies AS (
        SELECT sums.*, coalesce(mark.fact_count, page.count, 0) AS facts_at_brief,
               coalesce(mark.change_count, 0) AS changes_at_brief
        FROM sums LEFT JOIN brief_marks mark USING (entity) LEFT JOIN (
            SELECT entity, max(fact_count_at_synthesis) AS count FROM entities
            WHERE fact_count_at_synthesis > 0 GROUP BY 1
        ) page USING (entity)
    )"""
IS_LIVE = "(valid_until IS NULL OR valid_until > greatest(now(), valid_from))"


async def read_briefs(connection: Connection) -> list[BriefSummary]:
    rows = await connection.execute(f"""
        WITH {TALLIES}
        SELECT DISTINCT ON (entity) * FROM entities FULL JOIN tallies USING (entity)
        WHERE entity NOT IN (SELECT entity FROM survivors)
        ORDER BY entity, path != 'team/' || entity || '.md', path""")
    return [_summary(row) for row in await rows.fetchall()]


def _summary(row: dict[str, Any]) -> BriefSummary:
    kind, slug = row["entity"].split("/")
    return BriefSummary(
        kind=kind,
        slug=slug,
        title=row["name"] or slug,
        path=row["path"],
        fact_count=row["fact_count"] or 0,
        pending_delta=max(0, (row["fact_count"] or 0) - (row["facts_at_brief"] or 0)),
        last_synthesized_ts=row["last_synthesized_ts"] or None,
        last_synthesized_sha=row["last_synthesized_sha"] or None,
    )


async def read_survivors(connection: Connection) -> dict[str, str]:
    rows = await connection.execute(f"WITH {SURVIVORS} SELECT * FROM survivors")
    return {row["entity"]: row["survivor"] for row in await rows.fetchall()}


async def read_edges(connection: Connection, group: Collection[Ref], pages: Collection[str]) -> list[Edge]:
    """Those that start or end at any of the group, whose pages these are."""
    members = [str(ref) for ref in group]
    names = {ref.slug for ref in group} | await names_of_files(connection, pages)
    triplets = await connection.execute(
        f"""
        SELECT entity, object_entity, predicate, id FROM facts
        WHERE (entity = ANY(%(members)s) OR object_entity = ANY(%(members)s))
          AND object_entity IS NOT NULL AND NOT negated AND {IS_LIVE}
        ORDER BY valid_from, id""",
        {"members": members},
    )
    found = [tuple(row.values()) for row in await triplets.fetchall()]
    linked = await connection.execute(
        f"""
        SELECT * FROM links
        WHERE entity IS NOT NULL AND (entity = ANY(%s) OR name = ANY(%s)) AND (fact_id IS NULL
           OR EXISTS (SELECT FROM facts WHERE facts.entity = links.entity AND id = fact_id AND {IS_LIVE}))
        ORDER BY path, line""",
        [members, list(names)],
    )
    links = await linked.fetchall()
    resolver = await resolver_for(connection, {link["name"] for link in links})
    for link in links:
        page = f"team/{link['entity']}.md" if link["fact_id"] else link["path"]
        path = resolver.resolve(link["target"], page, is_wikilink=link["is_wikilink"])
        if target := page_owner(path) if path else Ref.parse(link["target"]):
            found.append((link["entity"], str(target), None, link["fact_id"]))
    survivors = await read_survivors(connection)
    edges: dict[object, Edge] = {}
    for start, end, predicate, fact_id in found:
        ends = (survivors.get(start, start), survivors.get(end, end))
        if ends[0] != ends[1] and (start in members or end in members):
            edges.setdefault((ends, predicate), Edge.between(*ends, predicate, fact_id))
    return list(edges.values())
