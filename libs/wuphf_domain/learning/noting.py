"""Bringing a skill's log up to its files, by whatever way those were changed."""

from contextlib import suppress
from typing import Any

from wuphf_domain.errors import Refusal
from wuphf_domain.learning.library import Entry, Library, LibraryCommand
from wuphf_domain.learning.skill_files import header_of
from wuphf_domain.learning.standing import Origin
from wuphf_domain.memory.editing import ARCHIVIST
from wuphf_domain.office.roster import OWNER, is_person
from wuphf_domain.payloads import Value
from wuphf_domain.text import decode, mend
from wuphf_domain.wiki.archive import is_agent
from wuphf_domain.wiki.edits import Outcome
from wuphf_domain.wiki.front_matter import read_text
from wuphf_domain.wiki.notebooks import owner_of

_FORMER_DECISIONS = {"active": "approve", "disabled": "disable", "archived": "archive"}


class Hand(Value):
    """The author of one commit."""

    actor: str
    # False for a commit by hand, or by the Go program. No agent of this office can make one.
    is_of_office: bool
    is_from_outside: bool = False

    @property
    def is_persons(self) -> bool:
        return is_person(self.actor) if self.is_of_office else not is_agent(self.actor)


class NoteChange(LibraryCommand):
    """The wiki-writer sends it to itself. With no hands, it only compiles."""

    TYPE = "wuphf.skill.note-change.v1"

    name: str
    # Since the log's last row, oldest first.
    hands: tuple[Hand, ...] = ()

    def carry_out(self, library: Library) -> Outcome:
        entry = library.entry(self.name)
        if entry.standing.knows(entry.edition):
            library.compile(entry)
        elif entry.edition is None:
            library.note(entry, "remove", created_by=self._writer)
        else:
            self._note_write(library, entry)
        return Outcome(f"archivist: note the text of {self.name}", {})

    @property
    def _writer(self) -> str:
        """The archivist changes only lessons, and stands for an author who is not known."""
        hands = [hand for hand in self.hands if hand.actor != ARCHIVIST]
        agents = [hand.actor for hand in hands if not hand.is_persons]
        return agents[-1] if agents else OWNER if hands else ARCHIVIST

    def _note_write(self, library: Library, entry: Entry) -> None:
        assert entry.edition
        standing, content = entry.standing, library.instructions(entry.edition)
        former = self._former_state(entry, content)
        promoted_from = read_text(decode(content), "promoted_from")
        is_persons = is_person(self._writer) and is_person(owner_of(promoted_from) or OWNER)
        origin: Origin = "playbook" if entry.is_playbook else "person" if is_persons else "agent"
        articles = former.get("source_articles")
        library.note_write(
            entry,
            created_by=self._writer,
            origin="scanner" if articles else origin,
            is_from_outside=any(hand.is_from_outside for hand in self.hands),
            sources=[
                mend(each)
                for each in (articles if isinstance(articles, list) else [promoted_from])
                if each and isinstance(each, str)
            ],
        )
        if library.problem(entry.edition):
            return
        if isinstance(status := former.get("status"), str):
            if decision := _FORMER_DECISIONS.get(status):
                library.note(entry, decision, edition=entry.edition, reason="as the Go program left it")
        elif is_person(self._writer) and not standing.has_unapproved_words:
            library.note(
                entry, "approve", created_by=OWNER, edition=entry.edition, reason="a person's own edit"
            )

    def _former_state(self, entry: Entry, content: bytes) -> dict[str, Any]:
        if self.hands and not (entry.standing.history or any(hand.is_of_office for hand in self.hands)):
            with suppress(Refusal):
                return dict(header_of(content).former_state)
        return {}
