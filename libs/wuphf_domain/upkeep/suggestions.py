"""What a rule proposes, as edits that can be made to the page's own bytes, one suggestion at a time."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Literal, NamedTuple

from pydantic import Field

from wuphf_domain.ids import derive_id
from wuphf_domain.payloads import Value
from wuphf_domain.upkeep.page import BYTE_ORDER_MARK, Page

SuggestionKind = Literal["update", "link", "tidy"]

MOST_OF_A_KIND = 30
_LINE_END = re.compile(r"\r\n|\r|\n")


class Splice(NamedTuple):
    """In a page's `text`."""

    start: int
    end: int
    text: str


class Proposal(NamedTuple):
    reason: str
    # In order, and not overlapping.
    splices: Sequence[Splice]
    is_by_model: bool = False


class Replacement(Value):
    old: str = Field(description="It stands in the page exactly once, after the edits before this one")
    new: str


class Suggestion(Value):
    id: str = Field(description="The same for as long as the same is suggested")
    kind: SuggestionKind
    reason: str
    is_by_model: bool
    edits: list[Replacement]


class Suggestions(Value):
    version: str = Field(description="Of the page that was read")
    suggestions: list[Suggestion]
    notices: list[str] = Field(description="What was left out, and why")


def suggested(
    page: Page, kind: SuggestionKind, proposals: Iterable[Proposal]
) -> tuple[list[Suggestion], list[str]]:
    """The first of them, and a notice if there are more."""
    first = list(islice(proposals, MOST_OF_A_KIND + 1))
    more = f"These are the first {MOST_OF_A_KIND} suggestions to {kind}. More come as you accept them."
    suggestions = [
        Suggestion(
            id=derive_id(reason, [page.text[start:end] for start, end, _ in splices])[:16],
            kind=kind,
            reason=reason,
            is_by_model=is_by_model,
            edits=list(_replacements(page.source, splices)),
        )
        for reason, splices, is_by_model in first[:MOST_OF_A_KIND]
    ]
    return suggestions, [more] if len(first) > MOST_OF_A_KIND else []


def _replacements(source: str, splices: Sequence[Splice]) -> Iterator[Replacement]:
    """From the end of the page, so that none moves the next."""
    mark = int(source.startswith(BYTE_ORDER_MARK))
    doubled_ends = [found.start() - mark - n for n, found in enumerate(re.finditer("\r\n", source))]
    for splice in reversed(splices):
        start, end = (mark + at + bisect_left(doubled_ends, at) for at in (splice.start, splice.end))
        new = splice.text.replace("\n", _line_end_near(source, start))
        left, right = _telling_context(source, start, end)
        yield Replacement(old=source[left:right], new=source[left:start] + new + source[end:right])
        source = source[:start] + new + source[end:]


def _line_end_near(source: str, at: int) -> str:
    found = _LINE_END.search(source, at) or _LINE_END.search(source, max(0, source.rfind("\n") - 1))
    return found[0] if found else "\n"


def _telling_context(source: str, start: int, end: int) -> tuple[int, int]:
    """A stretch around a place that stands nowhere else. At worst, that is the whole text."""
    reach = 0
    while True:
        left, right = max(0, start - reach), min(len(source), end + reach)
        if source.find(source[left:right]) == source.rfind(source[left:right]):
            return left, right
        reach = reach * 2 or 8
