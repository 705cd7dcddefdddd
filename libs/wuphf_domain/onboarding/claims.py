"""What a page may say: a claim, with the sentence of a source that bears it out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from wuphf_domain.memory.grounding import Span, sentence_around
from wuphf_domain.onboarding.scans import ScanSource, Topic
from wuphf_domain.text import composed, lines_of, one_line
from wuphf_domain.wiki.markdown import as_read

# Of each source. What a company says of itself comes early.
READ_CHARACTERS = 20_000

_WORD = re.compile(r"[^\W_]+")
_NOT_PROSE = re.compile(r"\A---\n.*?\n---$|^```.*?^```|<!--.*?-->", re.DOTALL | re.MULTILINE)
_FETCH_NOTE = re.compile(r"\AFetched from <.*")
_LINK_TITLE = re.compile(r' "[^"\n]{0,200}"(?=\))')
_ONLY_LINKS = re.compile(r"(?>[^\w\[]*+\[[^\[\]]*+\]\([^()]*+\))++\W*+")
_EMPHASIS = re.compile(r"\*\*|(?<!\S)\*(?=\w)|(?<=\w)\*(?!\w)|`")


@dataclass(frozen=True)
class Claim:
    topic: Topic
    text: str
    quote: str
    source: ScanSource
    line: int


@dataclass(frozen=True)
class Exhibit:
    """A source, with its artifact's text."""

    source: ScanSource
    artifact: str

    @cached_property
    def text(self) -> str:
        """As a reader sees it, with every line where it was."""
        start = without_fetch_note("\n".join(lines_of(self.artifact[:READ_CHARACTERS])))
        prose = _NOT_PROSE.sub(lambda found: "\n" * found[0].count("\n"), start)
        lines = _LINK_TITLE.sub("", prose).split("\n")
        if len(self.artifact) > READ_CHARACTERS and len(lines) > 1:
            lines.pop()
        return "\n".join(
            "" if _ONLY_LINKS.fullmatch(line) else _EMPHASIS.sub("", as_read(line)) for line in lines
        )

    def sentences(self) -> Iterator[Span]:
        position = 0
        while word := _WORD.search(self.text, position):
            sentence = sentence_around(Span(*word.span()), self.text)
            position = sentence.end
            if sentence.end > word.end():
                yield sentence
            # No end is in reach, and half a sentence may say the opposite of the whole.
            elif (position := self.text.find("\n", position)) < 0:
                return

    def words(self, span: Span) -> str:
        return one_line(self.text[span.start : span.end], 1_000).strip("| ")

    def is_heading(self, span: Span) -> bool:
        return self.text.startswith("#", self.text.rfind("\n", 0, span.start) + 1)

    def heading_over(self, span: Span) -> str:
        start = f"\n{self.text}".rfind("\n#", 0, span.start + 1)
        return self.text[start:].partition("\n")[0] if start >= 0 else ""

    def is_about(self, name: str, span: Span) -> bool:
        """The sentence has the name, or stands under a heading that has it."""
        words = r"\W+".join(map(re.escape, _WORD.findall(composed(name))))
        # Only scripts that put spaces between words have an edge to a name.
        pattern = rf"(?<![a-z]){words}(?![a-z])"
        return bool(
            words and re.search(pattern, f"{self.heading_over(span)} {self.words(span)}", re.IGNORECASE)
        )

    def claim(self, topic: Topic, span: Span, text: str = "") -> Claim:
        quote = self.words(span)
        return Claim(topic, text or quote, quote, self.source, self.text.count("\n", 0, span.start) + 1)


def without_fetch_note(text: str) -> str:
    """A fetched page's first line says where it is from, and on which day."""
    return _FETCH_NOTE.sub("", text)
