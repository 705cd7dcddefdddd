"""Retiring a fact on someone's word, undoing that, and what becomes of a contradiction."""

from datetime import datetime
from typing import Literal, Self

from wuphf_domain.errors import Conflict, Forbidden, Invalid
from wuphf_domain.memory.editing import EntityCommand, Memory, MemoryCommand
from wuphf_domain.memory.facts import Fact, contradictions
from wuphf_domain.memory.lint import LintFinding
from wuphf_domain.memory.names import Ref
from wuphf_domain.memory.predicates import predicate_of
from wuphf_domain.memory.rows import FactId, Moment
from wuphf_domain.memory.supersession import clash, dispute, one_for_each_claim, reinstate
from wuphf_domain.office.roster import is_person
from wuphf_domain.payloads import Value
from wuphf_domain.text import Text
from wuphf_domain.wiki.edits import Outcome

Winner = Literal["A", "B", "Both"]


def retire(
    memory: Memory, fact: Fact, until: datetime, *, superseded_by: str | None = None, reason: str = ""
) -> None:
    """With the other wordings of a single value, unless only this one was wrong."""
    is_single = fact.triplet and predicate_of(fact.triplet.predicate).is_single
    for each in (
        _wordings(memory, fact) if is_single and (until > fact.valid_from or superseded_by) else [fact]
    ):
        _check_standing(memory, each, "retire")
        for source in each.sources:
            memory.change(
                each.entity, "retire", source.id, valid_until=until, other_id=superseded_by, reason=reason
            )


def _wordings(memory: Memory, fact: Fact) -> list[Fact]:
    """The facts that make the same claim and end at the same time, this one among them."""
    ref = memory.directory.survivor(fact.entity)
    statements = memory.statements(ref)
    return [
        each
        for each in memory.facts(ref)
        if statements[each.id].claim == statements[fact.id].claim
        and (each.valid_until, each.retired_at) == (fact.valid_until, fact.retired_at)
    ]


def _check_standing(memory: Memory, fact: Fact, deed: str) -> None:
    if fact.stated_by == "person" and not is_person(memory.actor):
        raise Forbidden(f"A person stated the fact {fact.id}, so only a person can {deed} it.")


class RetireFact(EntityCommand):
    TYPE = "wuphf.memory.retire-fact.v1"

    fact_id: FactId
    valid_until: Moment | None
    was_never_true: bool
    reason: Text

    def carry_out(self, memory: Memory) -> Outcome:
        fact = memory.fact(ref := self.entity(memory).ref, self.fact_id)
        until = fact.valid_from if self.was_never_true else max(self.valid_until or self.at, fact.valid_from)
        is_over_anyway = fact.state(self.at) == "retired" and not (self.valid_until or self.was_never_true)
        if until != fact.valid_until and not is_over_anyway:
            retire(memory, fact, until, reason=self.reason)
        wrong = {source.id for source in fact.sources if self.was_never_true}
        for each in memory.statements(ref).values():
            if each.superseded_by in wrong:
                reinstate(memory, ref, each)
        return Outcome(f"fact: retire {fact.id} of {fact.entity}", {})


class RestoreFact(EntityCommand):
    """Any retirement can be undone. If another value holds by then, the two are up for review."""

    TYPE = "wuphf.memory.restore-fact.v1"

    fact_id: FactId

    def carry_out(self, memory: Memory) -> Outcome:
        ref = self.entity(memory).ref
        fact, statements = memory.fact(ref, self.fact_id), memory.statements(ref)
        restored = statements[fact.id]
        if restored.is_retired_by_person and not is_person(self.author):
            raise Forbidden(f"A person retired the fact {fact.id}, so only a person can restore it.")
        if fact.valid_until is not None:
            for each in _wordings(memory, fact):
                for source in each.sources:
                    memory.change(each.entity, "restore", source.id)
            rivals = (
                other
                for other in statements.values()
                if other.row.id == fact.superseded_by or clash(memory, restored, other)
            )
            for other in one_for_each_claim(each for each in rivals if each.holds_after(self.at)):
                dispute(memory, restored, other)
        return Outcome(f"fact: restore {fact.id} of {fact.entity}", {})


class ResolveContradiction(EntityCommand):
    TYPE = "wuphf.memory.resolve-contradiction.v1"

    a: FactId
    b: FactId
    winner: Winner

    @classmethod
    def of(cls, finding: LintFinding, winner: Winner, author: str, now: datetime) -> Self:
        about = finding.model_dump(include={"entity_kind", "entity_slug"})
        try:
            sides = dict(zip("ab", finding.fact_ids, strict=True))
            return cls.model_validate({"author": author, "at": now, "winner": winner, **about, **sides})
        except ValueError:
            raise Invalid("The finding does not name an entity and two of its facts.") from None

    def carry_out(self, memory: Memory) -> Outcome:
        ref = self.entity(memory).ref
        a, b = memory.fact(ref, self.a), memory.fact(ref, self.b)
        if not contradictions([a, b], self.at):
            raise Conflict(f"The facts {a.id} and {b.id} no longer contradict each other. Run lint again.")
        if self.winner == "Both":
            for each in (a, b):
                _check_standing(memory, each, "rule on")
            self._settle(memory, a, b)
        else:
            winner, loser = (a, b) if self.winner == "A" else (b, a)
            until = max(winner.valid_from, loser.valid_from)
            retire(memory, loser, until, superseded_by=winner.id, reason="Lost a contradiction")
        return Outcome(f"lint: resolve a contradiction of {ref}", {})

    def _settle(self, memory: Memory, a: Fact, b: Fact) -> None:
        statements = memory.statements(memory.directory.survivor(a.entity))
        for one in (statements[source.id] for source in a.sources):
            for other in sorted(one.disputed.intersection(source.id for source in b.sources)):
                dispute(memory, one, statements[other], "settle")


class Verdict(Value):
    entity: Ref
    a: FactId
    b: FactId
    is_contradiction: bool


class NoteVerdicts(MemoryCommand):
    """What a model judged. It can raise a question and no more; a pair that it cleared is not asked again."""

    TYPE = "wuphf.memory.note-verdicts.v1"

    verdicts: tuple[Verdict, ...]

    def carry_out(self, memory: Memory) -> Outcome:
        for verdict in self.verdicts:
            statements = memory.statements(verdict.entity)
            a, b = statements.get(verdict.a), statements.get(verdict.b)
            if a and b and verdict.b not in a.disputed | a.settled:
                dispute(memory, a, b, "dispute" if verdict.is_contradiction else "settle")
        return Outcome(f"lint: judge {len(self.verdicts)} pairs of facts", {})
