"""A skill as it is shown and loaded, and the questions about skills that the wiki-writer answers."""

from collections import Counter
from contextlib import suppress
from datetime import datetime
from typing import Literal

from pydantic import Field

from wuphf_domain.errors import Conflict, NotFound, Refusal
from wuphf_domain.learning import lessons, playbooks
from wuphf_domain.learning.comparing import awaiting_approval
from wuphf_domain.learning.guard import Finding, Verdict
from wuphf_domain.learning.lesson_section import authors_text
from wuphf_domain.learning.lessons import Lesson
from wuphf_domain.learning.library import Entry, Library
from wuphf_domain.learning.places import ENTRY_FILE, SkillName, attachment_name, is_playbook
from wuphf_domain.learning.runs import Run, is_failing, runs_of, uses_of
from wuphf_domain.learning.skill_files import portable
from wuphf_domain.learning.standing import Origin, Status, Step
from wuphf_domain.payloads import Binary, Payload, Value
from wuphf_domain.text import decode, one_line

LIBRARY_SUBJECT = "wiki.read.library"
_SHOWN_STEPS = 50


class Skill(Value):
    name: str
    kind: Literal["skill", "playbook"]
    path: str
    description: str = Field(description="Of the approved text, if there is one")
    status: Status
    digest: str = Field(description="Of what its files say now. An approval names it")
    has_unapproved_edit: bool
    is_from_outside: bool
    needs_person: bool = Field(description="Whether the lead may not approve it")
    verdict: Verdict
    problem: str = Field(description="Why its files are no skill, if they are not")
    origin: Origin
    created_by: str
    created_at: datetime | None
    edited_by: str
    sources: tuple[str, ...]
    hub: str
    revision: str
    approved_by: str | None
    approved_at: datetime | None
    published: tuple[str, ...]
    uses: int
    last_used_at: datetime | None
    outcomes: dict[str, int]
    success_rate: float | None
    is_failing: bool
    lessons: tuple[Lesson, ...]
    runs_since_lessons: int
    lessons_wanted_at: datetime | None

    @property
    def run_count(self) -> int:
        return sum(self.outcomes.values())

    @property
    def waits_for_approval(self) -> bool:
        return self.status == "proposed" or (self.status == "active" and self.has_unapproved_edit)

    def owes_lessons(self, threshold: int) -> bool:
        """Also when runs have been taken out of its log."""
        is_due = self.lessons_wanted_at is not None or not 0 <= self.runs_since_lessons < threshold
        return is_due and self.kind == "playbook" and self.status != "rejected"


class Skills(Value):
    skills: list[Skill]


class SkillDetail(Value):
    skill: Skill
    content: str = Field(description="What its file says now")
    attachments: list[str] = Field(description="Paths in the wiki")
    diff: str = Field(description="What an approval would add or change; for a new skill, its attachments")
    findings: list[Finding]
    history: list[Step]
    runs: list[Run] = Field(description="The latest, and those that a lesson rests on")

    @property
    def for_approval(self) -> str:
        return self.diff if self.skill.has_unapproved_edit else f"{self.content}\n{self.diff}".rstrip()


class Runs(Value):
    executions: list[Run]


class Bundle(Value):
    """An active skill's approved text, as a folder in the Agent Skills format."""

    skill: Skill
    digest: str
    names: list[str]
    files: dict[str, Binary]

    @property
    def instructions(self) -> str:
        is_compiled = playbooks.SOURCE_FILE in self.files.keys() - set(self.names)
        return decode(self.files[playbooks.SOURCE_FILE if is_compiled else ENTRY_FILE])


class LibraryQuestion(Payload):
    @property
    def subject(self) -> str:
        return LIBRARY_SUBJECT


class ListSkills(LibraryQuestion):
    TYPE = "wuphf.skill.list.v1"

    # Only this one.
    name: SkillName | None = None


class ReadSkill(LibraryQuestion):
    TYPE = "wuphf.skill.read.v1"

    name: SkillName


class ReadRuns(LibraryQuestion):
    """Of one skill; or else the latest that failed, of any."""

    TYPE = "wuphf.skill.read-runs.v1"

    name: SkillName | None = None


class LoadSkill(LibraryQuestion):
    TYPE = "wuphf.skill.load.v1"

    name: SkillName
    # Beside the instructions. None for all.
    attachments: tuple[str, ...] | None = None


def summary(library: Library, entry: Entry) -> Skill:
    assert entry.shown, "Only a skill that is there is summed up"
    standing, runs, uses = entry.standing, runs_of(library, entry), uses_of(library, entry.name)
    first, last, approval = standing.first_write, standing.last_write, standing.approval
    install, mark = standing.install, lessons.mark_of(library, entry, runs)
    description, outcomes = "", Counter(run.outcome for run in runs)
    with suppress(Refusal):
        description = library.description(standing.approved or entry.shown)
    return Skill(
        name=entry.name,
        kind="playbook" if entry.is_playbook else "skill",
        path=entry.shown.path,
        description=description,
        status=standing.status,
        digest=entry.shown.digest,
        has_unapproved_edit=bool(standing.approved and standing.approved.digest != entry.shown.digest),
        is_from_outside=standing.is_from_outside,
        needs_person=standing.needs_person,
        verdict=last.verdict if last else "safe",
        problem=library.problem(entry.shown),
        origin="hub" if install else (first and first.origin) or "agent",
        created_by=first.created_by if first else "",
        created_at=first.created_at if first else None,
        edited_by=last.created_by if last else "",
        sources=standing.sources,
        hub=install.hub if install else "",
        revision=install.revision if install else "",
        approved_by=approval.created_by if approval else None,
        approved_at=approval.created_at if approval else None,
        published=tuple(step.url for step in standing.history if step.url),
        uses=uses.count,
        last_used_at=uses.last_used_at,
        outcomes=outcomes,
        success_rate=round(outcomes["success"] / len(runs), 2) if runs else None,
        is_failing=is_failing(runs, (standing.approved or entry.shown).digest),
        lessons=lessons.on_page(library, entry, mark.lessons),
        runs_since_lessons=len(runs) - mark.run_count,
        lessons_wanted_at=mark.wanted_at,
    )


def detail(library: Library, name: str) -> SkillDetail:
    entry = library.find(name)
    assert entry.shown
    skill, approved = summary(library, entry), entry.standing.approved
    return SkillDetail(
        skill=skill,
        content=decode(library.instructions(entry.shown)),
        attachments=list(entry.shown.files)[1:],
        diff=awaiting_approval(library, approved, entry.shown),
        findings=library.findings(entry.shown),
        history=entry.standing.history[-_SHOWN_STEPS:],
        runs=lessons.shown_runs(runs_of(library, entry), skill.lessons),
    )


def load(library: Library, question: LoadSkill) -> Bundle:
    entry = library.find(question.name)
    if (edition := entry.in_force) is None:
        raise Conflict(f"{entry.name} is {entry.standing.status}, and only an active skill can be used.")
    content = library.instructions(edition)
    if is_playbook(edition.path):
        page = authors_text(decode(content))
        compiled = playbooks.compile_playbook(entry.name, edition.path, page, edition.digest, is_active=True)
        files = {ENTRY_FILE: compiled, playbooks.SOURCE_FILE: page.encode()}
    else:
        files = {ENTRY_FILE: portable(content, entry.name)}
    versions = {attachment_name(path): version for path, version in list(edition.files.items())[1:]}
    for name in versions if question.attachments is None else question.attachments:
        if name not in versions:
            raise NotFound(f"{entry.name} has no approved file '{one_line(name, 80)}'.")
        files[name] = library.blob(versions[name])
    return Bundle(skill=summary(library, entry), digest=edition.digest, names=list(versions), files=files)
