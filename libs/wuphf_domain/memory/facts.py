"""What a log's rows add up to. Folding them never refuses: a log may have been edited by hand."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property
from typing import Literal, NamedTuple

from pydantic import Field

from wuphf_domain.memory.names import Ref
from wuphf_domain.memory.phrases import wording
from wuphf_domain.memory.predicates import predicate_of, value_key
from wuphf_domain.memory.rows import ChangeRow, FactRow, FactType, Row, Standing, Triplet, read_rows
from wuphf_domain.office.roster import is_person
from wuphf_domain.payloads import Value

State = Literal["current", "upcoming", "retired"]

HALF_LIFE_DAYS: dict[FactType, int] = {
    "status": 90,
    "observation": 180,
    "relationship": 450,
    "background": 900,
}
_BY_STRENGTH: tuple[Standing, ...] = ("agent", "document", "person")


def decayed(confidence: float, kind: FactType, confirmed_at: datetime, now: datetime) -> float:
    return float(confidence * 0.5 ** max(0, (now - confirmed_at) / timedelta(days=HALF_LIFE_DAYS[kind])))


class EarlierEnd(Value):
    """When a fact was thought to end, if at all, before a retirement or its undoing."""

    valid_until: datetime | None
    believed_until: datetime


class Belief(NamedTuple):
    valid_until: datetime | None
    known_from: datetime
    known_until: datetime | None


@dataclass
class Statement:
    """A fact row, with what later rows have done to it."""

    row: FactRow
    entity: Ref
    path: str
    line: int
    valid_until: datetime | None
    retired_at: datetime | None = None
    retired_by: str | None = None
    superseded_by: str | None = None
    disputed: set[str] = field(default_factory=set)
    settled: set[str] = field(default_factory=set)
    earlier_ends: list[EarlierEnd] = field(default_factory=list)

    def end_at(self, valid_until: datetime | None, learned_at: datetime) -> None:
        self.earlier_ends.append(EarlierEnd(valid_until=self.valid_until, believed_until=learned_at))
        self.valid_until = valid_until

    @cached_property
    def wording(self) -> tuple[str, ...]:
        return wording(self.row.text)

    @cached_property
    def predicate(self) -> str | None:
        return predicate_of(self.row.triplet.predicate).name if self.row.triplet else None

    @cached_property
    def claim(self) -> tuple[object, ...]:
        """Equal for statements that say the same, in whatever words."""
        triplet = self.row.triplet
        return (self.predicate, value_key(triplet.object), self.row.negated) if triplet else self.wording

    @property
    def stated_at(self) -> datetime:
        row = self.row
        said = row.valid_from if row.standing == "document" else row.created_at
        return max(row.observed_at or said, row.reinforced_at or row.observed_at or said)

    @property
    def was_ever_true(self) -> bool:
        return self.holds_after(self.row.valid_from)

    @property
    def is_retired_by_person(self) -> bool:
        return bool(self.retired_by and is_person(self.retired_by))

    def holds_after(self, moment: datetime) -> bool:
        return self.valid_until is None or self.valid_until > max(moment, self.row.valid_from)


class Source(Value):
    """One statement of a fact."""

    id: str
    stated_by: Standing
    stated_at: datetime
    created_by: str
    source_path: str | None
    source_line: int | None
    quote: str | None


class Fact(Value):
    """Statements in the same words, that end at the same time, are one fact with several sources."""

    id: str
    kind: str
    slug: str
    text: str
    type: FactType
    triplet: Triplet | None
    negated: bool
    stated_by: Standing
    valid_from: datetime
    valid_until: datetime | None
    created_at: datetime = Field(description="When it was learned")
    retired_at: datetime | None = Field(description="When it was learned that it ends")
    earlier_ends: tuple[EarlierEnd, ...] = ()
    superseded_by: str | None
    disputed_with: tuple[str, ...]
    settled_with: tuple[str, ...]
    initial_confidence: float
    confirmed_at: datetime
    sources: tuple[Source, ...]
    # Where its row stands.
    path: str
    line: int

    @property
    def entity(self) -> Ref:
        return Ref(self.kind, self.slug)

    def state(self, now: datetime) -> State:
        if self.valid_until is not None and self.valid_until <= max(now, self.valid_from):
            return "retired"
        return "upcoming" if self.valid_from > now else "current"

    def beliefs(self) -> Iterator[Belief]:
        """One after another, from when it was learned."""
        since = self.created_at
        for end in self.earlier_ends:
            if end.believed_until > since:
                yield Belief(end.valid_until, since, end.believed_until)
                since = end.believed_until
        yield Belief(self.valid_until, since, None)

    def as_known(self, moment: datetime | None) -> "Fact | None":
        """None if it had not been learned by then. With no moment, it is as known now."""
        if moment is None:
            return self
        if moment < self.created_at:
            return None
        belief = next(each for each in self.beliefs() if not each.known_until or moment < each.known_until)
        unlearned = {"retired_at": None, "superseded_by": None, "valid_until": belief.valid_until}
        return self.model_copy(update=unlearned) if belief.known_until else self

    def confidence_at(self, now: datetime) -> float:
        return decayed(self.initial_confidence, self.type, self.confirmed_at, now)


class ShownFact(Fact):
    status: State
    confidence: float = Field(description="As it has decayed since `confirmed_at`")


def shown(
    facts: Sequence[Fact], now: datetime, *, as_of: datetime | None = None, history: bool = False
) -> list[ShownFact]:
    rivals = defaultdict(list)
    for a, b in contradictions(facts, now):
        rivals[a.id].append(b.id)
        rivals[b.id].append(a.id)
    return [
        ShownFact(
            **dict(fact) | {"disputed_with": rivals[fact.id]},
            status=fact.state(now),
            confidence=round(fact.confidence_at(now), 3),
        )
        for fact in facts
        if (fact.state(as_of) == "current" if as_of else history or fact.state(now) != "retired")
    ]


class FactLog:
    """One entity's own rows, without those of entities that were merged into it."""

    def __init__(self, entity: Ref, files: Iterable[tuple[str, str]] = ()) -> None:
        self.entity = entity
        self.statements: dict[str, Statement] = {}
        # How many rows have changed what a brief would say of an earlier fact.
        self.change_count = 0
        rows = [(path, line, row) for path, text in files for line, row in read_rows(text)]
        # Facts first: a merge in git may have put a change before its fact.
        for path, line, row in rows:
            if isinstance(row, FactRow):
                self.apply(row, path, line)
        self._apply_rewritten_fields()
        for _, _, row in rows:
            if isinstance(row, ChangeRow):
                self.apply(row)

    def apply(self, row: Row, path: str = "", line: int = 0) -> None:
        if isinstance(row, FactRow):
            statement = Statement(row, self.entity, path, line, row.valid_until)
            # The Go program wrote `contradicts_with` once a person had said that both facts hold.
            statement.settled.update(row.contradicts_with)
            self.statements.setdefault(row.id, statement)
        elif changed := self.statements.get(row.fact_id):
            self.change_count += row.op != "settle" or row.other_id in changed.disputed
            self._change(changed, row)

    def facts(self) -> Iterator[Fact]:
        confirmed: dict[object, datetime] = {}
        repeats: dict[object, list[Statement]] = defaultdict(list)
        for each in self.statements.values():
            run = (each.claim, each.valid_until)
            if each.row.standing != "agent" and not each.row.relayed_by:
                confirmed[run] = max(each.stated_at, confirmed.get(run, each.stated_at))
            repeats[(run, each.wording) if each.row.stated_by else each.row.id].append(each)
        for same in repeats.values():
            yield _fact(same, confirmed.get((same[0].claim, same[0].valid_until)))

    def _change(self, statement: Statement, row: ChangeRow) -> None:
        if row.op == "retire":
            statement.end_at(row.valid_until or row.created_at, row.created_at)
            statement.retired_at, statement.superseded_by = row.created_at, row.other_id
            statement.retired_by = row.created_by
        elif row.op == "restore":
            statement.end_at(None, row.created_at)
            statement.retired_at = statement.retired_by = statement.superseded_by = None
        else:
            for one, other in ((row.fact_id, str(row.other_id)), (str(row.other_id), row.fact_id)):
                if side := self.statements.get(one):
                    opened, closed = side.disputed, side.settled
                    (opened if row.op == "dispute" else closed).add(other)
                    (closed if row.op == "dispute" else opened).discard(other)

    def _apply_rewritten_fields(self) -> None:
        for winner in self.statements.values():
            for loser in filter(None, map(self.statements.get, winner.row.supersedes)):
                if loser.superseded_by is None:
                    ends, loser.valid_until = loser.valid_until or winner.row.valid_from, None
                    loser.end_at(ends, winner.row.created_at)
                loser.superseded_by = winner.row.id


def _fact(same: list[Statement], confirmed_at: datetime | None) -> Fact:
    first, row = same[0], same[0].row
    return Fact(
        id=row.id,
        kind=first.entity.kind,
        slug=first.entity.slug,
        text=row.text,
        type=row.type,
        triplet=row.triplet,
        negated=row.negated,
        stated_by=max((each.row.standing for each in same), key=_BY_STRENGTH.index),
        valid_from=min(each.row.valid_from for each in same),
        valid_until=first.valid_until,
        created_at=row.created_at,
        retired_at=first.retired_at,
        earlier_ends=tuple(first.earlier_ends),
        superseded_by=first.superseded_by,
        disputed_with=tuple(sorted({other for each in same for other in each.disputed})),
        settled_with=tuple(sorted({other for each in same for other in each.settled})),
        initial_confidence=row.confidence,
        confirmed_at=max(first.stated_at, confirmed_at or first.stated_at),
        sources=tuple(map(_source, same)),
        path=first.path,
        line=first.line,
    )


def _source(statement: Statement) -> Source:
    row = statement.row
    return Source(
        id=row.id,
        stated_by=row.standing,
        stated_at=statement.stated_at,
        created_by=row.recorded_by or row.created_by,
        source_path=row.source_path,
        source_line=row.source_line,
        quote=row.artifact_excerpt,
    )


def contradictions(facts: Iterable[Fact], now: datetime) -> list[tuple[Fact, Fact]]:
    """The open ones, each once and with the older fact first. Retiring either side ends one."""
    live = {source.id: fact for fact in facts if fact.state(now) != "retired" for source in fact.sources}
    pairs = {
        tuple(sorted((fact.id, live[other].id), key=lambda each: (live[each].valid_from, each)))
        for fact in live.values()
        for other in fact.disputed_with
        if other in live and live[other] is not fact
    }
    return [(live[older], live[newer]) for older, newer in sorted(pairs)]
