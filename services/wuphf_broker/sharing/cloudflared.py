"""Cloudflare's program: fetched once, and checked against its pinned hash before every start."""

import asyncio
import hashlib
import io
import platform
import tarfile
from pathlib import Path

import httpx2

from wuphf_bus.settings import Settings
from wuphf_domain.errors import Conflict, Invalid, Unavailable

_RELEASE = "https://github.com/cloudflare/cloudflared/releases/download/2026.10.4"
_FILES = {
    "Linux x86_64": ("linux-amd64", "ae5e8add7884b0531d66bbca4570d1de491ff6da51e4ebe7eb160cdf241d9e42"),
    "Linux aarch64": ("linux-arm64", "2b7203b4fb0ba28a0c1e12f8855ce2c25f76d266a8d5edafac5540b6812acff6"),
    "Darwin x86_64": ("darwin-amd64.tgz", "f11fbef4207d715892331917dafd437f032cf4b7137ed64dea3008338c1c613d"),
    "Darwin arm64": ("darwin-arm64.tgz", "68b6bc4080ac1330234db2a9002d07f98b000537a1bd531a687b660d4160fa7f"),
}
_MOST_BYTES = 200 * 2**20


class CloudflaredSettings(Settings):
    cloudflared_url: str = ""
    cloudflared_sha256: str = ""

    def source(self) -> tuple[str, str]:
        """A mirror needs only the address; another version needs its hash too."""
        name, pinned = _FILES.get(f"{platform.system()} {platform.machine()}", ("", ""))
        url = self.cloudflared_url or (name and f"{_RELEASE}/cloudflared-{name}")
        if not (url and (digest := self.cloudflared_sha256.strip().lower() or pinned)):
            raise Invalid(
                "No cloudflared is pinned for this machine. "
                "Name one with WUPHF_CLOUDFLARED_URL and WUPHF_CLOUDFLARED_SHA256."
            )
        return url, digest


async def provide(settings: CloudflaredSettings, scratch: Path) -> Path:
    """The program is written into `scratch` from the very bytes that were checked."""
    url, digest = settings.source()
    kept = settings.home / "servers" / "cloudflared.download"
    content = await asyncio.to_thread(_kept, kept, digest) or await _download(url)
    return await asyncio.to_thread(_install, content, url, digest, kept, scratch / "cloudflared")


def _kept(file: Path, digest: str) -> bytes | None:
    content = file.read_bytes() if file.exists() else b""
    return content if hashlib.sha256(content).hexdigest() == digest else None


async def _download(url: str) -> bytes:
    content = bytearray()
    try:
        async with (
            httpx2.AsyncClient(follow_redirects=True, timeout=30) as http,
            http.stream("GET", url) as reply,
        ):
            if not reply.is_success:
                raise Unavailable(f"cloudflared could not be fetched: {url} answered {reply.status_code}.")
            async for chunk in reply.aiter_bytes():
                content += chunk
                if len(content) > _MOST_BYTES:
                    raise Conflict(f"The file at {url} is too large to be cloudflared.")
    except (httpx2.HTTPError, httpx2.InvalidURL) as fault:
        raise Unavailable(f"cloudflared could not be fetched from {url}: {fault!r}.") from None
    return bytes(content)


def _install(content: bytes, url: str, digest: str, kept: Path, program: Path) -> Path:
    if (found := hashlib.sha256(content).hexdigest()) != digest:
        raise Conflict(f"The file at {url} was not run: its SHA-256 is {found}, not the pinned {digest}.")
    kept.parent.mkdir(parents=True, exist_ok=True)
    kept.write_bytes(content)
    if url.endswith(".tgz"):
        with tarfile.open(fileobj=io.BytesIO(content)) as archive:
            content = (archive.extractfile("cloudflared") or io.BytesIO()).read()
    program.write_bytes(content)
    program.chmod(0o700)
    return program
