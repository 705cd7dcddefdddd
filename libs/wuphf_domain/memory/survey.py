"""Lint's exact checks. They need no model, and their time grows with the wiki and no faster."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import JaroWinkler

from wuphf_domain.learning.places import INSIGHTS, LEARNINGS, PLAYBOOKS, SKILLS
from wuphf_domain.memory.facts import decayed
from wuphf_domain.memory.lint import FindingType, LintFinding
from wuphf_domain.memory.merging import MergeRow
from wuphf_domain.memory.names import ORGANISATIONS, name_key, page_owner, without_legal_form
from wuphf_domain.memory.rows import FactType
from wuphf_domain.text import one_line
from wuphf_domain.wiki.links import Resolver
from wuphf_domain.wiki.words import comparable

# What is in these reaches agents without a link.
_OFFERED = (SKILLS, PLAYBOOKS, LEARNINGS, INSIGHTS)
_FADED = 0.5
_MENTIONS = 3
_ALIKE = 0.94
_LISTED_IDS = 20
_WORD = re.compile(r"\w+")


class SeenLink(NamedTuple):
    path: str
    line: int
    target: str
    is_wikilink: bool
    entity: str | None
    fact_id: str | None


class SeenEntity(NamedTuple):
    entity: str
    name: str
    path: str


class SeenFact(NamedTuple):
    """One that has not been retired."""

    entity: str
    id: str
    text: str
    type: FactType
    predicate: str | None
    object: str | None
    object_entity: str | None
    negated: bool
    valid_from: datetime
    confidence: float
    confirmed_at: datetime
    disputed_with: list[str]
    settled_with: list[str]
    repeats: list[str]


class Seen(NamedTuple):
    pages: Sequence[str]
    links: Sequence[SeenLink]
    names: Sequence[tuple[str, str]]
    entities: Sequence[SeenEntity]
    # Oldest first.
    facts: Sequence[SeenFact]
    # By each merged entity, its survivor, which may have no page.
    survivors: Mapping[str, str]


class Survey:
    def __init__(self, seen: Seen) -> None:
        self._seen = seen
        self._entities = {each.entity: each for each in seen.entities}
        self.facts: dict[str, list[SeenFact]] = defaultdict(list)
        for fact in seen.facts:
            self.facts[self._survivor(fact.entity)].append(fact)

    def findings(self, merges: Iterable[MergeRow], now: datetime) -> Iterator[LintFinding]:
        resolver = Resolver(self._seen.names)
        leads = [
            (link, resolver.resolve(link.target, link.path, is_wikilink=link.is_wikilink))
            for link in self._seen.links
        ]
        edges = self._edges(leads)
        yield from self.contradictions()
        yield from (_broken(link) for link, path in leads if path is None and link.fact_id is None)
        yield from self._orphans({path for link, path in leads if path != link.path}, edges)
        yield from self._stale(now)
        yield from self._missing_references(edges)
        yield from self._doubtful_merges({(row.entity, row.into): row.op for row in merges})

    def _edges(self, leads: Iterable[tuple[SeenLink, str | None]]) -> set[frozenset[str]]:
        pairs = [(fact.entity, fact.object_entity) for fact in self._seen.facts if fact.object_entity]
        pairs += [
            (each.entity, str(to)) for each, path in leads if each.entity and (to := page_owner(path or ""))
        ]
        return {frozenset(map(self._survivor, pair)) for pair in pairs}

    def contradictions(self) -> Iterator[LintFinding]:
        for entity, facts in self.facts.items():
            earlier: dict[str, SeenFact] = {}
            for b in (fact for fact in facts if fact.disputed_with):
                for a in {earlier[i].id: earlier[i] for i in b.disputed_with if i in earlier}.values():
                    summary = f"A: “{one_line(a.text)}” B: “{one_line(b.text)}”"
                    yield self._about(entity, "contradictions", summary, (a.id, b.id))
                earlier |= dict.fromkeys((b.id, *b.repeats), b)

    def _orphans(self, linked: set[str | None], edges: set[frozenset[str]]) -> Iterator[LintFinding]:
        in_use = {*self.facts, *self._seen.survivors, *(entity for edge in edges for entity in edge)}
        for page in self._seen.pages:
            if page not in linked and str(page_owner(page)) not in in_use and not page.startswith(_OFFERED):
                yield LintFinding(type="orphans", summary="No page links to this one.", path=page)

    def _stale(self, now: datetime) -> Iterator[LintFinding]:
        for entity, facts in self.facts.items():
            if faded := [fact for fact in facts if decayed(1, fact.type, fact.confirmed_at, now) < _FADED]:
                first, more = faded[0], f", and {len(faded) - 1:,} more" if faded[1:] else ""
                summary = (
                    f"Not confirmed since {first.confirmed_at:%Y-%m-%d}: “{one_line(first.text)}”{more}."
                )
                yield self._about(entity, "stale", summary, [fact.id for fact in faded[:_LISTED_IDS]])

    def _missing_references(self, edges: set[frozenset[str]]) -> Iterator[LintFinding]:
        # Letter case counts, or a project named Launch would be mentioned by every launch.
        named = {tuple(_WORD.findall(each.name)): self._survivor(each.entity) for each in self._seen.entities}
        lengths: dict[str, set[int]] = defaultdict(set)
        for words in filter(None, named):
            lengths[words[0]].add(len(words))
        for entity, facts in self.facts.items():
            mentions: Counter[str | None] = Counter()
            for fact in facts if len(facts) >= _MENTIONS else ():
                words = tuple(_WORD.findall(fact.text))
                starts = ((at, word) for at, word in enumerate(words) if word in lengths)
                mentions.update({named.get(words[at : at + n]) for at, word in starts for n in lengths[word]})
            for other, count in mentions.items():
                if other and other != entity and count >= _MENTIONS and {entity, other} not in edges:
                    summary = f"{count} of its facts name {other}, and nothing links the two."
                    yield self._about(entity, "missing_crossrefs", summary)

    def _doubtful_merges(self, last_deeds: Mapping[tuple[str, str], str]) -> Iterator[LintFinding]:
        keys = {entity: _likeness_key(each) for entity, each in self._entities.items()}
        for merged, survivor in self._seen.survivors.items():
            # With no page of its own, the survivor is what a renamed page used to be called.
            if survivor in keys and not set(keys[merged].split()[1:]) & set(keys[survivor].split()[1:]):
                summary = f"{merged} is merged into it, though their names have no word in common."
                yield self._about(survivor, "dedup_review", summary)
        apart = [entity for entity in keys if entity not in self._seen.survivors]
        # Names that are alike sort side by side, read forwards or read backwards.
        orders = (sorted(apart, key=keys.__getitem__), sorted(apart, key=lambda entity: keys[entity][::-1]))
        for one, other in sorted({tuple(sorted(pair)) for order in orders for pair in pairwise(order)}):
            was_parted = "unmerge" in (last_deeds.get((one, other)), last_deeds.get((other, one)))
            if not was_parted and _may_be_one(keys[one], keys[other]):
                yield self._about(one, "dedup_review", f"It may be the same as {other}. If so, merge them.")

    def _about(self, entity: str, kind: FindingType, summary: str, ids: Sequence[str] = ()) -> LintFinding:
        entity_kind, slug = entity.split("/")
        return LintFinding(
            type=kind,
            summary=f"{entity}: {summary}",
            path=self._entities[entity].path if entity in self._entities else None,
            entity_kind=entity_kind,
            entity_slug=slug,
            fact_ids=tuple(ids),
        )

    def _survivor(self, entity: str) -> str:
        return self._seen.survivors.get(entity, entity)


def _broken(link: SeenLink) -> LintFinding:
    written = f"[[{link.target}]]" if link.is_wikilink else link.target
    return LintFinding(
        type="broken_link", summary=f"{written} leads to no file.", path=link.path, line=link.line
    )


def _likeness_key(each: SeenEntity) -> str:
    kind = each.entity.partition("/")[0]
    words = comparable(without_legal_form(name_key(each.name)).replace("-", " "))
    return f"{ORGANISATIONS[0] if kind in ORGANISATIONS else kind} {words}"


def _may_be_one(one: str, other: str) -> bool:
    (kind, _, short), (other_kind, _, long) = (key.partition(" ") for key in sorted((one, other), key=len))
    if kind != other_kind or re.findall(r"\d+", short) != re.findall(r"\d+", long):
        return False
    return long.startswith(f"{short} ") or JaroWinkler.similarity(short, long) >= _ALIKE
