"""Answers, as they travel back to whoever waits for one."""

import asyncio
import itertools
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from nats.aio.client import Client
from nats.aio.msg import Msg
from pydantic import BaseModel

from wuphf_domain.errors import Failure, OfficeError
from wuphf_domain.payloads import Value

# JetStream uses a message's own reply subject for its acknowledgement, so work names ours in a header.
REPLY_HEADER = "Wuphf-Reply-To"

V = TypeVar("V", bound=Value)
Answer = Value | OfficeError


class _Reply(BaseModel):
    result: Any = None
    error: Failure | None = None


def encode_answer(answer: Answer) -> bytes:
    reply = _Reply(error=Failure.of(answer)) if isinstance(answer, OfficeError) else _Reply(result=answer)
    return reply.model_dump_json().encode()


def decode_answer(body: bytes, kind: type[V]) -> V:
    reply = _Reply.model_validate_json(body)
    if reply.error:
        raise reply.error.as_error()
    return kind.model_validate(reply.result)


class Replies:
    """One subscription for every answer that this process waits for."""

    def __init__(self) -> None:
        self._inbox = ""
        self._numbers = itertools.count()
        self._waiting: dict[str, asyncio.Future[bytes | None]] = {}

    async def listen(self, client: Client) -> None:
        self._inbox = client.new_inbox()
        await client.subscribe(f"{self._inbox}.*", cb=self._receive)

    @contextmanager
    def expecting(self) -> Iterator[tuple[str, asyncio.Future[bytes | None]]]:
        """A subject to be answered on, and the answer: None if the connection breaks first."""
        subject = f"{self._inbox}.{next(self._numbers)}"
        self._waiting[subject] = asyncio.get_running_loop().create_future()
        try:
            yield subject, self._waiting[subject]
        finally:
            del self._waiting[subject]

    async def abandon(self) -> None:
        """Answers are not stored, so those sent while the connection is down will never come."""
        for subject in self._waiting:
            self._resolve(subject, None)

    async def _receive(self, message: Msg) -> None:
        self._resolve(message.subject, message.data)

    def _resolve(self, subject: str, body: bytes | None) -> None:
        if (answer := self._waiting.get(subject)) and not answer.done():
            answer.set_result(body)
