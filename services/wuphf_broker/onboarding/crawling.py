"""Reading a website, within bounds. Every request goes through the guarded fetcher."""

import asyncio
from collections.abc import AsyncIterator, Collection

from wuphf_broker.onboarding.robots import Robots
from wuphf_broker.research.fetching import Fetched, fetch
from wuphf_broker.research.pages import source_of
from wuphf_domain.errors import Forbidden, Refusal, TooLarge
from wuphf_domain.onboarding.scans import Bounds, Skipped
from wuphf_domain.onboarding.sites import Frontier, resolved, shown, site_of
from wuphf_domain.wiki.artifacts import Source
from wuphf_sources.links import links_of

_LINKS_PER_PAGE = 500


class Crawl:
    def __init__(self, website: str, allowed_hosts: Collection[str], bounds: Bounds) -> None:
        self._allowed_hosts, self._bounds = allowed_hosts, bounds
        self._frontier, self._robots = Frontier(website), Robots(allowed_hosts)
        self._pages_left, self._bytes_left = bounds.pages, bounds.total_bytes
        self._deadline = asyncio.get_running_loop().time() + bounds.seconds
        self._other_sites: dict[str, None] = {}
        # What a bound has left unread, once the pages have been gone through.
        self.unread: Skipped | None = None

    async def pages(self) -> AsyncIterator[Source | Skipped]:
        while self._frontier:
            if bound := self._bound_reached():
                self._stop(bound, len(self._frontier))
                break
            url = self._frontier.take()
            try:
                async with asyncio.timeout_at(self._deadline):
                    source = await self._read(url)
            except Refusal as refusal:
                yield Skipped(name=shown(url), reason=refusal.message)
            except TimeoutError:
                self._stop(f"{self._bounds.seconds:g} seconds", len(self._frontier) + 1)
                break
            else:
                yield source
        for site in self._other_sites:
            yield Skipped(name=shown(site), reason="It is another site.")

    async def _read(self, url: str) -> Source:
        await self._admit(url)
        if self._pages_left < self._bounds.pages:
            await self._pause(await self._robots.delay(url))
        self._pages_left -= 1
        most = min(self._bounds.page_bytes, self._bytes_left)
        try:
            page = await fetch(url, self._allowed_hosts, most_bytes=most, check_redirect=self._admit)
        except TooLarge:
            self._bytes_left -= most
            raise
        self._bytes_left -= len(page.content)
        self._frontier.reached(page.url)
        if "html" in page.media_type:
            await self._note_links(page)
        return await source_of(page)

    async def _admit(self, url: str) -> None:
        if not self._frontier.is_on_site(url):
            raise Forbidden(f"It redirects to {shown(site_of(url) or url)}, which is another site.")
        await self._robots.check(url)

    async def _pause(self, seconds: float) -> None:
        if asyncio.get_running_loop().time() + seconds >= self._deadline:
            raise TimeoutError
        await asyncio.sleep(seconds)

    async def _note_links(self, page: Fetched) -> None:
        found = await asyncio.to_thread(links_of, page.content, page.charset, _LINKS_PER_PAGE)
        base = resolved(found.base, page.url) or page.url
        links = [(url, label) for href, label in found.links if (url := resolved(href, base))]
        self._frontier.add(links)
        self._other_sites |= {
            str(site_of(url)): None for url, _ in links if not self._frontier.is_on_site(url)
        }

    def _bound_reached(self) -> str | None:
        if self._pages_left <= 0:
            return f"{self._bounds.pages} pages"
        return f"{self._bounds.total_bytes:,} bytes" if self._bytes_left <= 0 else None

    def _stop(self, bound: str, left: int) -> None:
        name = f"{left:,} more page{'s' * (left != 1)}"
        self.unread = Skipped(name=name, reason=f"A scan stops at {bound}.")
