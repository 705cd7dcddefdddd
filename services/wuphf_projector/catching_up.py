"""Keeping one projection up with the two truths, each from the position that the projection itself holds."""

import asyncio
from contextlib import suppress
from pathlib import Path

from git import GitError

from wuphf_bus.bus import Bus
from wuphf_bus.dead_letters import bury
from wuphf_bus.faults import patiently
from wuphf_bus.following import follow
from wuphf_bus.service import together
from wuphf_bus.streams import OFFICE, WIKI
from wuphf_domain.errors import Unavailable
from wuphf_domain.wiki.history import WikiPosition
from wuphf_git.adoption import is_ours
from wuphf_git.repository import Repository
from wuphf_projector.projection import Projection
from wuphf_projector.revisions import revisions

# A step costs much the same for one file as for fifty, so a stream of writes is left to pile up this long.
_STEP_SECONDS = 0.4


async def keep_current(bus: Bus, wiki: Path, projection: Projection) -> None:
    async def from_its_positions() -> None:
        await projection.prepare()
        await together(_follow_office(bus, projection), _follow_wiki(bus, wiki, projection))

    await patiently(from_its_positions)


async def _follow_office(bus: Bus, projection: Projection) -> None:
    position = (await projection.positions()).office
    if position > await bus.head(OFFICE):
        await _start_over(projection, "it holds events that the stream does not")
    async with follow(bus, OFFICE, position) as follower:
        while True:
            stretch = await follower.read()
            if (await projection.positions()).office != position:
                raise Unavailable("A projection is not where it was left.")
            for message, reason in stretch.unreadable:
                await bury(bus, "projector", message, reason)
            if stretch.through > position:
                await projection.add_events(stretch.events, position := stretch.through)


async def _follow_wiki(bus: Bus, wiki: Path, projection: Projection) -> None:
    """Git says what has changed. An announcement only says that it is time to look."""
    repository = await _opened(wiki)
    try:
        async with follow(bus, WIKI, await bus.head(WIKI)) as announcements:
            while True:
                position = (await projection.positions()).wiki
                # A step that was cut short is finished first: it may have changed files that the way from
                # the same start to a later commit does not.
                target = position.toward or repository.head()
                if target and target != position.commit:
                    pause = asyncio.create_task(asyncio.sleep(_STEP_SECONDS))
                    await _step(repository, projection, position.commit, target)
                    await pause
                await announcements.read()
    finally:
        repository.close()


async def _step(repository: Repository, projection: Projection, start: str | None, target: str) -> None:
    if not all(repository.has_commit(commit) for commit in (start, target) if commit):
        await _start_over(projection, "it holds a commit that the wiki does not")
    await projection.save_wiki_position(WikiPosition(commit=start, toward=target))
    batches = revisions(repository, start, target)
    while batch := await asyncio.to_thread(next, batches, None):
        await projection.revise(batch)
    await projection.save_wiki_position(WikiPosition(commit=target))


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
