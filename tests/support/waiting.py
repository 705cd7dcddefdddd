"""Waiting for a condition. Only a failing test waits for long."""

import asyncio
import inspect
import time

import httpx2

PATIENCE = 120


def growing_pause(waited):
    """For a costly check, which takes the processor from the work that it waits for."""
    return min(1, 0.05 + waited / 5)


def wait_for(check, what, *, is_costly=False):
    began = time.monotonic()
    while (waited := time.monotonic() - began) < PATIENCE:
        try:
            if result := check():
                return result
        except (httpx2.TransportError, FileNotFoundError):
            pass
        time.sleep(growing_pause(waited) if is_costly else 0.05)
    raise AssertionError(f"No {what} within {PATIENCE} s")


async def eventually(check):
    async with asyncio.timeout(PATIENCE):
        while True:
            result = check()
            if result := await result if inspect.isawaitable(result) else result:
                return result
            await asyncio.sleep(0.02)
