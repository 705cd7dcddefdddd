"""Keeping only those of a model's facts that the source bears out."""

import re
from collections import Counter
from collections.abc import Iterable

from pydantic import Field, ValidationError

from wuphf_domain.errors import Invalid
from wuphf_domain.memory.extraction import MOST_FACTS, Chunk
from wuphf_domain.memory.grounding import Evidence, Span, locate, sentence_around
from wuphf_domain.memory.models import ModelAnswer, items_in
from wuphf_domain.memory.names import PLURAL, SINGULAR, Name, name_key
from wuphf_domain.memory.phrases import (
    PRONOUNS,
    Verb,
    content_words,
    is_looping,
    verb_before,
    without_subject,
)
from wuphf_domain.memory.predicates import Predicate, predicate_of
from wuphf_domain.memory.relative_dates import Meant, date_meant
from wuphf_domain.memory.rows import Moment
from wuphf_domain.memory.stance import Stance, hedges, stance_on
from wuphf_domain.payloads import Value
from wuphf_domain.text import Text, composed, lines_of, one_line

_STATEMENT_CHARACTERS = 1_000
_AGENTS_LINE = re.compile(r"@[a-z0-9-]+: ")
_YEAR = re.compile(r"\d{4}")


class _Proposal(Value):
    quote: Text
    subject: Name
    subject_kind: str
    predicate: Name
    object: Name
    object_kind: str | None = None
    ended: bool | None = None
    since: Text | None = None
    text: Text | None = None


class Finding(Value):
    """A fact that the source bears out."""

    subject: Name
    subject_kind: str = Field(pattern="|".join(SINGULAR))
    predicate: Name
    object: Name
    object_kind: str | None
    stance: Stance
    text: Text
    valid_from: Moment
    excerpt: Text
    # In bytes of UTF-8.
    offset: int
    line: int
    is_said_by_agent: bool
    is_undated: bool
    is_from_older_mail: bool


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
            if (
                kept.setdefault((finding.offset, finding.stance, *map(name_key, parts)), finding)
                is not finding
            ):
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
    object_kind = PLURAL.get((proposal.object_kind or "").lower())
    verb = verb_before(proposal.object, excerpt, object_kind)
    _check_subject(proposal, excerpt, evidence, verb)
    _check_object(proposal, excerpt, evidence, is_name=bool(object_kind))
    predicate = _predicate(proposal, excerpt, object_kind, verb)
    stance = stance_on(
        proposal.object, excerpt, is_said_to_end=bool(proposal.ended), has_plain_verb=bool(verb)
    )
    value, text, since = proposal.object, _text(proposal, excerpt), None
    is_from_older_mail = chunk.quotes_older_mail(start)
    knows_its_day = chunk.is_dated and not is_from_older_mail
    if predicate.takes_a_date:
        due = date_meant(value, excerpt, chunk.said_at, is_due=True)
        if due and due.is_one_day and (knows_its_day or _YEAR.search(value)):
            value, object_kind, text = due.written, None, _with_date(text, value, due)
    elif proposal.since and (knows_its_day or _YEAR.search(proposal.since)):
        since = _since(proposal.since, excerpt, stance, chunk)
        text = _with_date(text, proposal.since, since) if since else text
    lines_before = lines_of(chunk.source[:start])
    return Finding(
        subject=proposal.subject,
        subject_kind=PLURAL.get(proposal.subject_kind.lower(), "topics"),
        predicate=predicate.name,
        object=value,
        object_kind=object_kind,
        stance=stance,
        text=text,
        valid_from=since.start if since else chunk.said_at,
        excerpt=excerpt,
        offset=len(chunk.source[:start].encode()),
        line=len(lines_before),
        is_said_by_agent=chunk.source_type == "chat" and bool(_AGENTS_LINE.match(lines_before[-1] + excerpt)),
        is_undated=not (knows_its_day or since),
        is_from_older_mail=is_from_older_mail,
    )


def _place(proposal: _Proposal, chunk: Chunk) -> Span:
    """A small model quotes a heading, or the whole note, and then gives the right sentence as its own."""
    if (quoted := locate(composed(proposal.quote), chunk.source, chunk.span)) is None:
        raise Invalid("quote not in the source")
    within = chunk.span if Evidence(proposal.quote).lacks(proposal.object) else quoted
    has_object = proposal.text and not Evidence(proposal.text).lacks(proposal.object)
    return (has_object and locate(composed(proposal.text or ""), chunk.source, within)) or quoted


def _check_subject(proposal: _Proposal, excerpt: str, evidence: Evidence, verb: Verb | None) -> None:
    subject = proposal.subject
    if evidence.lacks(subject) or name_key(subject) in PRONOUNS:
        raise Invalid("subject not named in the source")
    if name_key(subject) == name_key(proposal.object):
        raise Invalid("subject and object are one")
    names_another = verb and verb.doer and Evidence(subject).lacks(verb.doer)
    if verb and names_another and (verb.is_in_aside or not Evidence(excerpt).has_part_of(subject)):
        raise Invalid("quote is about another subject")


def _check_object(proposal: _Proposal, excerpt: str, evidence: Evidence, *, is_name: bool) -> None:
    quoted = Evidence(excerpt)
    # A quote may give part of a name that the source gives whole.
    is_part = is_name and quoted.has_part_of(proposal.object) and not evidence.lacks(proposal.object)
    if quoted.lacks(proposal.object) and not is_part:
        raise Invalid("object not in the quote")


def _predicate(proposal: _Proposal, excerpt: str, object_kind: str | None, verb: Verb | None) -> Predicate:
    """A wrong one could retire a true fact, so where the source has a known verb, that outranks the model."""
    proposed = predicate_of(proposal.predicate, object_kind)
    predicate = verb.predicate if verb and verb.predicate.fits(object_kind) else proposed
    if not predicate.fits(object_kind):
        raise Invalid("predicate does not fit its object")
    reverse = None if verb else verb_before(proposal.subject, excerpt, None)
    if reverse and reverse.predicate == predicate:
        raise Invalid("subject and object are swapped")
    return predicate


def _text(proposal: _Proposal, excerpt: str) -> str:
    """The model's sentence if it is the subject and one stretch of the source's; else the source's own."""
    text = one_line(proposal.text or "", _STATEMENT_CHARACTERS)
    stretch = " ".join(without_subject(text, [proposal.subject]))
    before, is_there, _ = f" {' '.join(content_words(excerpt))} ".partition(f" {stretch} ")
    is_its_subject = not before or not {*PRONOUNS, *content_words(proposal.subject)}.isdisjoint(
        before.split()
    )
    is_whole = hedges(text) == hedges(excerpt) and not Evidence(text).lacks(proposal.object)
    is_faithful = stretch and is_there and is_its_subject and is_whole
    return text if is_faithful else one_line(excerpt, 2 * _STATEMENT_CHARACTERS)


def _since(phrase: str, excerpt: str, stance: Stance, chunk: Chunk) -> Meant | None:
    """In "from 2019 until June", one date is the start of what holds, and the other of its having ended."""
    other_end = "from|since" if stance == "ended" else "until|till|through"
    bare = re.sub(f"^(?:{other_end}) ", "", phrase, flags=re.IGNORECASE)
    is_other_end = re.search(f"(?:{other_end}) {re.escape(bare)}", excerpt, re.IGNORECASE)
    if is_other_end or Evidence(excerpt).lacks(phrase):
        return None
    return date_meant(phrase, excerpt, chunk.said_at)


def _with_date(text: str, phrase: str, meant: Meant) -> str:
    """A fact outlives the week in which "last Monday" is true."""
    is_plain = _YEAR.search(phrase) or Evidence(text).lacks(phrase)
    return text if is_plain else f"{text} ({meant.written})"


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
