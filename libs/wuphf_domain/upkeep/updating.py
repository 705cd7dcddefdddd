"""Bringing a page up to date with the facts: what it lacks, and what it says that no longer holds."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from pydantic import Field

from wuphf_domain.memory.brief_page import CITATION, DEFINITION
from wuphf_domain.memory.dossiers import Dossier
from wuphf_domain.memory.facts import Fact, contradictions
from wuphf_domain.memory.footnotes import footnote
from wuphf_domain.memory.names import page_owner
from wuphf_domain.memory.phrases import wording
from wuphf_domain.payloads import Value
from wuphf_domain.text import one_line
from wuphf_domain.upkeep.page import Page
from wuphf_domain.upkeep.suggestions import Proposal, Splice
from wuphf_domain.wiki.markdown import as_read, keeping_wikilinks

_HEADING = "## Updates"
_LIST_UNDER_HEADING = re.compile(rf"^{_HEADING}\n(?:\n?- .*)(?:\n(?:- |  ).*)*", re.MULTILINE)
_CLOSING_FOOTNOTES = re.compile(r"(?:^\[\^[\w-]+\]:.*\n*)+", re.MULTILINE)


class CitedFact(Value):
    """A fact as it is written into a page."""

    id: str
    text: str
    sentence: str = Field(description="In markdown, with its citation")
    footnote: str


@dataclass(frozen=True)
class Citer:
    """Writes facts for one page. `files` are those that a footnote may link to."""

    path: str
    files: Container[str]
    now: datetime

    def cite(self, fact: Fact) -> CitedFact:
        sentence = f"{keeping_wikilinks(fact.text)}[^{fact.id}]"
        return CitedFact(id=fact.id, text=fact.text, sentence=sentence, footnote=self.footnote(fact.id, fact))

    def footnote(self, label: str, fact: Fact) -> str:
        return footnote(label, fact, self.path, self.now, self.files.__contains__)

    def current(self, dossier: Dossier) -> list[Fact]:
        """Not one whose every source has been withdrawn."""
        return [
            fact
            for fact in dossier.facts
            if fact.state(self.now) == "current"
            and any(not each.source_line or each.source_path in self.files for each in fact.sources)
        ]


def cited_ids(page: Page) -> list[str]:
    return list(dict.fromkeys(CITATION.findall(page.without_code)))


def updates(page: Page, citer: Citer, dossiers: Sequence[Dossier], begun_at: datetime) -> Iterator[Proposal]:
    """An entity's own page should have all its facts; any other, those learned since it was begun."""
    facts = {source.id: fact for each in dossiers for fact in each.facts for source in fact.sources}
    told = {facts[label].id for label in cited_ids(page) if label in facts}
    defined = set(DEFINITION.findall(page.without_code))
    for citation in CITATION.finditer(page.authors):
        if not (fact := facts.get(label := citation[1])):
            continue
        if fact.state(citer.now) == "retired":
            if _is_marked_as_past(page, citation):
                continue
            successor = _successor(fact, facts, citer.now)
            told |= {successor.id} if successor else set()
            yield _correction(page, citer, citation, fact, successor)
        elif label not in defined:
            defined.add(label)
            reason = f"The citation of “{one_line(fact.text)}” has no footnote."
            yield Proposal(reason, [_appended(page, citer.footnote(label, fact))])

    said = f" {' '.join(wording(as_read(CITATION.sub('', page.text))))} "
    for dossier in dossiers:
        is_own = dossier.entity.ref == page_owner(page.path)
        disputed = {fact.id for pair in contradictions(dossier.facts, citer.now) for fact in pair}
        for fact in reversed(citer.current(dossier)):
            is_wanted = (is_own or fact.created_at >= begun_at) and fact.id not in told | disputed
            if is_wanted and f" {' '.join(wording(as_read(fact.text)))} " not in said:
                reason = f"The page lacks this fact about {dossier.entity.name}: “{one_line(fact.text)}”"
                yield Proposal(reason, _addition(page, citer.cite(fact)))


def _successor(fact: Fact, facts: dict[str, Fact], now: datetime) -> Fact | None:
    """What holds now in its place. A log edited by hand may go in a circle."""
    passed = set()
    while fact.id not in passed and (later := facts.get(fact.superseded_by or "")):
        if later.state(now) == "current":
            return later
        passed.add(fact.id)
        fact = later
    return None


def _correction(page: Page, citer: Citer, citation: re.Match[str], old: Fact, new: Fact | None) -> Proposal:
    """Only the fact's own words are replaced. Where an author has used others, they stay, with a remark."""
    was_true = old.valid_until is not None and old.valid_until > old.valid_from
    ended = f"true until {old.valid_until:%Y-%m-%d}" if was_true else "never true"
    reason = f"“{one_line(old.text)}” was {ended}." + (f" Now: “{one_line(new.text)}”" if new else "")
    words, (start, end) = keeping_wikilinks(old.text), citation.span()
    if new is None:
        return Proposal(reason, [Splice(end, end, f" ({ended})")])
    cited = citer.cite(new)
    if page.authors.endswith(words, 0, start):
        splice = Splice(start - len(words), end, cited.sentence)
    else:
        splice = Splice(end, end, f" ({ended}) {cited.sentence}")
    return Proposal(reason, [splice, *_footnote_unless_there(page, cited)])


def _is_marked_as_past(page: Page, citation: re.Match[str]) -> bool:
    return page.text.startswith((" (true until ", " (never true)"), citation.end())


def _addition(page: Page, fact: CitedFact) -> list[Splice]:
    if listed := _LIST_UNDER_HEADING.search(page.authors):
        item = Splice(listed.end(), listed.end(), f"\n- {fact.sentence}")
    else:
        end = len(page.text.rstrip("\n"))
        closing = (each.start() for each in _CLOSING_FOOTNOTES.finditer(page.authors) if each.end() >= end)
        at = len(page.text[: next(closing, end)].rstrip("\n"))
        item = Splice(at, at, ("\n\n" if at else "") + f"{_HEADING}\n\n- {fact.sentence}")
    return [item, *_footnote_unless_there(page, fact)]


def _footnote_unless_there(page: Page, fact: CitedFact) -> list[Splice]:
    return [] if fact.id in DEFINITION.findall(page.without_code) else [_appended(page, fact.footnote)]


def _appended(page: Page, definition: str) -> Splice:
    end = len(page.text.rstrip("\n"))
    follows_another = DEFINITION.match(page.text, page.text.rfind("\n", 0, end) + 1)
    return Splice(end, end, ("\n" if follows_another else "\n\n") + definition)
