"""Bringing a skill's log up to its files, by whatever way those were changed."""

from contextlib import suppress
from typing import Any

from wuphf_domain.errors import Refusal
from wuphf_domain.learning.lesson_section import authors_text
from wuphf_domain.learning.library import Entry, Library, LibraryCommand
from wuphf_domain.learning.skill_files import header_of
from wuphf_domain.learning.standing import Edition, Origin, Standing
from wuphf_domain.learning.twins import overlap
from wuphf_domain.memory.editing import ARCHIVIST
from wuphf_domain.office.roster import OWNER, is_person
from wuphf_domain.payloads import Value
from wuphf_domain.text import decode, lines_of, mend
from wuphf_domain.wiki.archive import is_agent
from wuphf_domain.wiki.edits import Outcome
from wuphf_domain.wiki.front_matter import body_of, read_text
from wuphf_domain.wiki.notebooks import owner_of

_FORMER_DECISIONS = {"active": "approve", "disabled": "disable", "archived": "archive"}
# The share of lines that two texts must have in common.
_SAME_TEXT = 0.5


class Hand(Value):
    """The author of one commit."""

    actor: str
    # False for a commit by hand, or by the Go program. No agent of this office can make one.
    is_of_office: bool
    is_from_outside: bool = False
    # Those of the skill's files that it changed.
    paths: tuple[str, ...] = ()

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
        people = [hand.actor if hand.is_of_office else OWNER for hand in hands]
        return (agents or people or [ARCHIVIST])[-1]

    def _note_write(self, library: Library, entry: Entry) -> None:
        assert entry.edition
        content = library.instructions(entry.edition)
        former, promoted_from = (
            self._former_state(entry, content),
            read_text(decode(content), "promoted_from"),
        )
        writer, is_from_outside = self._provenance(library, entry)
        is_persons = is_person(writer) and is_person(owner_of(promoted_from) or OWNER)
        origin: Origin = "playbook" if entry.is_playbook else "person" if is_persons else "agent"
        articles = former.get("source_articles")
        sources = articles if isinstance(articles, list) else [promoted_from]
        library.note_write(
            entry,
            created_by=writer,
            origin="scanner" if articles else origin,
            is_from_outside=is_from_outside,
            sources=[mend(each) for each in sources if each and isinstance(each, str)],
        )
        if library.problem(entry.edition):
            return
        if isinstance(status := former.get("status"), str):
            if decision := _FORMER_DECISIONS.get(status):
                library.note(entry, decision, edition=entry.edition, reason="as the Go program left it")
        elif not entry.standing.has_unapproved_words and is_person(writer):
            library.note(
                entry, "approve", created_by=writer, edition=entry.edition, reason="a person's own edit"
            )

    def _provenance(self, library: Library, entry: Entry) -> tuple[str, bool]:
        """Whose words they are, and whether from outside. Moving or uncovering a text is not writing it."""
        assert entry.edition
        is_from_outside = any(hand.is_from_outside for hand in self.hands)
        if not is_person(self._writer):
            return self._writer, is_from_outside
        if (earlier := _earlier_life(library, entry)) and earlier.last_write:
            writer = earlier.last_write.created_by
            return ARCHIVIST if is_person(writer) else writer, is_from_outside or earlier.is_from_outside
        known = {
            path for each in (entry.standing.written, entry.standing.approved) if each for path in each.files
        }
        touched = {path for hand in self.hands for path in hand.paths}
        if any(path not in known and path not in touched for path in entry.edition.files):
            return ARCHIVIST, True
        return self._writer, is_from_outside

    def _former_state(self, entry: Entry, content: bytes) -> dict[str, Any]:
        """An agent of this office could give its own text any state."""
        is_brought_in = all(hand.is_persons or not hand.is_of_office for hand in self.hands)
        if self.hands and is_brought_in and not entry.standing.history:
            with suppress(Refusal):
                return dict(header_of(content).former_state)
        return {}


def _earlier_life(library: Library, entry: Entry) -> Standing | None:
    """A text that was not in force, of which this one is a renaming, or which is back after its removal."""
    assert entry.edition
    if entry.standing.written and not entry.standing.is_removed:
        return None
    shelves, words = library.view.shelves, _steps(library, entry.edition)
    gone = (library.entry(name).standing for name in shelves.without_text)
    for standing in (entry.standing, *gone):
        was_held = standing.status != "active" or standing.has_unapproved_words
        if was_held and standing.written and overlap(words, _steps(library, standing.written)) > _SAME_TEXT:
            return standing
    return None


def _steps(library: Library, edition: Edition) -> set[str]:
    text = decode(library.view.blob(edition.files[edition.path]) or b"")
    return {line.strip() for line in lines_of(body_of(authors_text(text)))} - {""}
