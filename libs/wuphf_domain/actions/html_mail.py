"""A mail's HTML as it reads, with nothing hidden and nothing fetched."""

import re
from html.parser import HTMLParser

_HTML = re.compile(r"<(?:html|body|p|div|br|a|b|strong|table|span|img|ul|h[1-6])[\s/>]", re.IGNORECASE)
_PARAGRAPHS = ("p", "table", "ul", "ol", "blockquote", "pre", "hr", "h1", "h2", "h3", "h4", "h5", "h6")
_BREAKS = {"br": "\n", "div": "\n", "tr": "\n", "td": " ", "th": " ", "li": "\n• "}


def is_html(text: str) -> bool:
    return bool(_HTML.search(text))


def as_read(html: str) -> str:
    reader = _Reader()
    try:
        reader.feed(html)
        reader.close()
        reader.end_link()
    except (AssertionError, ValueError):
        # The parser gives up on some declarations, and on a character's number that has no end.
        return html
    lines = "\n".join(" ".join(line.split()) for line in "".join(reader.pieces).split("\n"))
    return re.sub(r"\n{3,}", "\n\n", lines).strip()


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._link: str | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        # Of an attribute that is given twice, a mail program takes the first.
        given = dict(reversed(attrs))
        self.pieces.append("\n\n" if tag in _PARAGRAPHS else _BREAKS.get(tag, ""))
        if tag == "a":
            self.end_link()
            self._link = given.get("href")
        elif tag == "img":
            self.pieces.append(f"[image: {given.get('src')}]")

    def handle_endtag(self, tag: str) -> None:
        if tag == "a":
            self.end_link()
        elif tag in _PARAGRAPHS:
            self.pieces.append("\n\n")

    def end_link(self) -> None:
        """One that is never closed is a link all the same."""
        if self._link:
            self.pieces.append(f" <{self._link}>")
        self._link = None

    def handle_data(self, data: str) -> None:
        self.pieces.append(data.replace("\n", " "))
