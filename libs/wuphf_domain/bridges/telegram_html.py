"""A message as Telegram's HTML. Emphasis and code are kept as such, and everything else is text."""

import re
from collections.abc import Iterable, Iterator
from html import escape
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

from wuphf_domain.office.roster import OWNER, SYSTEM, is_human

# Telegram takes 4,096 UTF-16 units, not counting tags. The rest is for the sender's name.
_ROOM = 4000
_LONGEST_NAME = 40
_TAGS = {"strong": "b", "em": "i", "s": "s"}
_SPEAKER = re.compile(r"@([a-z0-9-]+):")
# Lists, quotes and tables read well enough as they were typed.
_MARKDOWN = MarkdownIt("zero").enable(
    ["fence", "heading", "escape", "backticks", "emphasis", "strikethrough", "link"]
)


class _Run(NamedTuple):
    text: str
    tags: tuple[str, ...] = ()


def as_html(sender: str, content: str, owner_name: str = "") -> list[str]:
    """In parts that each fit, are well formed, and say who speaks."""
    name = escape(_shown(sender, owner_name)[:_LONGEST_NAME], quote=False)
    parts = (part for part in _split(_runs(content)) if any(run.text.strip() for run in part))
    return [f"<b>{name}</b>: {''.join(map(_tagged, part))}" for part in parts]


def speaker_of(text: str) -> str | None:
    """The agent whose message this was, from the text that Telegram made of it."""
    return found[1] if (found := _SPEAKER.match(text)) else None


def _shown(sender: str, owner_name: str) -> str:
    if sender == OWNER:
        return owner_name.strip() or "Owner"
    return "Office" if sender == SYSTEM else sender if is_human(sender) else f"@{sender}"


def _runs(content: str) -> Iterator[_Run]:
    tags: tuple[str, ...] = ()
    last_line = None
    for token in _MARKDOWN.parse(content):
        if token.type == "heading_open" or token.type == "heading_close":
            tags = ("b",) if token.nesting > 0 else ()
        elif token.type in ("inline", "fence") and token.map:
            if last_line is not None:
                yield _Run("\n" if token.map[0] == last_line else "\n\n")
            last_line = token.map[1]
            if token.type == "fence":
                # One word after the fence names a language. More are meant to be read.
                opening = f"{token.info.strip()}\n" if len(token.info.split()) > 1 else ""
                yield _Run(f"{opening}{token.content}".removesuffix("\n"), ("pre",))
            else:
                yield from _inline(token.children or (), tags)


def _inline(tokens: Iterable[Token], tags: tuple[str, ...]) -> Iterator[_Run]:
    address = ""
    for token in tokens:
        if token.type == "code_inline":
            # Telegram lets nothing enclose code.
            yield _Run(token.content, ("code",))
        elif token.type == "link_open":
            address = str(token.attrs["href"])
        elif token.type == "link_close":
            # Spelt out, so that a link's words cannot hide where it leads.
            yield _Run(f" ({address})", tags)
        elif token.tag in _TAGS:
            tags = (*tags, _TAGS[token.tag]) if token.nesting > 0 else tags[:-1]
        else:
            yield _Run("\n" if token.type == "hardbreak" else token.content, tags)


def _split(runs: Iterable[_Run]) -> Iterator[list[_Run]]:
    rest = [run for run in runs if run.text]
    while rest:
        left, part = _cut("".join(run.text for run in rest)), []
        while left:
            text, tags = rest.pop(0)
            part.append(_Run(text[:left], tags))
            if len(text) > left:
                rest.insert(0, _Run(text[left:], tags))
            left -= len(part[-1].text)
        yield part


def _cut(text: str) -> int:
    """How many characters go in the next part: to a line's end or a space, if one is near."""
    fitting = text.encode("utf-16-le")[: 2 * _ROOM].decode("utf-16-le", errors="ignore")
    if fitting == text:
        return len(text)
    ends = (fitting.rfind(gap, len(fitting) // 2) + 1 for gap in "\n ")
    return next((end for end in ends if end), len(fitting))


def _tagged(run: _Run) -> str:
    html = escape(run.text, quote=False)
    for tag in dict.fromkeys(run.tags):
        html = f"<{tag}>{html}</{tag}>"
    return html
