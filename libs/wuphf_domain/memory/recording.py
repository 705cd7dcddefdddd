"""A fact that a person or an agent states."""

from typing import Self

from pydantic import Field, model_validator

from wuphf_domain.errors import Conflict, Invalid, NotFound, validated
from wuphf_domain.limits import PATH_BYTES, check_size
from wuphf_domain.masking import mask
from wuphf_domain.memory.briefs import facts_since_brief
from wuphf_domain.memory.editing import Memory, MemoryCommand
from wuphf_domain.memory.entities import Entity
from wuphf_domain.memory.facts import Statement
from wuphf_domain.memory.names import NAME_CHARACTERS, Kind, Name, Ref
from wuphf_domain.memory.phrases import Phrase, is_looping, read_phrase
from wuphf_domain.memory.predicates import predicate_of
from wuphf_domain.memory.retiring import retire
from wuphf_domain.memory.rows import FACT_BYTES, FactId, FactRow, FactType, Moment, Triplet, recorded_id
from wuphf_domain.memory.supersession import admit, struck_out
from wuphf_domain.office.roster import is_person
from wuphf_domain.payloads import Value
from wuphf_domain.text import Text, composed
from wuphf_domain.wiki.edits import Outcome
from wuphf_domain.wiki.paths import check_path

_MOST_TOLD = 10


class Claim(Value):
    entity_kind: Kind
    entity_slug: Name = Field(description="Or its name")
    fact: Text = Field(description="One sentence")
    predicate: Name | None = Field(default=None, description="Such as role_at, job_title, reports_to, uses")
    object: Text | None = Field(default=None, min_length=1, max_length=NAME_CHARACTERS)
    single_valued: bool | None = Field(default=None, description="The object replaces any earlier one")
    negated: bool = Field(default=False, description="The predicate has stopped holding for the object")
    type: FactType | None = None
    valid_from: Moment | None = Field(default=None, description="When it became true, if not now")
    supersedes: tuple[FactId, ...] = Field(default=(), max_length=100, description="Ids of facts it replaces")
    source_path: Text | None = Field(default=None, max_length=PATH_BYTES)

    @model_validator(mode="after")
    def _has_a_whole_triplet(self) -> Self:
        if (self.predicate is None) != (self.object is None):
            raise ValueError("give both predicate and object, or neither")
        return self


class FactRecorded(Value):
    fact_id: str
    entity_kind: str
    entity_slug: str
    superseded: tuple[str, ...] = Field(description=f"Up to {_MOST_TOLD} facts that it has retired")
    contradicts: tuple[str, ...] = Field(description="Facts with which it is up for review")
    fact_count: int
    threshold_crossed: bool = Field(description="A new brief is due")
    commit_sha: str
    notice: str | None = Field(description="What was masked in it")


def checked(claim: Claim) -> tuple[Claim, str | None]:
    """The claim as it may be kept, and a notice of any secret that was masked in it."""
    if not claim.fact.strip():
        raise Invalid("The fact is empty.")
    check_size("The fact", len(claim.fact.encode()), FACT_BYTES)
    if is_looping(claim.fact):
        raise Invalid("The fact says the same words over and over.")
    masked = {
        field: mask(composed(text).strip())
        for field in ("fact", "entity_slug", "predicate", "object")
        if (text := getattr(claim, field))
    }
    notice = next((each.notice for each in masked.values() if each.notice), None)
    # Stripped, a part may be empty; masked, it may be too long.
    return validated(Claim, dict(claim) | {field: each.text for field, each in masked.items()}), notice


class RecordFact(MemoryCommand):
    TYPE = "wuphf.memory.record-fact.v1"

    claim: Claim

    def carry_out(self, memory: Memory) -> Outcome:
        claim = self.claim
        if claim.source_path and not memory.has(check_path(claim.source_path)):
            raise NotFound(f"The source_path '{claim.source_path}' is not a file in the wiki.")
        is_known = memory.named(claim.entity_kind, claim.entity_slug)
        entity = (memory.find if is_known else memory.create)(claim.entity_kind, claim.entity_slug)
        ref, phrase = entity.ref, self._phrase(memory, entity)
        fact = memory.fact(ref, self._record(memory, ref, self._row(memory, ref, phrase), phrase))
        for replaced in claim.supersedes:
            if (old := memory.fact(ref, replaced)).id != fact.id and old.state(self.at) != "retired":
                retire(memory, old, max(claim.valid_from or self.at, old.valid_from), superseded_by=fact.id)
        known, own = memory.statements(ref), {source.id for source in fact.sources}
        superseded = [
            each for each, old in known.items() if old.superseded_by in own and old.retired_at == self.at
        ]
        rivals = [each for each in fact.disputed_with if each in known and known[each].holds_after(self.at)]
        result = {
            "fact_id": fact.id,
            "entity_kind": ref.kind,
            "entity_slug": ref.slug,
            "superseded": ",".join(superseded[-_MOST_TOLD:]),
            "contradicts": ",".join(rivals[-_MOST_TOLD:]),
            "fact_count": str(len(known)),
            "pending": str(facts_since_brief(memory, entity)),
        }
        return Outcome(f"fact: {ref} — {claim.fact}", result)

    def _record(self, memory: Memory, ref: Ref, row: FactRow, phrase: Phrase | None) -> str:
        """The id of the row that now says it."""
        known = memory.statements(ref)
        new = Statement(row, ref, "", 0, None)
        same = [old for old in known.values() if old.claim == new.claim]
        for old in (old for old in known.values() if _adds_nothing(new, old)):
            # A person who says what only a document or an agent had said gives it their standing.
            is_repeat = row.stated_by == "agent" or old.row.standing == "person"
            if is_repeat and old.holds_after(row.valid_from) and old.row.valid_from <= row.valid_from:
                return old.row.id
        # What an agent says with no date may be what it read in the history.
        is_hearsay = row.stated_by == "agent" and self.claim.valid_from is None
        struck = struck_out(row.model_copy(update={"undated": is_hearsay}), same)
        if struck and not any(old.holds_after(self.at) for old in same):
            raise Conflict(
                f"A person retired this fact, {struck.row.id}. If it is true again, give a later valid_from."
            )
        if row.id in known:
            row = row.model_copy(update={"id": recorded_id(ref, row.text, self.author, str(len(known)))})
        is_single = phrase.predicate.is_single if phrase else False
        admit(memory, ref, row, is_single=None if is_single and is_hearsay and same else is_single)
        return row.id

    def _phrase(self, memory: Memory, entity: Entity) -> Phrase | None:
        claim = self.claim
        if claim.predicate and claim.object:
            phrase: Phrase | None = Phrase(predicate_of(claim.predicate), claim.object, claim.negated)
        else:
            phrase = read_phrase(claim.fact, entity.names)
            # "Works for Bo" names no employer.
            if phrase and not phrase.predicate.fits("people") and memory.named("people", phrase.value):
                return None
        if phrase and claim.single_valued is not None:
            return phrase._replace(predicate=phrase.predicate._replace(is_single=claim.single_valued))
        return phrase

    def _row(self, memory: Memory, ref: Ref, phrase: Phrase | None) -> FactRow:
        claim = self.claim
        return FactRow(
            id=recorded_id(ref, claim.fact, self.author),
            kind=ref.singular_kind,
            entity_slug=ref.slug,
            type=claim.type or (phrase.predicate.type if phrase else "observation"),
            text=claim.fact,
            triplet=_triplet(memory, ref, phrase) if phrase else None,
            negated=bool(phrase and phrase.negated),
            valid_from=claim.valid_from or self.at,
            stated_by="person" if is_person(self.author) else "agent",
            source_path=claim.source_path or None,
            created_at=self.at,
            created_by=self.author,
        )


def _triplet(memory: Memory, subject: Ref, phrase: Phrase) -> Triplet:
    given = Ref.parse(phrase.value)
    kind, name = given or (phrase.predicate.object_kind, phrase.value)
    value = given.as_object if given else name
    if kind and len(found := memory.named(kind, name)) == 1:
        value = found[0].ref.as_object
    return Triplet(subject=subject.slug, predicate=phrase.predicate.name, object=value)


def _adds_nothing(new: Statement, old: Statement) -> bool:
    if new.row.triplet and old.row.triplet:
        return new.claim == old.claim and set(new.wording) <= set(old.wording)
    return new.wording == old.wording
