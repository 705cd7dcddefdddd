"""What a site's robots.txt allows, as RFC 9309 has it."""

import asyncio
from collections.abc import Collection
from http import HTTPStatus

from protego import Protego

from wuphf_broker.research.fetching import USER_AGENT, SiteRefused, fetch
from wuphf_domain.errors import Forbidden, Refusal
from wuphf_domain.onboarding.sites import robots_url
from wuphf_domain.text import decode

_MOST_BYTES = 512 * 1024


class Robots:
    def __init__(self, allowed_hosts: Collection[str]) -> None:
        self._allowed_hosts = allowed_hosts
        # For each robots.txt, its rules, or why nothing may be read there.
        self._found: dict[str, Protego | str] = {}

    async def check(self, url: str) -> None:
        """Raises `Forbidden`."""
        if not (await self._rules(url)).can_fetch(url, USER_AGENT):
            raise Forbidden("The site's robots.txt does not allow it.")

    async def delay(self, url: str) -> float:
        """The seconds that the site asks for between two pages."""
        return (await self._rules(url)).crawl_delay(USER_AGENT) or 0

    async def _rules(self, url: str) -> Protego:
        if (address := robots_url(url)) not in self._found:
            self._found[address] = await self._read(address)
        if isinstance(rules := self._found[address], str):
            raise Forbidden(rules)
        return rules

    async def _read(self, address: str) -> Protego | str:
        try:
            content = (await fetch(address, self._allowed_hosts, most_bytes=_MOST_BYTES)).content
        except Forbidden as private:
            return f"{private.message} To scan a site of your own network, list it in fetch_allowed_hosts."
        except Refusal as refusal:
            if not (isinstance(refusal, SiteRefused) and _says_there_is_none(refusal.status)):
                return f"A scan starts with the site's robots.txt, which did not come. {refusal.message}"
            content = b""
        return await asyncio.to_thread(Protego.parse, decode(content))


def _says_there_is_none(status: int) -> bool:
    return 400 <= status < 500 and status != HTTPStatus.TOO_MANY_REQUESTS
