"""The sources of an answer: hits, checked against the file as it stands and pinned to its version."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import cached_property

from pydantic import Field

from wuphf_domain.memory.brief_page import for_search
from wuphf_domain.memory.facts import HALF_LIFE_DAYS, Fact, FactLog, State, contradictions
from wuphf_domain.memory.names import Ref
from wuphf_domain.payloads import Value
from wuphf_domain.retrieval.hits import fact_hit
from wuphf_domain.text import lines_of
from wuphf_domain.wiki.search import Hit, HitType, When
from wuphf_domain.wiki.words import words_of

# By an artifact's path and line, whether any fact that was read from it holds.
Verdicts = dict[tuple[str | None, int | None], bool]


class Source(Value):
    kind: HitType
    slug_or_id: str = Field(description="A fact's id, or else the path")
    title: str
    excerpt: str = Field(description="At most 300 characters, as they stand in the source")
    path: str
    version: str = Field(description="The file's blob id: `/wiki/version` gives that text for good")
    line: int
    end_line: int
    source_path: str | None = Field(description="For a fact, the artifact that it was read from")
    source_line: int | None = None
    valid_from: datetime | None = None
    valid_until: datetime | None = None
    date: datetime | None = Field(description="When it was said, last confirmed or last edited")
    age_days: int | None
    staleness: float = Field(description="Days of age, weighted by how fast its kind of fact fades")
    disagrees_with: list[int] = Field(default=[], description="The numbers of other sources, from 1")


@dataclass(frozen=True)
class File:
    path: str
    version: str
    text: str
    edited_at: datetime | None = None
    # For a fact log, all the facts of its entity by id: a row may retire a fact in another log.
    facts: Mapping[str, Fact] = field(default_factory=dict)

    @cached_property
    def lines(self) -> list[str]:
        return lines_of(self.text)

    def holds(self, hit: Hit) -> bool:
        """The index may be a moment behind the file."""
        if hit.fact_id:
            return hit.fact_id in self.facts and self.facts[hit.fact_id].text == hit.text
        written = for_search(" ".join(self.lines[hit.line - 1 : hit.end_line]).strip()) or ""
        return "".join(words_of(hit.text)) in "".join(words_of(written))


@dataclass
class Exhibit:
    """A source while an answer is being made, with all of its text."""

    hit: Hit
    file: File
    fact: Fact | None
    # The ids of the facts that contradict it.
    rivals: set[str] = field(default_factory=set)

    @property
    def date(self) -> datetime | None:
        return self.hit.date or self.file.edited_at

    def source(self, excerpt: str, disagrees_with: list[int], now: datetime) -> Source:
        hit, origin = self.hit, self.fact and self.fact.sources[-1]
        age = max(0, (now - self.date) // timedelta(days=1)) if self.date else None
        weight = HALF_LIFE_DAYS["status"] / HALF_LIFE_DAYS[self.fact.type if self.fact else "observation"]
        return Source(
            kind=hit.type,
            slug_or_id=hit.fact_id or hit.path,
            title=hit.title,
            excerpt=excerpt,
            path=hit.path,
            version=self.file.version,
            line=hit.line,
            end_line=hit.end_line,
            source_path=origin.source_path if origin else hit.path,
            source_line=origin.source_line if origin else hit.line,
            valid_from=hit.valid_from,
            valid_until=hit.valid_until,
            date=self.date,
            age_days=age,
            staleness=round((age or 0) * weight, 1),
            disagrees_with=disagrees_with,
        )


def with_facts(entity: Ref, logs: Sequence[File]) -> list[File]:
    log = FactLog(entity, ((each.path, each.text) for each in logs))
    facts = {fact.id: fact for fact in log.facts()}
    return [replace(each, facts=facts) for each in logs]


def exhibits(hits: Iterable[Hit], files: Mapping[str, File], when: When, now: datetime) -> Iterator[Exhibit]:
    """Each disputed fact is followed by its rival. A line whose facts have all been retired is left out."""
    verdicts = {} if when.history else _whether_lines_hold(files.values(), when, now)
    for hit in hits:
        file = files.get(hit.path)
        if file and file.holds(hit) and not _is_outdated(hit, verdicts):
            fact = file.facts.get(hit.fact_id or "")
            rivals = _rivals(fact, file, when, now) if fact else []
            yield Exhibit(hit, file, fact, {rival.id for rival in rivals})
            yield from (
                Exhibit(fact_hit(rival), files[rival.path], rival, {str(hit.fact_id)}) for rival in rivals
            )


def _rivals(fact: Fact, file: File, when: When, now: datetime) -> list[Fact]:
    pairs = contradictions(file.facts.values(), when.past or now) if fact.disputed_with else ()
    rivals = (b if a is fact else a for a, b in pairs if fact.id in (a.id, b.id))
    return [rival for rival in rivals if _state(rival, when, now) == "current"]


def _state(fact: Fact, when: When, now: datetime) -> State | None:
    known = fact.as_known(when.known_at)
    return known.state(when.past or now) if known else None


def _whether_lines_hold(files: Iterable[File], when: When, now: datetime) -> Verdicts:
    verdicts: Verdicts = {}
    for fact in (fact for file in files for fact in file.facts.values()):
        for place in ((source.source_path, source.source_line) for source in fact.sources):
            verdicts[place] = verdicts.get(place) or _state(fact, when, now) != "retired"
    return verdicts


def _is_outdated(hit: Hit, verdicts: Verdicts) -> bool:
    return {verdicts.get((hit.path, line)) for line in range(hit.line, hit.end_line + 1)} - {None} == {False}
