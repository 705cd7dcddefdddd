"""Choosing the sentences to quote, which needs no model."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from urllib.parse import urlsplit

from wuphf_domain.memory.grounding import Span
from wuphf_domain.memory.phrases import wording
from wuphf_domain.onboarding.claims import Claim, Exhibit
from wuphf_domain.onboarding.scans import Topic

_PER_SOURCE, _PER_PAGE = 6, 20
# In bytes, so that a script that says more with each character needs fewer of them.
_SHORTEST = 30
_PRICE = re.compile(r"[$€£¥₹]\s?\d|\d\s?(?:[€£¥₹円]|USD|EUR|GBP)")
_PRODUCT = re.compile(
    r"\b(products?|services?|features?|solutions?|platform|pricing|prices?|plans)\b", re.IGNORECASE
)
_POINTS_BACK = re.compile(r"(He|She|His|Her|They|Their|It|Its)\b")
_SMALL_PRINT = re.compile(
    r"©|rights reserved|uses? cookies|enable javascript|privacy policy|[?？]$", re.IGNORECASE
)


def quoted_claims(exhibits: Sequence[Exhibit], owner: str) -> list[Claim]:
    """Each source's first sentences come before any source's later ones."""
    found: dict[tuple[str, ...], tuple[int, Claim]] = {}
    for exhibit in exhibits:
        taken = Counter[Topic]()
        for claim in _candidates(exhibit, owner):
            if taken[claim.topic] < _PER_SOURCE and wording(claim.quote) not in found:
                found[wording(claim.quote)] = (taken[claim.topic], claim)
                taken[claim.topic] += 1
    chosen, on_page = set(), Counter[Topic]()
    for _, claim in sorted(found.values(), key=lambda each: each[0]):
        if on_page[claim.topic] < _PER_PAGE:
            chosen.add(claim)
            on_page[claim.topic] += 1
    return [claim for _, claim in found.values() if claim in chosen]


def _candidates(exhibit: Exhibit, owner: str) -> Iterator[Claim]:
    for span in exhibit.sentences():
        words = exhibit.words(span)
        says_enough = len(words.encode()) >= _SHORTEST or _PRICE.search(words)
        if says_enough and not exhibit.is_heading(span) and not _SMALL_PRINT.search(words):
            # Out of its place, a "he" would be taken for whoever the claim before it names.
            heading = exhibit.heading_over(span).strip("# ") if _POINTS_BACK.match(words) else ""
            yield exhibit.claim(_topic(exhibit, span, owner), span, heading and f"{heading}: {words}")


def _topic(exhibit: Exhibit, span: Span, owner: str) -> Topic:
    if exhibit.is_about(owner, span):
        return "owner"
    source = exhibit.source
    place = f"{urlsplit(source.url).path if source.url else source.name} {exhibit.heading_over(span)}"
    return (
        "product"
        if _PRODUCT.search(place.replace("_", " ")) or _PRICE.search(exhibit.words(span))
        else "about"
    )
