"""What has been typed and is yet to reach the office. It goes in order, and once, through any outage."""

import asyncio
import re
import uuid
from collections import deque
from collections.abc import Callable

from wuphf_client import AsyncOfficeClient, Invalid, OfficeError, Unavailable

_REPLY = re.compile(r"/reply\s+([0-9]{1,18})\s+(.+)", re.DOTALL | re.IGNORECASE)
_RETRY_SECONDS = 1


class Outbox:
    def __init__(
        self,
        office: AsyncOfficeClient,
        on_count: Callable[[int], None],
        on_refusal: Callable[[str, str, str], None],
    ) -> None:
        """`on_refusal` gets the channel, the text and the cause."""
        self._office = office
        self._on_count = on_count
        self._on_refusal = on_refusal
        self._waiting = deque[tuple[str, str]]()
        self._added = asyncio.Semaphore(0)

    @property
    def texts(self) -> list[str]:
        return [text for _, text in self._waiting]

    def add(self, channel: str, text: str) -> None:
        self._waiting.append((channel, text))
        self._added.release()
        self._on_count(len(self._waiting))

    async def send(self) -> None:
        while await self._added.acquire():
            channel, text = self._waiting[0]
            try:
                await self._deliver(channel, *_addressed(text))
            except OfficeError as refusal:
                self._on_refusal(channel, text, refusal.message)
            self._waiting.popleft()
            self._on_count(len(self._waiting))

    async def _deliver(self, channel: str, reply_to: int | None, content: str) -> int:
        # A try that failed may have arrived all the same.
        key = uuid.uuid4().hex
        while True:
            try:
                return await self._office.post_message(channel, content, reply_to=reply_to, key=key)
            except Unavailable:
                await asyncio.sleep(_RETRY_SECONDS)


def _addressed(text: str) -> tuple[int | None, str]:
    if found := _REPLY.fullmatch(text):
        return int(found[1]), found[2]
    if text.split()[0].lower() == "/reply":
        raise Invalid("Name the message and say something, as in: /reply 12 Agreed.")
    return None, text
