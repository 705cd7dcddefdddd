"""A Cloudflare quick tunnel to a port on loopback."""

import asyncio
import os
import re
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from wuphf_broker.sharing.cloudflared import CloudflaredSettings, provide
from wuphf_domain.errors import Unavailable
from wuphf_domain.text import one_line

_START_SECONDS = 45
# Its errors name the service that hands out the addresses.
_ADDRESS = re.compile(r"https://(?!api\.)[a-z0-9-]+\.trycloudflare\.com")
_CONNECTED = "Registered tunnel connection"


class Tunnel:
    def __init__(self, log: asyncio.StreamReader) -> None:
        self.url = ""
        self._log = log
        self._last_words = ""

    async def opened(self) -> None:
        async with asyncio.timeout(_START_SECONDS):
            while not (_CONNECTED in (line := await self._next_line()) and self.url):
                self.url = self.url or "".join(_ADDRESS.findall(line)[:1])

    async def watch(self) -> None:
        """It mends a dropped connection by itself. This raises once it has ended."""
        while True:
            await self._next_line()

    def failure(self, what: str) -> Unavailable:
        return Unavailable(f"cloudflared {what}. {self._last_words}".strip())

    async def _next_line(self) -> str:
        if not (line := (await self._log.readline()).decode(errors="replace")):
            raise self.failure("has ended")
        if " INF " not in line and line.strip():
            self._last_words = one_line(f"{self._last_words} {line}"[-400:], 400)
        return line


@asynccontextmanager
async def tunnel_to(home: Path, port: int) -> AsyncIterator[Tunnel]:
    with tempfile.TemporaryDirectory(prefix="cloudflared-", dir=home / "run") as scratch:
        program = await provide(CloudflaredSettings.load(home), Path(scratch))
        # With a config file of the user's, it would run their named tunnel instead.
        arguments = ("--no-autoupdate", "--config", os.devnull, "--url", f"http://127.0.0.1:{port}")
        try:
            process = await asyncio.create_subprocess_exec(
                *(program, "tunnel", *arguments),
                stdin=asyncio.subprocess.DEVNULL,
                stdout=asyncio.subprocess.PIPE,
                stderr=asyncio.subprocess.STDOUT,
                env={"HOME": scratch, "PATH": os.environ.get("PATH", os.defpath)},
            )
        except OSError as error:
            raise Unavailable(f"cloudflared could not be started: {error.strerror}.") from None
        assert process.stdout
        tunnel = Tunnel(process.stdout)
        try:
            await tunnel.opened()
            yield tunnel
        except TimeoutError:
            raise tunnel.failure(f"did not connect within {_START_SECONDS} s") from None
        finally:
            # On SIGTERM it would wait half a minute for open requests.
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()
