"""One read for many callers, none of whom gets an answer from before it asked."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Generic, TypeVar

T = TypeVar("T")


class SharedRead(Generic[T]):
    """Those who come while a read is under way share the next."""

    def __init__(self, read: Callable[[], Awaitable[T]]) -> None:
        self._read = read
        self._under_way: asyncio.Task[T] | None = None
        self._next: asyncio.Task[T] | None = None

    async def __call__(self) -> T:
        self._next = self._next or asyncio.create_task(self._in_its_turn())
        return await asyncio.shield(self._next)

    async def _in_its_turn(self) -> T:
        if self._under_way and not self._under_way.done():
            await asyncio.wait([self._under_way])
        self._under_way, self._next = self._next, None
        return await self._read()
