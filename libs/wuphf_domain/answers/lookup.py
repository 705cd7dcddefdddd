"""A question for the wiki, and its answer in the Go program's shape."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple

from pydantic import ConfigDict, Field

from wuphf_domain.answers.context import says_something
from wuphf_domain.answers.kinds import QueryClass, needs_reasoning
from wuphf_domain.answers.reasoning import Attempt
from wuphf_domain.answers.relevance import ANSWERING, Support
from wuphf_domain.answers.sources import Exhibit, Source
from wuphf_domain.memory.grounding import Span, sentence_around
from wuphf_domain.payloads import Value
from wuphf_domain.wiki.markdown import as_plain_text, as_read
from wuphf_domain.wiki.search import QueryText, SearchQuery, Under, When
from wuphf_domain.wiki.terms import terms_of

Coverage = Literal["complete", "partial", "none"]

NOT_KNOWN = "The wiki does not say."
_NEAREST = "The closest passages in the wiki, which may not answer it:"
_DROPPED = "Part of the model's answer was dropped."
_MODEL_CALLS = 3
_EXCERPT_CHARACTERS = 300
_MOST_QUOTED = 4
# A passage is quoted beside the best one only if it is nearly as strong.
_NEARLY = 0.8
_BETWEEN_SENTENCES = re.compile(r"(?<=[.!?]) +|(?<=[。！？])")
_LEADING_MARKUP = re.compile(r"^(?:[-*+•]|\d{1,3}[.)]) +")


class LookupQuery(When):
    model_config = ConfigDict(extra="forbid")

    q: QueryText
    top_k: int = Field(default=20, ge=1, le=100, description="How many hits are weighed")
    under: Under = ""
    model: bool | None = Field(default=None, description="Whether to ask a model, if not by the question")

    def search(self, words: str) -> SearchQuery:
        return self.asking(words, k=self.top_k, under=self.under)


class Answer(Value):
    query_class: QueryClass
    answer_markdown: str = Field(description="Cites as <sup>[n]</sup>")
    sources_cited: list[int] = Field(description="Counted from 1")
    sources: list[Source]
    confidence: float = Field(description="How well the sources fit the question; no probability")
    coverage: Coverage
    notes: str | None
    latency_ms: int
    model_calls: int


class _Draft(NamedTuple):
    text: str
    # By the number of the source, from 1, where its excerpt stands.
    cited: dict[int, Span]
    coverage: Coverage


@dataclass
class Inquiry:
    """What has been gathered for one question so far."""

    asked: str
    kind: QueryClass
    now: datetime
    exhibits: list[Exhibit] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    attempts: list[Attempt] = field(default_factory=list)
    model_calls: int = 0
    _has_doubt: bool = False
    _strengths: dict[tuple[str, int], float] = field(default_factory=dict)

    def doubt(self, unknown_names: Sequence[str]) -> None:
        if unknown_names:
            self._has_doubt = True
            self.notes.append(f"Nothing that was found mentions {', '.join(unknown_names)}.")

    def weigh(self, supports: Iterable[Support]) -> None:
        for hit, strength in supports:
            self._strengths.setdefault((hit.path, hit.line), strength)

    def admit(self, more: Iterable[Exhibit]) -> bool:
        """Whether any was new. Earlier ones keep their numbers."""
        before = len(self.exhibits)
        for each in more:
            place = (each.hit.path, each.hit.line, each.hit.text)
            known = next((e for e in self.exhibits if (e.hit.path, e.hit.line, e.hit.text) == place), None)
            if known:
                known.rivals |= each.rivals
            elif says_something(each.hit):
                self.exhibits.append(each)
        return len(self.exhibits) > before

    @property
    def has_calls_left(self) -> bool:
        return self.model_calls < _MODEL_CALLS

    @property
    def deserves_another_try(self) -> bool:
        """One more after a refusal; a model that fails twice would fail again."""
        *earlier, last = self.attempts
        return bool(last.refusals) and not last.sentences and not (earlier and earlier[-1].refusals)

    def answer(self, elapsed_ms: int) -> Answer:
        attempt = self._best_attempt()
        text, cited, coverage = self._draft(attempt)
        sources = [
            each.source(_excerpt(each, cited.get(n) or self._best_part(each)), self._rivals(n), self.now)
            for n, each in enumerate(self.exhibits, start=1)
        ]
        is_disputed = any(map(self._rivals, cited))
        fit = max((self._strength(self.exhibits[number - 1]) for number in cited), default=0)
        dropped = [_DROPPED, *attempt.refusals] if attempt and attempt.refusals else []
        notes = [*self.notes, *dropped, *["Sources disagree."] * is_disputed]
        return Answer(
            query_class=self.kind if sources else "general",
            answer_markdown=text,
            sources_cited=sorted(cited),
            sources=sources,
            confidence=round(min(fit, 1) * (0.5 if is_disputed else 1), 2),
            coverage=coverage,
            notes=" ".join(dict.fromkeys(notes)) or None,
            latency_ms=elapsed_ms,
            model_calls=self.model_calls,
        )

    def _best_attempt(self) -> Attempt | None:
        """The last that kept a sentence, else the last of all."""
        return max(reversed(self.attempts), key=lambda each: bool(each.sentences), default=None)

    def _draft(self, attempt: Attempt | None) -> _Draft:
        if attempt and attempt.sentences:
            return self._reasoned(attempt)
        if not self.exhibits or (attempt and not attempt.refusals):
            return _Draft(NOT_KNOWN, {}, "none")
        return self._quoted()

    def _quoted(self) -> _Draft:
        """The best passages, word for word. They are not enough for a question that takes reasoning."""
        numbered = dict(enumerate(self.exhibits, start=1))
        best, is_enough = max(map(self._strength, self.exhibits)), not needs_reasoning(self.kind)
        strong = [
            n for n, each in numbered.items() if not is_enough or self._strength(each) >= _NEARLY * best
        ]
        chosen = self._newest_first(strong[: _MOST_QUOTED * (1 if is_enough else 2)])
        with_rivals = dict.fromkeys(n for number in chosen for n in (number, *self._rivals(number)))
        spans = {number: self._best_part(numbered[number]) for number in with_rivals}
        lines = [self._quotation(number, span) for number, span in spans.items()]
        is_sure = best >= ANSWERING and not self._has_doubt and len(terms_of(self.asked)) > 1
        text = "\n".join(lines) if is_sure else "\n".join([_NEAREST, "", *lines])
        return _Draft(text, spans, "complete" if is_sure and is_enough else "partial")

    def _reasoned(self, attempt: Attempt) -> _Draft:
        sentences, is_whole = attempt.sentences, not (attempt.refusals or attempt.search)
        spans = {
            number: _around(span, as_read(self.exhibits[number - 1].hit.text))
            for each in reversed(sentences)
            for number, span in each.quotes.items()
        }
        told = " ".join(as_plain_text(each.text) + "".join(map(_mark, each.quotes)) for each in sentences)
        # The model may have passed over the other side.
        passed_over = {
            n: self._best_part(self.exhibits[n - 1]) for m in spans for n in self._rivals(m) if n not in spans
        }
        text = "\n".join([told, "", *(self._quotation(*each) for each in passed_over.items())]).strip()
        return _Draft(text, spans | passed_over, "complete" if is_whole else "partial")

    def _quotation(self, number: int, span: Span) -> str:
        exhibit = self.exhibits[number - 1]
        hit = exhibit.hit
        date = hit.since
        remarks = [
            as_plain_text(hit.title),
            *([date.date().isoformat()] if date else ()),
            *([f"until {hit.valid_until.date()}"] if hit.valid_until else ()),
            *(["disputed"] if self._rivals(number) else ()),
        ]
        return f"- “{as_plain_text(_excerpt(exhibit, span))}” ({', '.join(remarks)}){_mark(number)}"

    def _newest_first(self, numbers: Sequence[int]) -> list[int]:
        """Artifacts trade places among themselves: a later note may have overtaken an earlier one."""
        hits = {number: self.exhibits[number - 1].hit for number in numbers}
        dates = {number: hit.date for number, hit in hits.items() if hit.type == "artifact" and hit.date}
        newest = iter(sorted(dates, key=dates.__getitem__, reverse=True))
        return [next(newest) if number in dates else number for number in numbers]

    def _rivals(self, number: int) -> list[int]:
        rivals = self.exhibits[number - 1].rivals
        return [n for n, each in enumerate(self.exhibits, start=1) if each.hit.fact_id in rivals]

    def _strength(self, exhibit: Exhibit) -> float:
        return self._strengths.get((exhibit.hit.path, exhibit.hit.line), 0)

    def _best_part(self, exhibit: Exhibit) -> Span:
        """From the sentence that has most of the question's terms."""
        text, asked = as_read(exhibit.hit.text), terms_of(self.asked)
        if len(text) <= _EXCERPT_CHARACTERS:
            return Span(0, len(text))
        starts = [0, *(found.end() for found in _BETWEEN_SENTENCES.finditer(text))]
        sentences = map(Span, starts, [*starts[1:], len(text)])
        start = max(sentences, key=lambda each: len(asked & terms_of(text[each.start : each.end]))).start
        ends = [end for end in (*starts, len(text)) if start < end <= start + _EXCERPT_CHARACTERS]
        return Span(start, max(ends, default=len(text)))


def _around(quote: Span, text: str) -> Span:
    """Its sentence, or as much before it as leaves the quote within an excerpt."""
    sentence = sentence_around(quote, text)
    return Span(min(quote.start, max(sentence.start, quote.end - _EXCERPT_CHARACTERS + 1)), sentence.end)


def _excerpt(exhibit: Exhibit, span: Span) -> str:
    text = _LEADING_MARKUP.sub("", as_read(exhibit.hit.text)[span.start : span.end].strip())
    return text if len(text) <= _EXCERPT_CHARACTERS else f"{text[: _EXCERPT_CHARACTERS - 1]}…"


def _mark(number: int) -> str:
    return f"<sup>[{number}]</sup>"
