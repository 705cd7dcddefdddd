"""Noticing what a person does in the wiki's folder, and having it committed once they pause."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from git import GitCommandError

from wuphf_bus.service import notify, together
from wuphf_domain.errors import Invalid, Unavailable
from wuphf_domain.text import one_line
from wuphf_domain.wiki.hand_edits import is_editors_own
from wuphf_git.checkout import Checkout
from wuphf_git.index_lock import is_being_changed
from wuphf_git.watching import Watch
from wuphf_wiki_writer.writer import Writer

log = logging.getLogger(__name__)

_HEAD_CHECK_SECONDS = 0.5


class ByHand:
    def __init__(self, checkout: Checkout, writer: Writer) -> None:
        self._checkout = checkout
        self._writer = writer
        self._watch = Watch(checkout.repository.root, self._is_a_persons, notify)
        self._has_staged = False
        self._last_failure = ""

    @property
    def checked_head(self) -> str | None:
        """The head, as far as the writer has looked it over. None while an edit waits for its commit."""
        return None if self._watch.is_behind else self._writer.head

    async def run(self, on_commit: Callable[[], None]) -> None:
        await together(self._watch_head(), self._watch_files(on_commit))

    def commit_edits(self) -> bool:
        """False if they have to wait. Blocking."""
        checkout = self._checkout
        if not checkout.is_in_place or checkout.obstacle():
            return False
        try:
            edited, staged = checkout.status.look()
            self._has_staged = bool(staged)
            if edited and is_being_changed(checkout.repository):
                return False
            # The lock would get in the person's way, so it is taken only if there is something to do.
            if edited or self._last_failure:
                self._writer.commit_edits(edited)
        except (Unavailable, GitCommandError, OSError) as error:
            if (failure := one_line(str(error), 500)) != self._last_failure:
                log.warning("Edits by hand wait: %s", failure)
            self._last_failure = failure
            return False
        self._last_failure = ""
        return True

    def _is_a_persons(self, path: str) -> bool:
        return not is_editors_own(path) and not self._checkout.work_tree.is_as_left(path)

    async def _watch_files(self, on_commit: Callable[[], None]) -> None:
        loop = asyncio.get_running_loop()

        def catch_up() -> bool:
            is_done = self.commit_edits()
            loop.call_soon_threadsafe(on_commit)
            return is_done

        # Its own thread, since it keeps it for good. Leaving waits for a commit that is under way.
        with ThreadPoolExecutor(1) as thread:
            try:
                await loop.run_in_executor(thread, self._watch.run, catch_up)
            finally:
                self._watch.stop()

    async def _watch_head(self) -> None:
        repository = self._checkout.repository
        while self._checkout.is_in_place:
            if repository.head() != self._writer.head:
                with suppress(Unavailable):
                    await asyncio.to_thread(self._writer.check_commits_by_hand, self._on_git_by_hand)
            await asyncio.sleep(_HEAD_CHECK_SECONDS)
        raise Invalid(
            f"The wiki at {repository.root} was replaced. The wiki-writer starts again on what is there."
        )

    def _on_git_by_hand(self) -> None:
        if self._has_staged:
            # Their commit may have left out part of a file that was theirs until now.
            self._watch.look_soon()
        else:
            # What a `git reset` leaves in the files is likely to be committed again by hand.
            self._watch.put_off_sweep()
