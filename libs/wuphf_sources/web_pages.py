"""HTML, as markdown. Nothing that a page links to is fetched."""

import re
from contextlib import suppress
from datetime import datetime
from typing import IO

from bs4 import BeautifulSoup
from bs4.dammit import EncodingDetector
from markdownify import MarkdownConverter

from wuphf_domain.dates import read_date
from wuphf_domain.limits import FILE_BYTES
from wuphf_sources.texts import Piece, Pieces, text_of, whole

_UNREAD = ("title", "script", "style", "template", "noscript", "nav", "svg", "iframe")
_DATE_NAME = re.compile(
    r"date|(dc|dcterms)\.(date|created)|article:published_time|datePublished", re.IGNORECASE
)
_CONVERTER = MarkdownConverter(
    heading_style="ATX",
    bullets="-",
    strip=["img"],
    table_infer_header=True,
    # An escape would break up a word that is searched for, a quote, or a key that is to be masked.
    escape_asterisks=False,
    escape_underscores=False,
    # A paragraph on one line, however its source was wrapped.
    wrap=True,
    wrap_width=None,
)


def read_page(file: IO[bytes]) -> Pieces:
    data = whole(file, 4 * FILE_BYTES)
    page = _parsed(text_of(data, EncodingDetector.find_declared_encoding(data, is_html=True)))
    title, created_at = page.title.get_text() if page.title else None, _date(page)
    yield Piece(_markdown(page), title=title, created_at=created_at)


def as_markdown(html: str) -> str:
    return _markdown(_parsed(html))


def _parsed(html: str) -> BeautifulSoup:
    # The line end keeps a text that looks like a URL or a file's name from being warned about.
    return BeautifulSoup(f"{html}\n", "html.parser")


def _markdown(page: BeautifulSoup) -> str:
    for element in page.find_all(_UNREAD):
        element.decompose()
    lines = "\n".join(line.rstrip() for line in _CONVERTER.convert_soup(page).split("\n"))
    return re.sub(r"\n{3,}", "\n\n", lines).strip()


def _date(page: BeautifulSoup) -> datetime | None:
    for meta in page.find_all("meta"):
        if _DATE_NAME.fullmatch(str(meta.get("name") or meta.get("property") or meta.get("itemprop"))):
            with suppress(ValueError):
                return read_date(meta.get("content"))
    return None
