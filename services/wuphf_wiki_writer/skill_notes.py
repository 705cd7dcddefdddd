"""Finding the skills whose log or compiled file is behind, and who has changed them.

It goes by commits alone, so a page write, an import, a promotion and an edit by hand are all one case.
"""

import logging
from collections import defaultdict
from collections.abc import Collection
from datetime import UTC, datetime

from wuphf_domain.errors import Refusal
from wuphf_domain.learning.library import Library
from wuphf_domain.learning.noting import Hand, NoteChange
from wuphf_domain.learning.places import PLAYBOOKS, RECORDS, SKILLS, Records, record_owner, text_owner
from wuphf_domain.memory.editing import ARCHIVIST
from wuphf_domain.wiki.addresses import actor_of
from wuphf_git.repository import Repository
from wuphf_wiki_writer.draft import Draft
from wuphf_wiki_writer.ledger import DRAWN_FROM, RESTORES, WRITE_ID

log = logging.getLogger(__name__)


class SkillNotes:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        # The last commit at which no log was behind. History before it need not be read.
        self._since: str | None = None
        self._behind: set[str] = set()

    def owed(self, draft: Draft, head: str) -> list[NoteChange]:
        now, owed = datetime.now(UTC), []
        for name in sorted(draft.changed_skills):
            note = NoteChange(author=ARCHIVIST, at=now, name=name)
            try:
                entry = Library(draft, ARCHIVIST, now).entry(name)
                (self._behind.discard if entry.standing.knows(entry.edition) else self._behind.add)(name)
                if name in self._behind or note.plan(draft)[0].changes:
                    owed.append(note)
            except Refusal as refusal:
                log.warning("The skill %s cannot be read: %s", name, refusal.message)
        if not self._behind:
            self._since = head
        hands = self._hands(head, self._behind) if any(note.name in self._behind for note in owed) else {}
        return [note.model_copy(update={"hands": tuple(hands.get(note.name, ()))}) for note in owed]

    def _hands(self, head: str, names: Collection[str]) -> dict[str, list[Hand]]:
        since = [f"^{self._since}"] if self._since and self._repository.contains(head, self._since) else []
        hands: dict[str, list[Hand]] = defaultdict(list)
        for commit in self._repository.log(
            head, *since, with_paths=True, touching=(SKILLS, PLAYBOOKS, RECORDS)
        ):
            hand = Hand(
                actor=actor_of(commit.author_email),
                is_of_office=WRITE_ID in commit.trailers or RESTORES in commit.trailers,
                is_from_outside=DRAWN_FROM in commit.trailers,
            )
            touched: dict[str, list[str]] = defaultdict(list)
            for path in commit.paths:
                if (name := text_owner(path)) and name in names:
                    touched[name].append(path)
            for name, paths in touched.items():
                hands[name].append(hand.model_copy(update={"paths": tuple(paths)}))
            for path in commit.paths if hand.is_of_office else ():
                if (name := record_owner(path)) and path == Records(name).log:
                    hands.pop(name, None)
        return hands
