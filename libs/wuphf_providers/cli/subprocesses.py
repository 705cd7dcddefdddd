"""Running an agent's CLI so that nothing of it outlives the turn."""

import asyncio
import os
import signal
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import IO

_GRACE_SECONDS = 2


@asynccontextmanager
async def running(
    command: Sequence[str], *, stderr: IO[bytes] | int, environment: Mapping[str, str]
) -> AsyncIterator[asyncio.subprocess.Process]:
    process = await asyncio.create_subprocess_exec(
        *command,
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        stderr=stderr,
        # It is named in the prompt, so it must be the same each turn for the cache to hit.
        cwd=Path("/"),
        env=environment,
        # A line of output may hold a whole page.
        limit=32 * 1024 * 1024,
        # Its own group, to end it whole; the runner's session, so that the supervisor can if the runner dies.
        preexec_fn=os.setpgrp,
    )
    try:
        yield process
    finally:
        try:
            _signal_group(process.pid, signal.SIGINT)
            await ended(process, _GRACE_SECONDS)
        finally:
            _signal_group(process.pid, signal.SIGKILL)
        await ended(process, _GRACE_SECONDS)


async def ended(process: asyncio.subprocess.Process, seconds: float) -> None:
    # Before Python 3.11.3, `asyncio.timeout` raises a cancellation in a task that has been cancelled once.
    waiting = asyncio.create_task(process.wait())
    try:
        await asyncio.wait([waiting], timeout=seconds)
    finally:
        waiting.cancel()


def _signal_group(leader: int, sent: signal.Signals) -> None:
    # macOS denies permission for a group that holds only zombies.
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, sent)
