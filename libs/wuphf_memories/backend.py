"""What every other memory can do, and how it fails."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass
from typing import Protocol, TypeVar

from wuphf_domain.connections import State
from wuphf_domain.errors import OfficeError
from wuphf_domain.other_memories.notes import Note, Recalled

T = TypeVar("T")

# MCP clients give a call a minute.
CALL_SECONDS = 45
_LONGEST_PAUSE = 60


class MemoryFault(OfficeError):
    """It is no `Unavailable`, which the office would try again every second, whatever a 429 has asked."""

    def __init__(self, state: State, message: str, *, retry_after: float = 0) -> None:
        super().__init__(message)
        self.state = state
        self.retry_after = retry_after

    def pause(self, failures: int) -> float:
        return max(self.retry_after, min(2.0 ** min(failures - 1, 10), _LONGEST_PAUSE))


@dataclass(frozen=True)
class Original:
    """What becomes one page of the wiki."""

    id: str
    # With slashes between folders.
    name: str
    # Changes when its text does, so that what has not changed need not be read.
    stamp: str
    # Empty if it is to be left out.
    read: Callable[[], Awaitable[str]]


class Memory(Protocol):
    """Each call raises `Invalid` if what it was given is at fault, and else `MemoryFault`."""

    async def check(self) -> None: ...
    async def recall(self, query: str, limit: int) -> list[Recalled]: ...
    async def keep(self, author: str, note: Note, request_id: str) -> None: ...
    def originals(self, remark: Callable[[str], None]) -> AsyncIterator[Original]: ...


@dataclass(frozen=True)
class Patience:
    """For each request that meets a passing fault."""

    tries: int = 1
    # Told of each pause, since one may last an hour.
    remark: Callable[[str], None] = lambda _: None

    async def tried(self, request: Callable[[], Awaitable[T]]) -> T:
        for failures in range(1, self.tries):
            try:
                return await request()
            except MemoryFault as fault:
                if fault.state != "retrying":
                    raise
                pause = fault.pause(failures)
                self.remark(f"{fault.message} Trying again in {pause:,.0f} s.")
                await asyncio.sleep(pause)
        return await request()


ONCE = Patience()
