"""Putting users' and models' words into a page, where they must stay words."""

import re
from urllib.parse import quote

from wuphf_domain.text import one_line

_WIKILINK = re.compile(r"((?<!!)\[\[[^\[\]<>`\\]+\]\])")
_MARKUP = re.compile(r"[\\`*\[\]<]|(?<!\w)_|_(?!\w)|&(?=#?\w+;)|%(?=%)|~(?=~)|^[#>+=-]|(?<=^\d)[.)](?=\s)")


def as_plain_text(text: str, width: int = 4000) -> str:
    """One line that opens no markup."""
    return _MARKUP.sub(r"\\\g<0>", one_line(text, width))


def keeping_wikilinks(text: str) -> str:
    pieces = _WIKILINK.split(one_line(text, 4000))
    return "".join(piece if n % 2 else _MARKUP.sub(r"\\\g<0>", piece) for n, piece in enumerate(pieces))


def link(label: str, page: str, target: str, line: int | None = None) -> str:
    """From one file of the wiki to another, in the form that editors and git hosts follow."""
    up = "../" * page.count("/")
    return f"[{as_plain_text(label)}]({up}{quote(target)}{f'#L{line}' if line else ''})"
