"""A whole skill coming in, in one commit: written by a person or an agent, or installed from a hub."""

from typing import Annotated

from pydantic import Field

from wuphf_domain.errors import Conflict
from wuphf_domain.learning import guard
from wuphf_domain.learning.library import Entry, Library, LibraryCommand
from wuphf_domain.learning.places import ENTRY_FILE, SKILLS, SkillName
from wuphf_domain.learning.playbooks import self_contained
from wuphf_domain.learning.skill_files import DESCRIPTION_CHARACTERS, check_attachment, check_files, compose
from wuphf_domain.learning.standing import Origin
from wuphf_domain.learning.twins import twin_of
from wuphf_domain.limits import PATH_BYTES, SKILL_FILES
from wuphf_domain.office.roster import is_person
from wuphf_domain.payloads import Binary, Value
from wuphf_domain.text import Text
from wuphf_domain.wiki.edits import Outcome
from wuphf_domain.wiki.front_matter import body_of

Place = Annotated[Text, Field(min_length=1, max_length=PATH_BYTES)]


class Draft(Value):
    name: SkillName
    description: Text = Field(
        min_length=1, max_length=DESCRIPTION_CHARACTERS, description="What it does, and when to use it"
    )
    content: Text = Field(description="The steps, in markdown")
    sources: tuple[Place, ...] = Field(default=(), max_length=20, description="Wiki paths or tasks")

    def as_files(self) -> dict[str, bytes]:
        return {ENTRY_FILE: compose(self.name, self.description, body_of(self.content))}


class Install(Value):
    files: dict[Text, Binary] = Field(max_length=SKILL_FILES, description="By path from the skill's folder")
    hub: Place
    revision: Text = Field(default="", max_length=64)
    replace: bool = Field(default=False, description="Also a skill that was edited, or came from elsewhere")


class AddSkill(LibraryCommand):
    TYPE = "wuphf.skill.add.v1"

    files: dict[str, Binary]
    sources: tuple[str, ...] = ()
    # A person may want a second look at their own draft.
    is_proposal: bool = False

    def carry_out(self, library: Library) -> Outcome:
        header, by_person = check_files(self.files), is_person(self.author)
        guard.check(self.files, "trusted" if by_person else "agent_created")
        entry = library.entry(header.name)
        if entry.edition:
            raise Conflict(f"{entry.name} exists already. Read '{entry.edition.path}', and edit that.")
        if not by_person and (twin := twin_of(library, header.name, header.description)):
            _refuse_twin(twin)
        origin: Origin = "person" if by_person else "agent"
        put_skill(
            library,
            entry,
            self.files,
            origin=origin,
            sources=self.sources,
            is_from_outside=self.is_from_outside,
        )
        if by_person and not self.is_proposal:
            library.note(entry, "approve", edition=entry.edition)
        return Outcome(f"skill: add {entry.name}", {"name": entry.name})


class InstallSkill(LibraryCommand):
    TYPE = "wuphf.skill.install.v1"

    install: Install

    def carry_out(self, library: Library) -> Outcome:
        new, files = self.install, self_contained(self.install.files)
        entry = library.entry(check_files(files).name)
        guard.check(files, "community")
        if entry.edition:
            self._check_replaceable(entry)
        before, last = entry.edition, entry.standing.install
        library.replace_files(entry, _in_wiki(entry, files))
        if entry.edition != before or entry.standing.has_edit or not last or last.hub != new.hub:
            library.note_write(entry, origin="hub", hub=new.hub, revision=new.revision, is_from_outside=True)
            library.note(entry, "approve", edition=entry.edition, reason="installed")
        if entry.standing.shelving:
            library.note(entry, "restore", reason="installed")
        return Outcome(f"skill: install {entry.name}", {"name": entry.name})

    def _check_replaceable(self, entry: Entry) -> None:
        assert entry.edition
        if entry.is_playbook:
            raise Conflict(f"The name {entry.name} is that of the playbook '{entry.edition.path}'.")
        last = entry.standing.install
        if self.install.replace:
            return
        if last is None or last.hub != self.install.hub:
            raise Conflict(f"{entry.name} exists already, and is not from this hub. `--replace` replaces it.")
        if last.edition and last.edition.digest != entry.edition.digest:
            raise Conflict(f"{entry.name} was edited since its install. `--replace` drops those edits.")


def put_skill(library: Library, entry: Entry, files: dict[str, bytes], **provenance: object) -> None:
    library.replace_files(entry, _in_wiki(entry, files))
    library.note_write(entry, **provenance)


def attachment_path(name: str, path: str) -> str:
    return f"{SKILLS}{name}/{check_attachment(path)}"


def _in_wiki(entry: Entry, files: dict[str, bytes]) -> dict[str, bytes]:
    beside = {attachment_path(entry.name, path): files[path] for path in sorted(files) if path != ENTRY_FILE}
    return {entry.edition.path if entry.edition else f"{SKILLS}{entry.name}.md": files[ENTRY_FILE], **beside}


def _refuse_twin(twin: Entry) -> None:
    if twin.edition:
        raise Conflict(f"{twin.name} does the same. Read '{twin.edition.path}', and edit that.")
    if rejection := twin.standing.shelving:
        why = f" Reason: {rejection.reason}" if rejection.reason else ""
        raise Conflict(f"{twin.name} did the same, and was rejected. Only the owner can restore it.{why}")
