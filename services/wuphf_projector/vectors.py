"""Giving each entry its vector, behind the rows and at the lowest priority."""

import asyncio
import os
import sys
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TYPE_CHECKING

from wuphf_bus.faults import patiently
from wuphf_domain.errors import Invalid
from wuphf_domain.operations import AskBacklog, Backlog
from wuphf_domain.retrieval.entries import Entry
from wuphf_retrieval.embedding import Embedding
from wuphf_store.database import Database
from wuphf_store.vectors import count_tickets, drop_tickets

if TYPE_CHECKING:
    from wuphf_retrieval.encoder import Encoder

_BATCH = 128
_SWEEP_SECONDS = 3600
_RETRY_SECONDS = 60
_GIVE_WAY_SECONDS = 2


class VectorKeeper:
    def __init__(self, database: Database, embedding: Embedding) -> None:
        self._database = database
        self._embedding = embedding
        self._bell = asyncio.Event()
        self._is_prepared = False
        self._problem = ""
        self._next_sweep = time.monotonic() + _SWEEP_SECONDS

    def wake(self) -> None:
        self._bell.set()

    async def backlog(self, _: AskBacklog) -> Backlog:
        if not self._embedding.is_wanted:
            return Backlog(owed=0, waiting_for="")
        # Read first: the tickets of a new model are only given as it is prepared.
        least = int(not self._is_prepared)
        async with self._database.transaction() as connection:
            owed = await count_tickets(connection)
        return Backlog(owed=max(owed, least), waiting_for=self._embedding.problem or self._problem)

    async def run(self) -> None:
        await self._embedding.load()
        with ThreadPoolExecutor(1, initializer=_step_back) as thread:
            while True:
                try:
                    await patiently(lambda: self._keep_up(thread))
                except Invalid as refusal:
                    self._problem = refusal.message
                    await asyncio.sleep(_RETRY_SECONDS)

    async def _keep_up(self, thread: ThreadPoolExecutor) -> None:
        encoder = self._embedding.encoder
        while encoder is None:
            async with self._database.transaction() as connection:
                await drop_tickets(connection)
            await self._rest()
        async with self._database.transaction() as connection:
            await encoder.vectors.prepare(connection)
        self._is_prepared, self._problem = True, ""
        while True:
            async with self._database.transaction() as connection:
                tickets, entries = await encoder.vectors.owed(connection, _BATCH)
            if tickets:
                self._bell.clear()
                new = await asyncio.wrap_future(thread.submit(_embed, encoder, entries))
                async with self._database.transaction() as connection:
                    await encoder.vectors.add(connection, tickets, new)
                if len(tickets) == _BATCH and self._bell.is_set():
                    # A burst is still coming in, and a priority counts for little between sessions.
                    await asyncio.sleep(_GIVE_WAY_SECONDS)
            elif time.monotonic() > self._next_sweep:
                async with self._database.transaction() as connection:
                    await encoder.vectors.sweep(connection)
                self._next_sweep = time.monotonic() + _SWEEP_SECONDS
            else:
                await self._rest()

    async def _rest(self) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._bell.wait(), _SWEEP_SECONDS)
        self._bell.clear()


def _embed(encoder: "Encoder", entries: Sequence[Entry]) -> dict[int, str]:
    texts = {entry.digest: entry.meaning for entry in entries}
    return {digest: encoder.embed(text) for digest, text in texts.items()}


def _step_back() -> None:
    # Elsewhere a priority belongs to the whole process, and the rows must not fall behind.
    if sys.platform == "linux":
        os.nice(19)
