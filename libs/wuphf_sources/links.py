"""The links of a web page, with those of its navigation, which its text leaves out."""

from typing import NamedTuple

from bs4 import BeautifulSoup, ParserRejectedMarkup
from bs4.filter import SoupStrainer


class Links(NamedTuple):
    # What the page says that they are relative to, if it does.
    base: str
    # Each address as it is written, and its label.
    links: list[tuple[str, str]]


def links_of(html: bytes, charset: str | None, most: int) -> Links:
    try:
        only = SoupStrainer(["a", "base"])
        page = BeautifulSoup(html + b"\n", "html.parser", from_encoding=charset, parse_only=only)
    except ParserRejectedMarkup:
        return Links("", [])
    base = page.find("base", href=True)
    anchors = page.find_all("a", href=True, limit=most)
    return Links(str(base["href"]) if base else "", [(str(a["href"]), a.get_text(" ")) for a in anchors])
