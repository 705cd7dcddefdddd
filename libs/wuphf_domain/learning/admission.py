"""What a plain write of files must pass to change a skill or a playbook. Passing approves nothing."""

from wuphf_domain.errors import Conflict, Forbidden, Invalid, TooLarge
from wuphf_domain.learning import guard
from wuphf_domain.learning.guard import Trust
from wuphf_domain.learning.lesson_section import HEADING, archivists_lines
from wuphf_domain.learning.library import LibraryView
from wuphf_domain.learning.places import PLAYBOOKS, is_entry, is_playbook, text_owner
from wuphf_domain.learning.skill_files import header_of
from wuphf_domain.limits import SKILL_FILE_BYTES, SKILL_FILES, check_size
from wuphf_domain.office.roster import is_person
from wuphf_domain.text import decode
from wuphf_domain.wiki.promotion import APPROVALS
from wuphf_domain.wiki.writes import WikiWrite, apply


def check_admission(write: WikiWrite, wiki: LibraryView) -> None:
    for change in write.changes:
        if name := text_owner(change.path):
            old = wiki.content(change.path)
            new = apply(change.model_copy(update={"expected_version": None}), old)
            if new is not None and new != old:
                _check_file(wiki, name, change.path, old or b"", new, _trust_in(write))
        elif (
            is_playbook(change.path) and _trust_in(write) == "agent_created" and not wiki.version(change.path)
        ):
            raise Invalid(f"'{change.path}' would be no playbook. One is at {PLAYBOOKS}NAME.md.")


def _trust_in(write: WikiWrite) -> Trust:
    if not is_person(write.author):
        return "agent_created"
    # A promoted entry is committed by its approver, whoever wrote it.
    is_promotion = any(change.path.startswith(APPROVALS) for change in write.changes)
    return "community" if write.is_from_outside or is_promotion else "trusted"


def _check_file(wiki: LibraryView, name: str, path: str, old: bytes, new: bytes, trust: Trust) -> None:
    # An import keeps whatever it is given. What is no skill is then listed, with the reason.
    if trust != "community":
        check_size(f"'{path}'", len(new), SKILL_FILE_BYTES)
        if is_entry(path) and not is_playbook(path):
            header_of(new, path)
        if is_entry(path) and (taken := wiki.shelves.texts_of(name)) and not old:
            raise Conflict(
                f"The name {name} is that of '{taken[0]}'. Edit that file, or choose another name."
            )
    if trust == "agent_created" and is_playbook(path):
        forged = archivists_lines(decode(new)) - archivists_lines(decode(old))
        if forged:
            raise Forbidden(f'"{HEADING}" is written from the runs. Leave it as it is, and record a run.')
    guard.check({path: new}, trust, let_in=old)
    if trust == "agent_created" and not (is_entry(path) or old):
        _check_room_for_attachment(name, wiki.shelves.texts_of(name))


def _check_room_for_attachment(name: str, paths: list[str]) -> None:
    if not paths or is_playbook(paths[0]):
        raise Conflict(f"There is no skill {name} to attach a file to. Write the skill first.")
    if len(paths) >= SKILL_FILES:
        raise TooLarge(f"{name} has {SKILL_FILES} files, which is the limit.")
