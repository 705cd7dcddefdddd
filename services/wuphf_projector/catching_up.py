"""Keeping one projection up with the two truths, each from the position that the projection itself holds."""

import asyncio
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from git import GitError

from wuphf_bus.bus import Bus
from wuphf_bus.dead_letters import bury
from wuphf_bus.faults import patiently
from wuphf_bus.following import Stretch, follow
from wuphf_bus.service import together
from wuphf_bus.streams import OFFICE, WIKI
from wuphf_domain.errors import Unavailable
from wuphf_domain.operations import RebuildProgress
from wuphf_domain.wiki.history import WikiPosition
from wuphf_git.adoption import is_ours
from wuphf_git.repository import Repository
from wuphf_git.rewriting import through_purges
from wuphf_projector.projection import Projection
from wuphf_projector.revisions import revisions

# A step costs much the same for one change as for fifty. So after one that was busy, the next are left to
# pile up for a moment, while a change that comes alone is taken at once.
_PAUSE_PER_FILE, _LONGEST_WIKI_PAUSE = 0.02, 0.6
_FAR_BEHIND = 200
# With no news, how often a projection is checked for having been dropped or a branch for having been reset.
_LOOK_SECONDS = 5


@dataclass
class Progress:
    events: int = 0
    all_events: int = 0
    files: int = 0
    all_files: int = 0

    def shown(self) -> RebuildProgress:
        return RebuildProgress(
            running=True, done=self.events + self.files, total=self.all_events + self.all_files
        )


async def keep_current(bus: Bus, wiki: Path, projection: Projection) -> None:
    async def from_its_positions() -> None:
        await projection.prepare()
        await together(_follow_office(bus, projection), _follow_wiki(bus, wiki, projection))

    await patiently(from_its_positions)


async def bring_level(bus: Bus, wiki: Path, projection: Projection, progress: Progress) -> None:
    """Until it holds all that there was when this began."""

    async def with_office() -> None:
        position, progress.all_events = await _office_position(bus, projection), await bus.head(OFFICE)
        # The last events may have been erased, and would be waited for in vain.
        if position < (last := await bus.last_sequence("office.>")):
            async with follow(bus, OFFICE, position) as follower:
                while position < last:
                    stretch = await follower.read()
                    if stretch.through == position:
                        last = min(last, await bus.last_sequence("office.>"))
                    progress.events = position = await _add(bus, projection, position, stretch)
        progress.events = progress.all_events

    async def with_wiki() -> None:
        with closing(await _opened(wiki)) as repository, through_purges(repository):
            was_cut_short = (await projection.positions()).wiki.toward is not None
            for _ in range(1 + was_cut_short):
                await _step(repository, projection, progress)

    async def with_both() -> None:
        await projection.prepare()
        await together(with_office(), with_wiki())

    await patiently(with_both)


async def _follow_office(bus: Bus, projection: Projection) -> None:
    position = await _office_position(bus, projection)
    async with follow(bus, OFFICE, position) as follower:
        while True:
            stretch = await follower.read(_LOOK_SECONDS)
            pause = _pause(projection.pause_after(len(stretch.events)))
            position = await _add(bus, projection, position, stretch)
            if stretch.left < _FAR_BEHIND:
                await pause


async def _office_position(bus: Bus, projection: Projection) -> int:
    position = (await projection.positions()).office
    if position > await bus.head(OFFICE):
        await _start_over(projection, "it holds events that the stream does not")
    return position


async def _add(bus: Bus, projection: Projection, position: int, stretch: Stretch) -> int:
    if (await projection.positions()).office != position:
        raise Unavailable("A projection is not where it was left.")
    for message, reason in stretch.unreadable:
        await bury(bus, "projector", message, reason)
    if stretch.through > position:
        await projection.add_events(stretch.events, stretch.through)
    return stretch.through


async def _follow_wiki(bus: Bus, wiki: Path, projection: Projection) -> None:
    """Git says what has changed. An announcement only says that it is time to look."""
    with closing(await _opened(wiki)) as repository, through_purges(repository):
        async with follow(bus, WIKI, await bus.head(WIKI)) as announcements:
            while True:
                reached = await _step(repository, projection, progress := Progress())
                await asyncio.sleep(min(_PAUSE_PER_FILE * max(progress.files - 1, 0), _LONGEST_WIKI_PAUSE))
                # A branch that is reset brings no announcement.
                for _ in range(_LOOK_SECONDS):
                    if repository.head() != reached or await announcements.read_raw(1):
                        break


async def _step(repository: Repository, projection: Projection, progress: Progress) -> str | None:
    """One that was cut short is finished first: it may have changed files that a longer one does not."""
    position = (await projection.positions()).wiki
    start, target = position.commit, position.toward or repository.head()
    if target is None or target == start:
        return start
    if not all(repository.has_commit(commit) for commit in (start, target) if commit):
        await _start_over(projection, "it holds a commit that the wiki does not")
    await projection.save_wiki_position(WikiPosition(commit=start, toward=target))
    batches = revisions(repository, start, target)
    while batch := await asyncio.to_thread(next, batches, None):
        progress.all_files = progress.files + len(batch.files) + batch.files_left
        await projection.revise(batch)
        progress.files += len(batch.files)
    await projection.save_wiki_position(WikiPosition(commit=target))
    return target


def _pause(seconds: float) -> asyncio.Task[None]:
    """It runs from now."""
    return asyncio.create_task(asyncio.sleep(seconds))


async def _opened(wiki: Path) -> Repository:
    """Once the wiki-writer has made or adopted it. Messages do not wait for that."""
    while True:
        with suppress(GitError):
            if is_ours(wiki):
                return Repository(wiki)
        await asyncio.sleep(0.1)


async def _start_over(projection: Projection, reason: str) -> None:
    await projection.drop()
    raise Unavailable(f"A projection is being rebuilt: {reason}.")
