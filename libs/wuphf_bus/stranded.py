"""Work that the queue still holds and its consumer will never be handed.

A server that is killed can come back with a work queue and a consumer that disagree. On 2.9.10, work that was
acknowledged may reappear, and work that was not may drop out of the index by subject that delivery relies on.
Only a walk by sequence shows the truth, and all that a work queue holds is safe to do again.
In a cluster that has lost its leader, a consumer may deliver nothing more until it is made anew.
"""

import logging
from contextlib import suppress
from typing import NoReturn

from nats.js.api import ConsumerInfo, Header, RawStreamMsg
from nats.js.errors import NotFoundError, ServerError

from wuphf_bus.bus import Bus
from wuphf_bus.faults import nats_faults
from wuphf_bus.streams import WORK
from wuphf_domain.errors import Unavailable

log = logging.getLogger(__name__)


class Rescue:
    def __init__(self, bus: Bus, subject: str) -> None:
        self._bus = bus
        self._prefix = subject.removesuffix(">")
        self._reconnects = -1
        self._forget()

    def _forget(self) -> None:
        # All up to here was in the queue before the consumer's last fetch began.
        self._offered_through = 0
        self._checked_through = 0
        self._requeued: set[int] = set()

    async def after_empty_fetch(self, consumer: ConsumerInfo) -> None:
        jetstream = self._bus.jetstream
        if (reconnects := self._bus.core.stats["reconnects"]) != self._reconnects:
            self._reconnects = reconnects
            self._forget()
        with nats_faults():
            queue = (await jetstream.stream_info(WORK)).state
            if consumer.delivered and consumer.delivered.stream_seq > queue.last_seq:
                await self._start_afresh(consumer, "was ahead of its queue")
            if not consumer.num_ack_pending:
                while queue.messages and (stored := await self._next_unchecked()):
                    if stored.seq in self._requeued:
                        await self._start_afresh(consumer, "passed the same work over twice")
                    if str(stored.subject).startswith(self._prefix):
                        await self._requeue(stored)
                    self._checked_through = stored.seq or 0
                self._checked_through = self._offered_through
        self._offered_through = queue.last_seq

    async def _start_afresh(self, consumer: ConsumerInfo, fault: str) -> NoReturn:
        """The fetching begins again, and makes another."""
        self._forget()
        await self._bus.jetstream.delete_consumer(WORK, consumer.name)
        raise Unavailable(f"The consumer {consumer.name} {fault}, and starts afresh.")

    async def _next_unchecked(self) -> RawStreamMsg | None:
        stored = await self._bus.stored_after(WORK, self._checked_through)
        return stored if stored and (stored.seq or 0) <= self._offered_through else None

    async def _requeue(self, stored: RawStreamMsg) -> None:
        log.warning("Queueing stranded work again: %s, sequence %s", stored.subject, stored.seq)
        headers = {name: value for name, value in (stored.headers or {}).items() if name != Header.MSG_ID}
        copy = await self._bus.jetstream.publish(
            str(stored.subject), stored.data or b"", headers=headers or None
        )
        self._requeued.add(copy.seq)
        # Another copy of the service may have been quicker.
        with suppress(NotFoundError, ServerError):
            await self._bus.jetstream.delete_msg(WORK, stored.seq or 0)
