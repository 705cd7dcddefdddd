"""Repairs that take no judgement. Each is one suggestion, for all the places that need it."""

import re
from collections.abc import Iterator
from itertools import islice

from wuphf_domain.upkeep.page import Page
from wuphf_domain.upkeep.suggestions import Proposal, Splice

_MOST_PLACES = 200
# A reason, a pattern whose group `fault` is replaced, and by what.
_RULES = (
    ("A heading needs a space after its # signs.", r"^#{2,6}(?P<fault>)(?=[^\W\d_])", " "),
    ("Markdown does not take • for an item of a list.", r"^[ ]{0,3}(?P<fault>•[ \t]*)(?=\S)", "- "),
    # Not any word: "had had" and "that that" are English.
    ("A word is written twice.", r"(?<![\w-])([Tt]he|[Aa]n|and|of|to|with)(?P<fault> +(?i:\1))(?![\w-])", ""),
    # Two spaces before another line of text are a line break.
    ("Some lines end in stray spaces.", r"(?<=[^\s>*+-])(?P<fault>[ \t](?=\n)|[ \t]+(?=\n\n|\n?\Z))", ""),
    ("One blank line is enough between paragraphs.", r"(?<=[^\n\0])\n\n(?P<fault>\n+)", ""),
)
_REFERENCE = re.compile(r"(?!^\[\^[\w-]+\]:)\[\^([\w-]+)\]", re.MULTILINE)
_FOOTNOTE = re.compile(r"^\[\^([\w-]{1,64})\]:.*+\n?+(?!\n*(?: {4}|\t))", re.MULTILINE)


def repairs(page: Page) -> Iterator[Proposal]:
    for reason, pattern, replacement in _RULES:
        found = islice(re.finditer(pattern, page.words, re.MULTILINE), _MOST_PLACES)
        if splices := [Splice(*each.span("fault"), replacement) for each in found]:
            yield Proposal(reason, splices)
    cited = {label.lower() for label in _REFERENCE.findall(page.text)}
    for footnote in _FOOTNOTE.finditer(page.authors):
        if footnote[1].lower() not in cited:
            yield Proposal(f"Nothing cites the footnote “{footnote[1]}”.", [Splice(*footnote.span(), "")])
