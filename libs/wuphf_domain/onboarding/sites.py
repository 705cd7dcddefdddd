"""Which addresses belong to a website, and in which order they are worth reading."""

import re
from collections.abc import Iterable
from urllib.parse import urldefrag, urljoin, urlsplit

from wuphf_domain.errors import Invalid
from wuphf_domain.limits import URL_CHARACTERS
from wuphf_domain.text import one_line

_PORTS = {"http": 80, "https": 443}
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:(?!\d+(/|$))", re.IGNORECASE)
_WANTED = re.compile(
    r"\b(about|company|story|mission|team|founders?|people|leadership|products?|services?|features?"
    r"|solutions?|platform|pricing|prices?|plans|customers|faq)\b",
    re.IGNORECASE,
)
_LAST_RESORT = re.compile(r"\b(blog|news|tags?|privacy|terms|legal|cookies?|careers|jobs)\b", re.IGNORECASE)
_NOT_TO_READ = re.compile(
    r"/((log|sign)[-_]?(in|out|up|on|off)|cart|checkout|unsubscribe)(/|\.|$)"
    r"|\.(png|jpe?g|gif|webp|avif|svg|ico|css|js|json|xml|rss|zip|gz|dmg|exe|mp[34]|mov|webm|woff2?)$",
    re.IGNORECASE,
)


def website_in(typed: str) -> str:
    """People leave out the scheme."""
    url = typed.strip() if _SCHEME.match(typed.strip()) else f"https://{typed.strip()}"
    if site_of(url) is None or urlsplit(url).username is not None:
        raise Invalid("The website must be an http or https address, such as example.com, with no password.")
    return _plain(url)


def site_of(url: str) -> str | None:
    """The same with `www.` and without, and for http and https. None for what is no web address."""
    try:
        parts = urlsplit(url)
        host, port = (parts.hostname or "").encode("idna").decode().removeprefix("www."), parts.port
    except ValueError:
        return None
    if parts.scheme not in _PORTS or not host or re.search(r"\s", host):
        return None
    return host if port in (None, _PORTS[parts.scheme]) else f"{host}:{port}"


def resolved(href: str, base: str) -> str | None:
    try:
        url = urljoin(base, href.strip())
    except ValueError:
        return None
    return _plain(url) if site_of(url) and len(url) <= URL_CHARACTERS else None


def robots_url(url: str) -> str:
    return urljoin(url, "/robots.txt")


def shown(url: str) -> str:
    return one_line(url, 200)


class Frontier:
    """The pages yet to be read. Each is offered once."""

    def __init__(self, website: str) -> None:
        self._site = site_of(website)
        self._seen = {_page_of(website)}
        self._waiting = {website: (0, 0)}

    def __len__(self) -> int:
        return len(self._waiting)

    def is_on_site(self, url: str) -> bool:
        return site_of(url) == self._site

    def add(self, links: Iterable[tuple[str, str]]) -> None:
        """Each is an address and its label."""
        for url, label in links:
            is_new = self.is_on_site(url) and _page_of(url) not in self._seen
            if is_new and not _NOT_TO_READ.search(urlsplit(url).path):
                self._seen.add(_page_of(url))
                self._waiting[url] = _rank(url, label)

    def take(self) -> str:
        del self._waiting[url := min(self._waiting, key=self._waiting.__getitem__)]
        return url

    def reached(self, url: str) -> None:
        """By a redirect."""
        self._seen.add(page := _page_of(url))
        self._waiting = {each: rank for each, rank in self._waiting.items() if _page_of(each) != page}


def _rank(url: str, label: str) -> tuple[int, int]:
    """Shallow first, so that a shop's many products do not crowd out its team."""
    parts = urlsplit(url)
    depth = parts.path.rstrip("/").count("/") + bool(parts.query)
    if _LAST_RESORT.search(parts.path):
        return 2, depth
    return (0 if _WANTED.search(f"{parts.path} {label}") else 1), depth


def _plain(url: str) -> str:
    parts = urlsplit(urldefrag(url).url)
    return parts._replace(path=parts.path or "/").geturl()


def _page_of(url: str) -> tuple[str, str]:
    parts = urlsplit(url)
    return parts.path.rstrip("/"), parts.query
