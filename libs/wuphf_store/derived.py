"""Rows that are derived from one file of the wiki each. Their first column is its path."""

from collections import defaultdict
from collections.abc import Iterable

from wuphf_domain.learning.how_tos import candidate_in
from wuphf_domain.learning.logs import rows_in
from wuphf_domain.learning.scanning import ScanMark, is_marks
from wuphf_domain.memory.brief_page import without_brief
from wuphf_domain.memory.briefs import count_in_front_matter, read_mark
from wuphf_domain.memory.entities import aliases_in, entity_on
from wuphf_domain.memory.extracted import artifact_marked_by, read_marks, unread
from wuphf_domain.memory.facts import Fact, FactLog
from wuphf_domain.memory.names import Ref, brief_mark_owner, page_owner
from wuphf_domain.memory.predicates import predicate_of
from wuphf_domain.retrieval.mentions import key_of, keys_of_page
from wuphf_domain.wiki.front_matter import read_text
from wuphf_domain.wiki.links import link_name, links_in, names_of
from wuphf_domain.wiki.passages import title_of
from wuphf_domain.wiki.paths import kind_of
from wuphf_store.database import Connection

_TABLES = (
    "names",
    "titles",
    "links",
    "entities",
    "fact_logs",
    "facts",
    "brief_marks",
    "extractions",
    "how_tos",
    "scans",
)


class Derived:
    """Working the rows out blocks; storing them does not."""

    def __init__(self) -> None:
        self._paths: list[str] = []
        self._rows: dict[str, list[tuple[object, ...]]] = defaultdict(list)

    def from_file(self, path: str, text: str | None) -> None:
        """With None, the file is gone."""
        self._paths.append(path)
        if text is None:
            return
        is_page = kind_of(path) in ("page", "notebook")
        aliases = aliases_in(text) if is_page else []
        self._add("names", path, ((name,) for name in names_of(path, aliases)))
        if is_page:
            subject = key_of(owner.slug) if (owner := page_owner(path)) else None
            keys = keys_of_page(path, (title_of(path, text), *aliases))
            self._add("titles", path, ((*key, subject) for key in keys.items()))
            self._from_page(path, text)
            self._add("how_tos", path, filter(None, [candidate_in(path, text)]))
        elif is_marks(path):
            self._add("scans", path, ((mark.key,) for _, mark in rows_in(ScanMark, text)))
        elif (ref := brief_mark_owner(path)) and (mark := read_mark(text)):
            self._add("brief_marks", path, [(str(ref), mark.fact_count, mark.change_count)])
        elif (artifact := artifact_marked_by(path)) and (marks := read_marks(text)):
            self._add("extractions", path, [(artifact, not unread(marks, 0))])

    def from_log(self, log: FactLog) -> None:
        """Under the entity's name in place of a path, since its rows may stand in several files."""
        entity, facts = str(log.entity), list(log.facts())
        self._paths.append(entity)
        if log.statements:
            self._add("fact_logs", entity, [(entity, len(log.statements), log.change_count)])
        self._add("facts", entity, map(_fact_row, facts))
        for fact in facts:
            found = ((fact.line, link.target) for link in links_in(fact.text) if link.is_wikilink)
            self._add("links", entity, ((*at, True, link_name(at[1]), entity, fact.id) for at in found))
        # The Go program left no marks, but an artifact that its facts cite has been read.
        cited = {each.row.source_path for each in log.statements.values() if each.row.stated_by is None}
        self._add("extractions", entity, ((artifact, True) for artifact in cited if artifact))

    async def store(self, connection: Connection) -> None:
        deletions = (
            f"{table}_gone AS (DELETE FROM {table} WHERE path = ANY(%(paths)s))" for table in _TABLES
        )
        # A plan that was made while the tables were empty would scan them for good.
        await connection.execute(f"WITH {', '.join(deletions)} SELECT", {"paths": self._paths}, prepare=False)
        for table in filter(self._rows.get, _TABLES):
            async with connection.cursor().copy(f"COPY {table} FROM STDIN") as copy:
                for row in self._rows[table]:
                    await copy.write_row(row)

    def _from_page(self, path: str, text: str) -> None:
        ref, links = page_owner(path), list(links_in(text))
        # The archivist's links only repeat the facts, so they are no edges of their own.
        own = set(links_in(without_brief(text))) if ref and links else set()
        rows = ((*link, link_name(link.target), str(ref) if link in own else None, None) for link in links)
        self._add("links", path, rows)
        if ref:
            entity = entity_on(text, path, ref)
            synthesis = (read_text(text, f"last_synthesized_{key}") for key in ("ts", "sha"))
            merged_into = entity.merged_into and str(entity.merged_into)
            self._add(
                "entities",
                path,
                [(str(ref), entity.name, merged_into, count_in_front_matter(text), *synthesis)],
            )

    def _add(self, table: str, path: str, rows: Iterable[tuple[object, ...]]) -> None:
        self._rows[table] += ((path, *row) for row in rows)


def _fact_row(fact: Fact) -> tuple[object, ...]:
    triplet = fact.triplet
    named = triplet and Ref.parse(triplet.object)
    return (
        *(str(fact.entity), fact.id, fact.text, fact.type),
        *((predicate_of(triplet.predicate).name, triplet.object) if triplet else (None, None)),
        *(named and str(named), fact.negated, fact.valid_from, fact.valid_until),
        *(fact.initial_confidence, fact.confirmed_at, list(fact.disputed_with), list(fact.settled_with)),
        [source.id for source in fact.sources[1:]],
    )
