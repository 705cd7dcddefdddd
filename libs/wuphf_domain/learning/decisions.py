"""Approving a skill, and taking it out of use and back. Only the lead or a person decides."""

from typing import Annotated

from pydantic import AfterValidator, Field, StringConstraints

from wuphf_domain.errors import Conflict, Forbidden, Invalid
from wuphf_domain.learning.lessons import show_lessons
from wuphf_domain.learning.library import Entry, Library, LibraryCommand, check_noted
from wuphf_domain.learning.places import SkillName
from wuphf_domain.learning.standing import Decision, Status
from wuphf_domain.masking import mask
from wuphf_domain.office.roster import is_person
from wuphf_domain.text import Text, one_line
from wuphf_domain.wiki.edits import Outcome

Digest = Annotated[str, StringConstraints(pattern="^[0-9a-fA-F]{6,16}$", to_lower=True)]
Reason = Annotated[
    Text, Field(max_length=1_000), AfterValidator(lambda text: one_line(mask(text).text, 1_000))
]

_WAY_BACK: dict[Status, Decision] = {"disabled": "enable", "archived": "restore", "rejected": "restore"}
_LEADS_TO: dict[Decision, tuple[Status, ...]] = {
    "disable": ("disabled",),
    "archive": ("archived",),
    "reject": ("rejected",),
    "enable": ("active", "proposed"),
    "restore": ("active", "proposed"),
}


class Decide(LibraryCommand):
    """A decision that has been made already changes nothing."""

    TYPE = "wuphf.skill.decide.v1"

    name: SkillName
    decision: Decision
    # Of the text that was read.
    digest: Digest | None = None
    reason: Reason = ""
    is_lead: bool = False

    def carry_out(self, library: Library) -> Outcome:
        check_noted(entry := library.find(self.name))
        assert entry.shown
        if self.digest and not entry.shown.digest.startswith(self.digest):
            raise Conflict(f"{self.name} has changed since it was read. Read it again, then decide.")
        self._check_authority(entry)
        if self.decision == "enable" and entry.standing.status == "proposed":
            raise Conflict(f"{self.name} is proposed. Approve it instead.")
        if self.decision == "approve":
            self._approve(library, entry)
        elif self.decision == "reject" and entry.standing.approval:
            self._reject_edit(library, entry)
        elif entry.standing.status not in _LEADS_TO[self.decision]:
            self._move(library, entry)
        return Outcome(f"skill: {self.decision} {self.name}", {})

    def _check_authority(self, entry: Entry) -> None:
        standing = entry.standing
        if is_person(self.author):
            return
        if not self.is_lead:
            raise Forbidden("Only the lead or a person decides on a skill.")
        if standing.shelving and is_person(standing.shelving.created_by):
            raise Forbidden(f"A person has {standing.status} {self.name}, so only a person can change that.")
        if self.decision in ("approve", "enable", "restore") and (why := standing.why_only_a_person):
            raise Forbidden(f"{why}, so only a person can {self.decision} {self.name}.")
        if self.decision == "approve" and not self.digest:
            raise Invalid("Give the digest of the text that you have read.")

    def _approve(self, library: Library, entry: Entry) -> None:
        standing = entry.standing
        if way_back := _WAY_BACK.get(standing.status):
            raise Conflict(f"{self.name} is {standing.status}. {way_back.capitalize()} it first.")
        assert entry.edition
        if problem := library.problem(entry.edition):
            raise Invalid(problem)
        if standing.approval is None or standing.has_edit:
            library.note(entry, "approve", edition=entry.edition, reason=self.reason)

    def _reject_edit(self, library: Library, entry: Entry) -> None:
        if not (entry.standing.has_edit and (approved := entry.standing.approved)):
            raise Conflict(f"Nothing of {self.name} waits for approval. Disable or archive it instead.")
        if entry.standing.has_persons_edit:
            raise Conflict(
                f"A person has edited {self.name} too, and a rejection would undo that. "
                "Take the agent's words out and approve the rest, or revert the page."
            )
        library.replace_files(entry, library.contents(approved))
        library.note(entry, "reject", reason=self.reason)
        library.note_write(entry, reason="back to the approved text")
        show_lessons(library, entry)

    def _move(self, library: Library, entry: Entry) -> None:
        standing = entry.standing
        if standing.status == "rejected" and self.decision not in ("enable", "restore"):
            raise Conflict(f"{self.name} is rejected. Restore it first.")
        if self.decision == "reject":
            library.replace_files(entry, {})
        elif standing.status == "rejected" and standing.written:
            library.replace_files(entry, library.contents(standing.written))
        library.note(entry, self.decision, reason=self.reason)


class NotePublished(LibraryCommand):
    TYPE = "wuphf.skill.note-published.v1"

    name: SkillName
    url: str

    def carry_out(self, library: Library) -> Outcome:
        check_noted(entry := library.find(self.name))
        if all(step.url != self.url for step in entry.standing.history):
            library.note(entry, "publish", url=self.url)
        return Outcome(f"skill: {self.name} is published", {})
