"""Keeping only those of a model's facts that the source bears out."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime

from pydantic import Field, ValidationError

from wuphf_domain.errors import Invalid
from wuphf_domain.memory.extraction import MOST_FACTS, Chunk
from wuphf_domain.memory.grounding import Evidence, Span, is_hedged, locate, sentence_around
from wuphf_domain.memory.models import ModelAnswer, items_in
from wuphf_domain.memory.names import PLURAL, SINGULAR, Name, name_key
from wuphf_domain.memory.phrases import GRAMMAR, content_words, is_looping, verb_before
from wuphf_domain.memory.predicates import Predicate, predicate_of, spellings_of
from wuphf_domain.memory.relative_dates import date_meant
from wuphf_domain.memory.rows import Moment
from wuphf_domain.payloads import Value
from wuphf_domain.text import Text, composed, lines_of, one_line

_STATEMENT_CHARACTERS = 1_000
_AGENTS_LINE = re.compile(r"@[a-z0-9-]+: ")
_PRONOUNS = ("i", "you", "he", "she", "it", "we", "they", "this")


class _Proposal(Value):
    quote: Text
    subject: Name
    subject_kind: str
    predicate: Name
    object: Name
    object_kind: str | None = None
    ended: bool = False
    since: Text | None = None
    text: Text | None = None


class Finding(Value):
    """A fact that the source bears out."""

    subject: Name
    subject_kind: str = Field(pattern="|".join(SINGULAR))
    predicate: Name
    object: Name
    object_kind: str | None
    negated: bool
    text: Text
    valid_from: Moment
    excerpt: Text
    # In bytes of UTF-8.
    offset: int
    line: int
    is_said_by_agent: bool


def vet(answer: ModelAnswer, chunk: Chunk) -> tuple[list[Finding], Counter[str]]:
    """What is kept, and how many were refused for each reason. Raises if the answer is of no use at all."""
    kept: dict[object, Finding] = {}
    refused: Counter[str] = Counter()
    evidence = Evidence(chunk.opening, chunk.text)
    for item in items_in(answer, "facts")[: MOST_FACTS * 2]:
        try:
            finding = _finding(_Proposal.model_validate(item), chunk, evidence)
        except ValidationError as error:
            refused[f"bad or missing {'.'.join(map(str, error.errors()[0]['loc'])) or 'fields'}"] += 1
        except Invalid as refusal:
            refused[refusal.message] += 1
        else:
            parts = (finding.subject, predicate_of(finding.predicate).name, finding.object)
            if kept.setdefault((finding.offset, *map(name_key, parts)), finding) is not finding:
                refused["said twice"] += 1
    if refused and not kept:
        reasons = ", ".join(f"{reason} ({count})" for reason, count in refused.items())
        raise Invalid(f"The model gave no fact that could be kept: {reasons}.")
    return _with_full_names(kept.values()), refused


def _finding(proposal: _Proposal, chunk: Chunk, evidence: Evidence) -> Finding:
    for said in (proposal.quote, proposal.text or ""):
        if len(said) > _STATEMENT_CHARACTERS or is_looping(said):
            raise Invalid("too long or looping")
    start, end = sentence_around(_place(proposal, chunk), chunk.source)
    excerpt = chunk.source[start:end].strip()
    if not evidence.names(proposal.subject) or name_key(proposal.subject) in _PRONOUNS:
        raise Invalid("subject not named in the source")
    if name_key(proposal.subject) == name_key(proposal.object):
        raise Invalid("subject and object are one")
    object_kind = PLURAL.get((proposal.object_kind or "").lower())
    missing = Evidence(excerpt).lacks(proposal.object)
    # A quote may give part of a name that the source gives whole.
    is_part = object_kind and evidence.names(proposal.object) and missing != content_words(proposal.object)
    if missing and not is_part:
        raise Invalid("object not in the quote")
    predicate = _predicate(proposal, excerpt, object_kind)
    value, text = proposal.object, _text(proposal, predicate.name, excerpt)
    if predicate.takes_a_date and (day := date_meant(value, f"by {excerpt}", chunk.said_at)):
        value, object_kind = f"{day:%Y-%m-%d}", None
        text = text if value in text else f"{text} ({value})"
    lines_before = lines_of(chunk.source[:start])
    return Finding(
        subject=proposal.subject,
        subject_kind=PLURAL.get(proposal.subject_kind.lower(), "topics"),
        predicate=predicate.name,
        object=value,
        object_kind=object_kind,
        negated=proposal.ended,
        text=text,
        valid_from=(not predicate.takes_a_date and _start(proposal, excerpt, chunk)) or chunk.said_at,
        excerpt=excerpt,
        offset=len(chunk.source[:start].encode()),
        line=len(lines_before),
        is_said_by_agent=chunk.is_chat and bool(_AGENTS_LINE.match(lines_before[-1] + excerpt)),
    )


def _place(proposal: _Proposal, chunk: Chunk) -> Span:
    """A small model quotes a heading, or the whole note, and then gives the right sentence as its own."""
    if (quoted := locate(composed(proposal.quote), chunk.source, chunk.span)) is None:
        raise Invalid("quote not in the source")
    within = chunk.span if Evidence(proposal.quote).lacks(proposal.object) else quoted
    has_object = proposal.text and not Evidence(proposal.text).lacks(proposal.object)
    return (has_object and locate(composed(proposal.text or ""), chunk.source, within)) or quoted


def _predicate(proposal: _Proposal, excerpt: str, object_kind: str | None) -> Predicate:
    """A wrong one could retire a true fact, so where the source has a known verb, that outranks the model."""
    proposed = predicate_of(proposal.predicate, object_kind)
    said = verb_before(proposal.object, excerpt, object_kind)
    predicate = said if said and said.fits(object_kind) else proposed
    if not predicate.fits(object_kind):
        raise Invalid("predicate does not fit its object")
    return predicate


def _text(proposal: _Proposal, predicate: str, excerpt: str) -> str:
    """The model's sentence if it only rearranges the source's words, and else the source's own."""
    allowed = Evidence(excerpt, proposal.subject, proposal.object, GRAMMAR, *spellings_of(predicate))
    text = one_line(proposal.text or "", _STATEMENT_CHARACTERS)
    is_faithful = text and not allowed.lacks(text) and is_hedged(text) == is_hedged(excerpt)
    return text if is_faithful else one_line(excerpt, 2 * _STATEMENT_CHARACTERS)


def _start(proposal: _Proposal, excerpt: str, chunk: Chunk) -> datetime | None:
    if proposal.since and not Evidence(excerpt).lacks(proposal.since):
        with suppress(OverflowError):
            return date_meant(proposal.since, excerpt, chunk.said_at)
    return None


def _with_full_names(findings: Iterable[Finding]) -> list[Finding]:
    """In one answer, "Ana" is the only Ana whose surname is given."""
    findings = list(findings)
    people = {f.subject for f in findings if f.subject_kind == "people"}
    people |= {f.object for f in findings if f.object_kind == "people"}

    def in_full(name: str, kind: str | None) -> str:
        longer = {full for full in people if kind == "people" and full.startswith(f"{name} ")}
        return longer.pop() if len(longer) == 1 else name

    return [
        each.model_copy(
            update={
                "subject": in_full(each.subject, each.subject_kind),
                "object": in_full(each.object, each.object_kind),
            }
        )
        for each in findings
    ]
