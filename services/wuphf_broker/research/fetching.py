"""Fetching a public page. Each hop's address is checked, and the connection goes to that very address."""

import asyncio
import socket
from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass
from functools import cache
from ssl import SSLContext

import httpx2

from wuphf_domain.errors import Forbidden, Invalid, TooLarge
from wuphf_domain.limits import PAGE_BYTES
from wuphf_domain.text import one_line
from wuphf_domain.work.research import is_public

USER_AGENT = "wuphf"
_SECONDS, _REDIRECTS = 25, 5
_PORTS = {"http": 80, "https": 443}
# Uncompressed, so that the limit on what arrives is a limit on memory.
_HEADERS = {"User-Agent": USER_AGENT, "Accept-Encoding": "identity"}


@dataclass(frozen=True)
class Fetched:
    url: str
    media_type: str
    charset: str | None
    content: bytes


class SiteRefused(Invalid):
    def __init__(self, status: int) -> None:
        super().__init__(f"The site answered {status}. Check the address, or try another source.")
        self.status = status


async def fetch(
    url: str,
    allowed_hosts: Collection[str],
    *,
    most_bytes: int = PAGE_BYTES,
    check_redirect: Callable[[str], Awaitable[None]] | None = None,
) -> Fetched:
    """`allowed_hosts` are the owner's exceptions, as `host:port`. `check_redirect` refuses by raising."""
    try:
        async with asyncio.timeout(_SECONDS):
            address = httpx2.URL(url)
            for _ in range(_REDIRECTS + 1):
                hop = await _get(address.copy_with(fragment=None), allowed_hosts, most_bytes)
                if isinstance(hop, Fetched):
                    return hop
                address = address.join(hop)
                if check_redirect:
                    await check_redirect(str(address))
    except TimeoutError:
        raise Invalid(f"The page did not arrive within {_SECONDS} seconds. Try another source.") from None
    except (httpx2.HTTPError, httpx2.InvalidURL, OSError, UnicodeError) as error:
        cause = one_line(str(error) or type(error).__name__)
        raise Invalid(f"The page cannot be fetched: {cause}. Check the address, or try another.") from None
    raise Invalid(f"The page redirects more than {_REDIRECTS} times. Try another source.")


async def _get(url: httpx2.URL, allowed_hosts: Collection[str], most_bytes: int) -> Fetched | str:
    """The page, or where it redirects to."""
    if url.scheme not in _PORTS or not url.host or url.userinfo or not 0 < (url.port or 1) < 2**16:
        raise Invalid("Give a full http or https address, with no user name or password.")
    host, port = url.raw_host.decode(), url.port or _PORTS[url.scheme]
    found = await asyncio.get_running_loop().getaddrinfo(host, port, type=socket.SOCK_STREAM)
    addresses = [str(each[4][0]) for each in sorted(found, key=lambda each: each[0] != socket.AF_INET)]
    if f"{host}:{port}" not in allowed_hosts and not all(map(is_public, addresses)):
        raise Forbidden(f"{one_line(host, 100)} is a private address. Only public pages can be fetched.")
    async with (
        httpx2.AsyncClient(verify=_tls(), trust_env=False, timeout=None) as client,
        client.stream(
            "GET",
            url.copy_with(host=addresses[0]),
            headers={**_HEADERS, "Host": url.netloc.decode()},
            extensions={"sni_hostname": host},
        ) as response,
    ):
        if response.has_redirect_location:
            return response.headers["Location"]
        if not response.is_success:
            raise SiteRefused(response.status_code)
        if response.headers.get("Content-Encoding", "identity").lower() != "identity":
            raise Invalid("The site sends the page only compressed. Try another source.")
        content = bytearray()
        async for chunk in response.aiter_raw():
            content += chunk
            if len(content) > most_bytes:
                raise TooLarge(f"The page is over {most_bytes:,} bytes. Try another source.")
    media_type = response.headers.get("Content-Type", "text/html").partition(";")[0].strip().lower()
    return Fetched(str(url), media_type, response.charset_encoding, bytes(content))


@cache
def _tls() -> SSLContext:
    return httpx2.create_ssl_context()
