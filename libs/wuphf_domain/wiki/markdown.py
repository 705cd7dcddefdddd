"""Putting users' and models' words into a page, where they must stay words."""

import re
from urllib.parse import quote

from wuphf_domain.text import one_line

# [[^id]] would hold a citation.
_WIKILINK = re.compile(r"((?<!!)\[\[(?!\^)[^\[\]<>`\\]+\]\])")
_MARKUP = re.compile(r"[\\`*\[\]<]|(?<!\w)_|_(?!\w)|&(?=#?\w+;)|%(?=%)|~(?=~)|^[#>+=-]")
_LIST_NUMBER = re.compile(r"^[0-9]{1,9}(?=[.)](?:\s|$))")
_LABELLED = re.compile(r"\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]|\[([^\[\]]*)\]\([^\s()]*\)")


def as_read(markdown: str) -> str:
    """With each link's label in its place."""
    return _LABELLED.sub(lambda found: found[1] or found[2] or "", markdown)


def as_plain_text(text: str, width: int = 4000) -> str:
    """One line that opens no markup."""
    return _escaped(one_line(text, width))


def keeping_wikilinks(text: str) -> str:
    pieces = _WIKILINK.split(one_line(text, 4000))
    line = "".join(piece if n % 2 else _escaped(piece) for n, piece in enumerate(pieces))
    # A parenthesis would make a wikilink the label of a link to anywhere.
    return line.replace("]](", "]]\\(")


def link(label: str, page: str, target: str, line: int | None = None) -> str:
    """From one file of the wiki to another, in the form that editors and git hosts follow."""
    up = "../" * page.count("/")
    return f"[{as_plain_text(label)}]({up}{quote(target)}{f'#L{line}' if line else ''})"


def _escaped(words: str) -> str:
    return _LIST_NUMBER.sub(r"\g<0>\\", _MARKUP.sub(r"\\\g<0>", words))
