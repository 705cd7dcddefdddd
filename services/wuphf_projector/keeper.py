"""One store's projection, and its rebuild: a draft is filled beside it, and then takes its place."""

import asyncio
from pathlib import Path

from wuphf_bus.bus import Bus
from wuphf_bus.faults import patiently
from wuphf_domain.operations import RebuildProgress
from wuphf_projector.catching_up import Progress, bring_level, keep_current
from wuphf_projector.projection import Projection


class Keeper:
    def __init__(self, bus: Bus, wiki: Path, live: Projection, draft: Projection) -> None:
        self._bus = bus
        self._wiki = wiki
        self._live = live
        self._draft = draft
        self._tasks = asyncio.TaskGroup()
        self._draft_in_hand = asyncio.Lock()
        self._filling: asyncio.Task[None] | None = None
        # None when there is known to be no draft.
        self._progress: Progress | None = Progress()

    @property
    def progress(self) -> RebuildProgress:
        return self._progress.shown() if self._progress else RebuildProgress()

    async def run(self) -> None:
        """A draft that is found is one that a crash interrupted, and is finished."""
        async with self._tasks:
            self._follow()
            async with self._draft_in_hand:
                if await patiently(self._draft.exists):
                    self._begin_filling()
                else:
                    self._progress = None
            await asyncio.Future()

    async def rebuild(self) -> None:
        """Returns once there is an empty draft. One that was being filled may hold what has since gone."""
        async with self._draft_in_hand:
            await _end(self._filling)
            self._progress = None
            await self._draft.drop()
            await self._draft.prepare()
            self._begin_filling()

    def _follow(self) -> None:
        self._following = self._tasks.create_task(keep_current(self._bus, self._wiki, self._live))

    def _begin_filling(self) -> None:
        self._progress = Progress()
        self._filling = self._tasks.create_task(self._fill(self._progress))

    async def _fill(self, progress: Progress) -> None:
        await bring_level(self._bus, self._wiki, self._draft, progress)
        # What came meanwhile, so that next to nothing is left for the moment when readers wait.
        await bring_level(self._bus, self._wiki, self._draft, Progress())
        async with self._draft_in_hand:
            await _end(self._following)
            await bring_level(self._bus, self._wiki, self._draft, Progress())
            await patiently(self._live.replace_with_draft)
            self._follow()
            self._progress = None


async def _end(task: asyncio.Task[None] | None) -> None:
    if task:
        task.cancel()
        await asyncio.wait([task])
