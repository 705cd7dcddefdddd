"""A page as the rules of upkeep see it, and the parts of it that they must leave alone."""

import re
from collections.abc import Iterator
from functools import cached_property

from wuphf_domain.errors import Invalid
from wuphf_domain.learning.lesson_section import archivists_lines
from wuphf_domain.limits import UPKEEP_BYTES, check_size
from wuphf_domain.memory.brief_page import END, START, has_sound_markers
from wuphf_domain.text import lines_of
from wuphf_domain.wiki.front_matter import body_of
from wuphf_domain.wiki.links import with_code_as

BYTE_ORDER_MARK = "\ufeff"
# No page holds this, so it can stand for what is hidden from a rule.
HIDDEN = "\0"
# How the office ends each line of its lists of learnings and insights.
_LISTED_BY_OFFICE = re.compile(r"<!-- [\w-]+ -->\s*$")
_VERBATIM = re.compile(
    r"""
      ^[ ]{0,3} \[ [^\[\]\n]+ \]: .* (?: \n (?:[ ]{4}|\t) .* )*             # a footnote, or a link's target
    | !? \[\[ [^\[\]\n]+ \]\]                                               # a wikilink
    | !? \[ (?: [^\[\]] | \[[^\[\]\n]*\] ){0,600} \]                        # a label, or a citation
      (?: \( (?: [^()\n] | \([^()\n]*\) ){0,2000} \) )?
    | < [/\w] [^<>\n]{0,2000} >                                             # HTML
    | “ [^“”\n]{1,2000} ” | " [^"\n]{1,2000} "                              # someone's words
    | (?<![^\s(]) [^\s\[(@:]{1,99} (?: @ | :// ) [^\s<>\[]+                 # an address
    """,
    re.VERBOSE | re.MULTILINE,
)


class Page:
    """`text` has LF for line ends and no byte-order mark. Each view keeps every character's place."""

    def __init__(self, path: str, source: str) -> None:
        check_size(f"For suggestions, '{path}'", len(source.encode()), UPKEEP_BYTES)
        self.path, self.source = path, source
        self.text = "\n".join(lines_of(source.removeprefix(BYTE_ORDER_MARK)))
        if not has_sound_markers(self.text):
            raise Invalid(f"The markers around the brief in '{path}' are damaged. Ask for a new brief first.")

    @cached_property
    def without_code(self) -> str:
        return with_code_as(HIDDEN, self.text)

    @cached_property
    def authors(self) -> str:
        """Nor front matter, nor what the office keeps up: a brief, lessons, and its lists."""
        lines = self.without_code.split("\n")
        for block in self._kept_blocks():
            lines[block] = [HIDDEN * len(line) for line in lines[block]]
        return "\n".join(lines)

    @cached_property
    def words(self) -> str:
        """Nor links, citations, quotations or addresses."""
        return _VERBATIM.sub(lambda found: re.sub(".", HIDDEN, found[0]), self.authors)

    def _kept_blocks(self) -> Iterator[slice]:
        lines = [line.strip() for line in self.text.split("\n")]
        front_matter = self.text.removesuffix(body_of(self.text))
        yield slice(front_matter.rstrip("\n").count("\n") + 1 if front_matter else 0)
        if START in lines:
            yield slice(lines.index(START), lines.index(END) + 1)
        lessons = archivists_lines(self.text)
        for number, line in enumerate(lines):
            if line in lessons or _LISTED_BY_OFFICE.search(line):
                yield slice(number, number + 1)
