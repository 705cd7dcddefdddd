"""Pushing the branch to the mirror. It only reads the repository, so no write ever waits for it."""

import asyncio
import logging
import time
from contextlib import suppress
from datetime import UTC, datetime

from git import GitError
from pydantic import ValidationError

from wuphf_bus.bus import Bus
from wuphf_bus.requests import answer_questions
from wuphf_bus.service import together
from wuphf_bus.settings import WikiSettings
from wuphf_config.files import write_private
from wuphf_config.mirror_file import MirrorFile
from wuphf_domain.errors import Conflict, OfficeError
from wuphf_domain.text import one_line
from wuphf_domain.wiki.mirrors import Mirror, MirrorState, Pushed, ReadMirror
from wuphf_git.checkout import OWN_FOLDER, Checkout
from wuphf_git.remotes import Remote
from wuphf_git.repository import Repository

log = logging.getLogger(__name__)

_LOOK_SECONDS = 1
_FIRST_WAIT, _LONGEST_WAIT = 2, 60
_MOST_OFFERS = 100


async def keep_mirror(settings: WikiSettings, bus: Bus, checkout: Checkout) -> None:
    pusher = Pusher(checkout.repository, MirrorFile(settings.home))

    async def state(_: ReadMirror) -> MirrorState:
        return await asyncio.to_thread(pusher.state)

    await together(pusher.run(), answer_questions(bus, ReadMirror().subject, ReadMirror, state))


class Pusher:
    def __init__(self, repository: Repository, setting: MirrorFile) -> None:
        self._repository = repository
        self._setting = setting
        self._record = repository.git_folder / OWN_FOLDER / "mirrored"
        self._purge_mark = repository.git_folder / OWN_FOLDER / "purged"
        self._mirror: Mirror | None = None
        # The branch and the commit that the mirror was last seen to hold, by this process.
        self._level: tuple[str, str] | None = None
        self._problem: str | None = None

    async def run(self) -> None:
        wait = _FIRST_WAIT
        while True:
            await self.catch_up()
            again_at = time.monotonic() + (wait if self._problem else _LOOK_SECONDS)
            wait = min(2 * wait, _LONGEST_WAIT) if self._problem else _FIRST_WAIT
            await asyncio.sleep(_LOOK_SECONDS)
            while time.monotonic() < again_at and self._is_setting_unchanged():  # noqa: ASYNC110
                await asyncio.sleep(_LOOK_SECONDS)

    async def catch_up(self) -> None:
        try:
            if (mirror := self._setting.read()) != self._mirror:
                self._mirror, self._level, self._problem = mirror, None, None
            branch, head = self._repository.branch(), self._repository.head()
            if mirror and branch and head and (branch, head) != self._level:
                await self._push(mirror, branch, head)
                self._level = (branch, head)
        except (OfficeError, GitError, OSError, ValueError) as error:
            if (problem := one_line(str(error), 500)) != self._problem:
                log.warning("The mirror is failing: %s", problem)
            self._problem = problem
        else:
            self._problem = None

    def state(self) -> MirrorState:
        try:
            mirror = self._setting.read()
        except OfficeError as error:
            return MirrorState(problem=error.message)
        if mirror is None:
            return MirrorState()
        pushed, head = self._pushed(mirror), self._repository.head()
        known = pushed.commit if pushed.commit and self._repository.has_commit(pushed.commit) else None
        return MirrorState(
            url=mirror.shown,
            behind=self._repository.distance(known, head) if head else 0,
            pushed_at=pushed.at,
            problem=self._problem if mirror == self._mirror else None,
        )

    async def _push(self, mirror: Mirror, branch: str, head: str) -> None:
        remote, pushed = Remote(mirror, self._repository.git_folder), self._pushed(mirror)
        purge, replacing = await asyncio.to_thread(self._purge_behind, head), None
        # Otherwise one connection is enough: git itself refuses what does not go forward.
        if self._problem or purge != pushed.purge:
            theirs = (await remote.branches()).get(branch)
            if theirs and not await asyncio.to_thread(self._repository.contains, head, theirs):
                if not pushed.may_replace(theirs, purge):
                    raise Conflict(pushed.why_not_replaced(theirs, purge))
                replacing = theirs
        offered = tuple(dict.fromkeys((*pushed.offered, head)))[-_MOST_OFFERS:]
        await self._remember(pushed.model_copy(update={"offered": offered}))
        await remote.push(head, branch, replacing)
        await self._remember(Pushed(to=mirror.shown, commit=head, at=datetime.now(UTC), purge=purge))

    def _purge_behind(self, head: str) -> str | None:
        with suppress(FileNotFoundError):
            purge = self._purge_mark.read_text().strip()
            return purge if purge and self._repository.contains(head, purge) else None
        return None

    def _pushed(self, mirror: Mirror) -> Pushed:
        with suppress(FileNotFoundError, ValidationError):
            if (pushed := Pushed.model_validate_json(self._record.read_bytes())).to == mirror.shown:
                return pushed
        return Pushed(to=mirror.shown)

    async def _remember(self, pushed: Pushed) -> None:
        # Its folder is never made here: the writer knows by it that the wiki is still in place.
        if self._record.parent.is_dir():
            await asyncio.to_thread(write_private, self._record, pushed.model_dump_json(), durable=True)

    def _is_setting_unchanged(self) -> bool:
        with suppress(OfficeError, OSError):
            return self._setting.read() == self._mirror
        return True
