"""What may be fetched, and how a page is kept so that it can be cited."""

from datetime import datetime
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from wuphf_domain.errors import Invalid
from wuphf_domain.text import one_line
from wuphf_domain.wiki.artifacts import Source

_SUFFIXES = {
    "text/html": ".html",
    "application/xhtml+xml": ".html",
    "application/pdf": ".pdf",
    "application/json": ".txt",
    "application/xml": ".txt",
}
_PUBLIC_V6, _NAT64 = ip_network("2000::/3"), ip_network("64:ff9b::/96")
# Older Pythons take parts of these for global.
_NOT_PUBLIC = tuple(map(ip_network, ("192.0.0.0/24", "192.88.99.0/24", "2002::/16")))


def is_public(address: str) -> bool:
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        if ip.ipv4_mapped or ip in _NAT64:
            return is_public(str(IPv4Address(ip.packed[-4:])))
        if ip not in _PUBLIC_V6:
            return False
    return ip.is_global and not ip.is_multicast and not any(ip in network for network in _NOT_PUBLIC)


def suffix_for(media_type: str) -> str:
    if suffix := _SUFFIXES.get(media_type, ".txt" if media_type.startswith("text/") else None):
        return suffix
    raise Invalid(f"The address gives {one_line(media_type, 60)}. Only pages, text and PDF can be read.")


def as_page(read: Source, url: str, now: datetime) -> Source:
    """Dated by the page itself if it says, and else by the day of the fetch."""
    today = now.replace(hour=0, minute=0, second=0, microsecond=0)
    return Source(
        source="web",
        text=f"Fetched from <{url}> on {today:%Y-%m-%d}.\n\n{read.text}",
        occurred_at=read.occurred_at or today,
        title=url if read.title == "page" else read.title,
        source_type="document",
        url=url,
    )
