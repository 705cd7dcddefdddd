"""A text as the short passages that search returns, each with the lines that it stands on.

Hard-wrapped lines are joined. A heading, list item, table row or speaker's line starts a passage of its own.
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from wuphf_domain.text import one_line
from wuphf_domain.wiki.paths import stem_of

PASSAGE_CHARACTERS = 700
# In a longer file, lines are packed into full passages: one for each could make a million.
MOST_SEPARATE_LINES = 30_000
# No editor wraps a line that is shorter than this.
_WRAP_WIDTH = 30

_LINE_END = re.compile(r"\r\n|\r|\n")
_STARTS_PASSAGE = re.compile(
    r"""
      [#|] | ``` | ~~~                                  # heading, table row, fence
    | \[ [^\]]{1,200} \]: \s                            # link definition, footnote
    | (?: [-*+•] | \d{1,9}[.)] ) \s                     # list item
    | [\[(]? \d{1,4} [-:/] \d\d                         # a log's or a transcript's time
    | [^\s:：]{1,40} (?: [ ] [^\s:：]{1,40} ){0,2} (?: :\**(?:\s|$) | ： )   # speaker or key
    """,
    re.VERBOSE,
)
_ENDS_PASSAGE = re.compile(r"""^[#|]|[.!?。！？।؟]["'”’)\]*_]{0,3}$""")
# Editors keep lists of these at the foot of a page. They are not shown, and only repeat other pages' titles.
_LINK_TO_PAGE = re.compile(r"""\[[^\]^][^\]]*\]:\s+(?:<[^>:]+\.md>|[^\s:]+\.md)(?:\s+["'].*["'])?""")
_WORD = re.compile(r"\w")
_FRONT_MATTER = re.compile(r"---[ \t]*\n.*?\n---[ \t]*(?:\n|$)", re.DOTALL)
_FENCE = ("```", "~~~")


@dataclass(frozen=True)
class Passage:
    line: int
    end_line: int
    text: str


def passages(text: str) -> Iterator[Passage]:
    for block in _blocks(unicodedata.normalize("NFC", text)):
        if _WORD.search(block.text) and not _LINK_TO_PAGE.fullmatch(block.text):
            yield from (Passage(block.line, block.end_line, piece) for piece in _pieces(block.text))


def is_heading(passage: str) -> bool:
    return bool(re.match("#{1,6} ", passage))


def title_of(path: str, text: str) -> str:
    """The first top-level heading, else the file's name."""
    body = _LINE_END.sub("\n", unicodedata.normalize("NFC", text))
    if front_matter := _FRONT_MATTER.match(body):
        body = body[front_matter.end() :]
    in_code = False
    for line in body.split("\n"):
        in_code ^= line.startswith(_FENCE)
        if not in_code and line.startswith("# ") and (title := one_line(line[2:])):
            return title
    return one_line(unicodedata.normalize("NFC", stem_of(path)))


def _blocks(text: str) -> Iterator[Passage]:
    block, previous, lines = None, "", _LINE_END.split(text)
    is_packed = len(lines) > MOST_SEPARATE_LINES
    for number, raw in enumerate(lines, start=1):
        line = raw.strip().lstrip("> ")
        if is_packed and not line:
            continue
        if (
            block
            and (is_packed or _continues(previous, line))
            and len(block.text) + len(line) < PASSAGE_CHARACTERS
        ):
            block = Passage(block.line, number, f"{block.text} {line}")
        else:
            if block:
                yield block
            block = Passage(number, number, line) if line else None
        previous = line
    if block:
        yield block


def _continues(previous: str, line: str) -> bool:
    was_wrapped = len(previous) >= _WRAP_WIDTH and not _ENDS_PASSAGE.search(previous)
    return was_wrapped and bool(line) and not _STARTS_PASSAGE.match(line)


def _pieces(line: str) -> Iterator[str]:
    """A long line, cut after a sentence if one ends in time, else after a word."""
    start = 0
    while len(line) - start > PASSAGE_CHARACTERS:
        window = (start + PASSAGE_CHARACTERS // 2, start + PASSAGE_CHARACTERS)
        cuts = (line.rfind(mark, *window) + 1 for mark in (". ", "。", " "))
        end = next((cut for cut in cuts if cut), window[1])
        if piece := line[start:end].strip():
            yield piece
        start = end
    yield line[start:].strip()
