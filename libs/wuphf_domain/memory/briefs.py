"""A brief: what is known of an entity, with a citation on every sentence."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from pydantic import ValidationError

from wuphf_domain.memory.brief_page import CITATION, DEFINITION, by_hand, digest, with_brief
from wuphf_domain.memory.editing import Memory, MemoryCommand
from wuphf_domain.memory.entities import Entity
from wuphf_domain.memory.facts import Fact, Source, contradictions
from wuphf_domain.memory.footnotes import footnote
from wuphf_domain.memory.names import Ref
from wuphf_domain.memory.rows import FactId, Moment, as_line
from wuphf_domain.payloads import Value
from wuphf_domain.text import Text
from wuphf_domain.wiki.edits import Outcome
from wuphf_domain.wiki.front_matter import read_text, with_keys
from wuphf_domain.wiki.markdown import keeping_wikilinks, link

MOST_FACTS = 60
_MOST_HISTORY, _MOST_CONTRADICTIONS, _MOST_RELATED = 20, 10, 10
# Those of earlier briefs are kept too, for a page that is taken back to one.
_MOST_DIGESTS = 500


class BriefMark(Value):
    """What the last brief rested on. It stands apart from the page, where a person might edit it."""

    fact_count: int = 0
    change_count: int = 0
    created_at: Moment | None = None
    digests: tuple[str, ...] = ()


class Sentence(Value):
    text: Text
    fact_ids: tuple[FactId, ...]


def read_mark(text: str) -> BriefMark | None:
    try:
        return BriefMark.model_validate_json(text)
    except ValidationError:
        return None


def count_in_front_matter(page: str) -> int:
    """All that the Go program's briefs have for a mark."""
    count = read_text(page, "fact_count_at_synthesis")
    return int(count) if count.isascii() and count.isdigit() and len(count) < 10 else 0


def mark_of(memory: Memory, entity: Entity) -> BriefMark:
    return read_mark(memory.text(entity.ref.brief_mark_path)) or BriefMark(
        fact_count=count_in_front_matter(memory.text(entity.path)) if entity.path else 0
    )


def counts(memory: Memory, ref: Ref) -> tuple[int, int]:
    logs = [memory.log(member) for member in memory.directory.group(ref)]
    return sum(len(log.statements) for log in logs), sum(log.change_count for log in logs)


def facts_since_brief(memory: Memory, entity: Entity) -> int:
    return max(0, counts(memory, entity.ref)[0] - mark_of(memory, entity).fact_count)


def is_owed(fact_count: int, change_count: int, mark: BriefMark, threshold: int) -> bool:
    """After enough new facts; and once there is a brief, after any retirement, dispute or parting."""
    has_brief = mark.fact_count > 0
    has_changed = change_count != mark.change_count or fact_count < mark.fact_count
    return fact_count - mark.fact_count >= threshold or (has_brief and has_changed)


def citable(memory: Memory, ref: Ref) -> list[Fact]:
    """Not one whose every source has been withdrawn, nor one that was never true."""

    def stands(source: Source) -> bool:
        return not (source.quote and source.source_line) or memory.has(source.source_path or "")

    return [
        fact.model_copy(update={"sources": sources})
        for fact in memory.facts(ref)
        if (sources := tuple(filter(stands, fact.sources)))
        and (fact.valid_until is None or fact.valid_until > fact.valid_from)
    ]


def strongest(facts: Sequence[Fact], now: datetime) -> list[Fact]:
    """Those that a brief has room for, oldest first."""
    live = [fact for fact in facts if fact.state(now) != "retired"]
    chosen = {fact.id for fact in sorted(live, key=lambda fact: -fact.confidence_at(now))[:MOST_FACTS]}
    return [fact for fact in live if fact.id in chosen]


class WriteBrief(MemoryCommand):
    """It is laid out from the facts as they are at the commit, whatever they were when the model saw them."""

    TYPE = "wuphf.memory.write-brief.v1"

    entity: Ref
    sentences: tuple[Sentence, ...]
    # The commit that the synthesizer read.
    read_at: str

    def carry_out(self, memory: Memory) -> Outcome:
        entity = memory.find(*self.entity)
        (path, page), last = memory.page(entity), mark_of(memory, entity)
        known = frozenset(last.digests)
        brief = _Layout(memory, entity, path).lines(self.sentences, by_hand(page, known))
        page, written = with_brief(page, known, brief)
        fact_count, change_count = counts(memory, entity.ref)
        keys: dict[str, str | int] = {
            "last_synthesized_sha": self.read_at[:7],
            "last_synthesized_ts": f"{self.at:%Y-%m-%dT%H:%M:%SZ}",
            "fact_count_at_synthesis": fact_count,
        }
        digests = list(dict.fromkeys([*(digest(line) for line in written if line), *last.digests]))
        mark = BriefMark(
            fact_count=fact_count,
            change_count=change_count,
            created_at=self.at,
            digests=tuple(digests[: max(_MOST_DIGESTS, len(written))]),
        )
        memory.put(path, with_keys(page, keys))
        memory.put(entity.ref.brief_mark_path, f"{as_line(mark)}\n")
        return Outcome(f"archivist: update {entity.ref} brief ({fact_count} facts)", {})


class _Layout:
    def __init__(self, memory: Memory, entity: Entity, path: str) -> None:
        self._memory, self._entity, self._path = memory, entity, path
        self._facts = citable(memory, entity.ref)

    def lines(self, sentences: Sequence[Sentence], written_by_hand: str) -> list[str]:
        now = self._memory.now
        disputes = contradictions(self._facts, now)[:_MOST_CONTRADICTIONS]
        disputed = {fact.id for pair in disputes for fact in pair}
        shown = [fact for fact in strongest(self._facts, now) if fact.id not in disputed]
        current = {fact.id for fact in shown if fact.state(now) == "current"}
        prose = [each for each in sentences if each.fact_ids and current.issuperset(each.fact_ids)]
        told = {fact_id for sentence in prose for fact_id in sentence.fact_ids}
        retired = [fact for fact in self._facts if fact.state(now) == "retired"]
        callouts = [f"> **Contradiction:** {_cited(a)} *or* {_cited(b)}" for a, b in disputes]
        sections = [
            [keeping_wikilinks(each.text) + _citations(*each.fact_ids) for each in prose],
            *([callout] for callout in callouts),
            _section("Facts", [_item(fact, now) for fact in shown if fact.id not in told]),
            _section("History", [_item(fact, now) for fact in retired[-_MOST_HISTORY:]]),
            _section("Related", list(self._related(shown))),
        ]
        cited = CITATION.findall("\n".join([*(line for each in sections for line in each), written_by_hand]))
        sections.append(list(self._footnotes(cited, own=DEFINITION.findall(written_by_hand))))
        return [line for section in sections if section for line in ("", *section)][1:]

    def _related(self, facts: Sequence[Fact]) -> Iterator[str]:
        refs = (Ref.parse(fact.triplet.object) for fact in facts if fact.triplet and not fact.negated)
        directory = self._memory.directory
        for ref in list(dict.fromkeys(map(directory.survivor, filter(None, refs))))[:_MOST_RELATED]:
            if (other := directory.get(ref)) and other.path:
                yield f"- {link(other.name, self._path, other.path)}"

    def _footnotes(self, cited: Sequence[str], own: Sequence[str]) -> Iterator[str]:
        """Also for a sentence that a person has taken over, and whose fact may since have been retired."""
        facts = {source.id: fact for fact in self._memory.facts(self._entity.ref) for source in fact.sources}
        standing = {fact.id: fact for fact in self._facts}
        for fact_id in dict.fromkeys(cited):
            if (fact := facts.get(fact_id)) and fact_id not in own:
                sourced = standing.get(fact.id, fact)
                yield footnote(fact_id, sourced, self._path, self._memory.now, self._memory.has)


def _section(title: str, items: list[str]) -> list[str]:
    return [f"## {title}", "", *items] if items else []


def _item(fact: Fact, now: datetime) -> str:
    match fact.state(now):
        case "retired":
            return f"- {fact.valid_from:%Y-%m-%d} to {fact.valid_until:%Y-%m-%d}: {_cited(fact)}"
        case "upcoming":
            return f"- From {fact.valid_from:%Y-%m-%d}: {_cited(fact)}"
        case _:
            return f"- {f'Until {fact.valid_until:%Y-%m-%d}: ' if fact.valid_until else ''}{_cited(fact)}"


def _cited(fact: Fact) -> str:
    return keeping_wikilinks(fact.text) + _citations(fact.id)


def _citations(*fact_ids: str) -> str:
    return "".join(f"[^{fact_id}]" for fact_id in fact_ids)
