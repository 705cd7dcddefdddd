"""Keeping what was found in a source, with a mark for each part that has been read."""

import re
from contextlib import suppress

from pydantic import NonNegativeInt, ValidationError

from wuphf_domain.memory.editing import Memory, MemoryCommand
from wuphf_domain.memory.entities import Entity
from wuphf_domain.memory.facts import Statement
from wuphf_domain.memory.grounding import Span
from wuphf_domain.memory.names import ORGANISATIONS, name_key
from wuphf_domain.memory.predicates import predicate_of
from wuphf_domain.memory.rows import FactRow, Moment, Triplet, extracted_id
from wuphf_domain.memory.supersession import admit
from wuphf_domain.memory.vetting import Finding
from wuphf_domain.payloads import Value
from wuphf_domain.text import lines_of
from wuphf_domain.wiki.edits import Outcome
from wuphf_domain.wiki.paths import ARTIFACTS, stem_of

_MARKS_SUFFIX = ".extraction.jsonl"
# A model's reading of a source is less sure than someone's own word.
_CONFIDENCE = 0.9


class Mark(Value):
    """Characters `start` to `end` of the artifact's `length` have been read."""

    start: NonNegativeInt
    end: NonNegativeInt
    length: NonNegativeInt
    kept: NonNegativeInt
    # By reason. What the model said is not kept.
    refused: dict[str, int]
    created_at: Moment


def marks_path(artifact: str) -> str:
    return artifact.rpartition(".")[0] + _MARKS_SUFFIX


def artifact_marked_by(path: str) -> str | None:
    is_marks = path.startswith(ARTIFACTS) and path.endswith(_MARKS_SUFFIX)
    return path.removesuffix(_MARKS_SUFFIX) + ".md" if is_marks else None


def read_marks(text: str) -> list[Mark]:
    marks = []
    for line in lines_of(text):
        with suppress(ValidationError):
            marks.append(Mark.model_validate_json(line))
    return marks


def unread(marks: list[Mark], length: int) -> list[Span]:
    """The length in the marks counts, so an artifact that was changed by hand is not read again."""
    gaps, reached = [], 0
    for mark in sorted(marks, key=lambda mark: mark.start):
        gaps.append(Span(reached, mark.start))
        reached = max(reached, mark.end)
    gaps.append(Span(reached, marks[0].length if marks else length))
    return [gap for gap in gaps if gap.end > gap.start or not marks]


class KeepFindings(MemoryCommand):
    TYPE = "wuphf.memory.keep-findings.v1"

    artifact: str
    source_type: str | None
    said_at: Moment
    relayed_by: str | None
    findings: tuple[Finding, ...]
    mark: Mark

    def carry_out(self, memory: Memory) -> Outcome:
        path, mark = marks_path(self.artifact), self.mark
        gaps = unread(read_marks(memory.text(path)), mark.length)
        # The source may have been withdrawn, or read by another extractor, while the model worked.
        if memory.has(self.artifact) and any(gap.start <= mark.start <= mark.end <= gap.end for gap in gaps):
            for finding in self.findings:
                self._keep(memory, finding)
            memory.append(path, mark)
        return Outcome(f"archivist: extract {len(self.findings)} facts from {self.artifact}", {})

    def _keep(self, memory: Memory, finding: Finding) -> None:
        ref, value = self._meant(memory, finding.subject_kind, finding.subject).ref, finding.object
        if finding.object_kind:
            value = self._meant(memory, finding.object_kind, value).ref.as_object
        predicate = predicate_of(finding.predicate)
        triplet = Triplet(subject=ref.slug, predicate=predicate.name, object=value)
        # What is only supposed is kept in words, where it retires nothing and makes no edge.
        stated, has_ended = None if finding.stance == "unsure" else triplet, finding.stance == "ended"
        known = memory.statements(ref)
        fact_id = extracted_id(stem_of(self.artifact), finding.offset, triplet)
        if (taken := known.get(fact_id)) and (taken.row.triplet, taken.row.negated) != (stated, has_ended):
            # "Uses C++ and C#" is two facts, which differ only in what the formula drops.
            fact_id = extracted_id(stem_of(self.artifact), finding.offset, triplet, finding.stance)
        if fact_id in known:
            return
        row = FactRow(
            id=fact_id,
            kind=ref.singular_kind,
            entity_slug=ref.slug,
            type=predicate.type,
            text=finding.text,
            triplet=stated,
            negated=has_ended,
            confidence=_CONFIDENCE,
            valid_from=finding.valid_from,
            observed_at=None if finding.valid_from == self.said_at else self.said_at,
            undated=finding.is_undated,
            stated_by="agent" if finding.is_said_by_agent else "document",
            source_type=self.source_type,
            source_path=self.artifact,
            source_line=finding.line,
            sentence_offset=finding.offset,
            artifact_excerpt=finding.excerpt,
            relayed_by=self.relayed_by,
            created_at=self.at,
            created_by=self.author,
        )
        claim = Statement(row, ref, "", 0, None).claim
        # Every reply quotes the mails before it, which neither confirms them nor makes them new.
        if finding.is_from_older_mail and any(old.claim == claim for old in known.values()):
            return
        # Where the predicate is unknown, both values stay until the linter's judge has seen them.
        admit(memory, ref, row, is_single=bool(predicate.is_single))

    def _meant(self, memory: Memory, kind: str, name: str) -> Entity:
        """A first name is the one known person whose full name the source gives."""
        if kind == "people" and " " not in name:
            longer = set(re.findall(rf"\b{re.escape(name)} \w+(?:-\w+)?", memory.text(self.artifact)))
            bearers = {entity for each in longer for entity in memory.named(kind, each)}
            if len(bearers) == 1:
                return bearers.pop()
        return _entity(memory, kind, name)


def _entity(memory: Memory, kind: str, name: str) -> Entity:
    """A model cannot know that a company is a customer. A name that several bear gets its own entity."""
    for each in (kind, *(ORGANISATIONS if kind in ORGANISATIONS else ())):
        found = memory.named(each, name)
        if len(found) > 1:
            found = [entity for entity in found if name_key(entity.name) == name_key(name)][:1]
        if found:
            return found[0]
    return memory.create(kind, name)
