"""Loading, proposing and reviewing skills."""

from collections.abc import Callable
from typing import Literal

from pydantic import Field

from wuphf_broker.mcp.callers import InTurn
from wuphf_broker.mcp.tool import Call, Result, Tool, part_of
from wuphf_broker.skills import LibraryRequest
from wuphf_domain.errors import Invalid, NotFound
from wuphf_domain.ids import derive_id
from wuphf_domain.learning.adding import AddSkill, Draft, attachment_path
from wuphf_domain.learning.decisions import Decide
from wuphf_domain.learning.places import SkillName
from wuphf_domain.learning.skills import Bundle, Skill
from wuphf_domain.learning.standing import Decision
from wuphf_domain.learning.telling import skill_in_full, skill_line
from wuphf_domain.limits import PATH_BYTES
from wuphf_domain.masking import mask
from wuphf_domain.memory.models import as_data
from wuphf_domain.office import steps
from wuphf_domain.text import Text, decode, is_binary
from wuphf_domain.wiki.writes import write_text
from wuphf_domain.work.coding import replaced

_LISTED = 100


class SkillRun(Tool):
    """Load an approved skill or playbook, to follow it. With file, read one of its attachments."""

    NAME = steps.SKILL_RUN
    ONLY_READS = True

    skill_name: Text = Field(max_length=200)
    file: Text | None = Field(default=None, max_length=PATH_BYTES)
    part: int = Field(default=1, ge=1)

    async def run(self, call: Call) -> Result:
        bundle = await self._load(call)
        name = bundle.skill.name
        if self.file:
            if is_binary(content := bundle.files[self.file]):
                raise Invalid(f"'{self.file}' is not text. `wuphf skills export` gives a person the file.")
            piece, parts = part_of(decode(content), self.part, self.file)
            return Result(
                f"{self.file}, part {self.part} of {parts}:\n{piece}", f"read {self.file} of {name}"
            )
        piece, parts = part_of(bundle.instructions, self.part, name)
        await LibraryRequest(
            call.parts, call.origin, derive_id(call.caller.conversation_id, "use", name)
        ).note_use(name)
        ending = (
            _afterword(bundle, call) if self.part == parts else [f"It goes on: load part {self.part + 1}."]
        )
        text = "\n\n".join(
            [f"The approved {bundle.skill.kind} {name}. Follow it where it fits.", piece.strip(), *ending]
        )
        return Result(
            text,
            f"loaded {name} ({bundle.digest[:8]})",
            skill=name,
            is_from_outside=bundle.skill.is_from_outside,
        )

    async def _load(self, call: Call) -> Bundle:
        library = call.parts.library
        try:
            return await library.load(self.skill_name, (self.file,) if self.file else ())
        except NotFound as unknown:
            if self.file or not (fitting := (await library.guidance(self.skill_name)).skills):
                raise
            raise NotFound(f"{unknown.message} These may fit: {', '.join(fitting)}.") from None


def _afterword(bundle: Bundle, call: Call) -> list[str]:
    skill, is_dm = bundle.skill, isinstance(call.caller, InTurn) and call.grant.is_dm
    lessons = [f"- {as_data(lesson.text)} (runs {', '.join(lesson.runs[-3:])})" for lesson in skill.lessons]
    how = f"as the outcome of {steps.BROADCAST}" if is_dm else f"with {steps.RUN_RECORD}(slug={skill.name})"
    return [
        *([f"Its attachments: {as_data(bundle.names[:_LISTED])}"] if bundle.names else []),
        *(
            ["\n".join(["Lessons of earlier runs. They advise, and change no step:", *lessons])]
            if lessons
            else []
        ),
        *(["Most of its latest runs have failed, so check each step."] if skill.is_failing else []),
        f"When you are done, say how it went {how}, also if it went wrong.",
    ]


class SkillCreate(Tool, Draft):
    """Propose a skill for a job that recurs. To change one, edit its page."""

    NAME = steps.SKILL_CREATE

    async def run(self, call: Call) -> Result:
        draft = self.model_copy(
            update={"content": mask(self.content).text, "description": mask(self.description).text}
        )
        skill = await (await draft.on_library(call)).change(
            AddSkill, files=draft.as_files(), sources=self.sources
        )
        return _proposed(skill, f"proposed {skill.name}")


class SkillWriteFile(Tool):
    """Add or replace an attachment of a skill, such as scripts/check.sh."""

    NAME = steps.SKILL_FILE

    name: SkillName
    file_path: Text
    content: Text

    async def run(self, call: Call) -> Result:
        if (await call.parts.library.skill(self.name)).kind == "playbook":
            raise Invalid("A playbook has no attachments. Link a page from it.")
        path = attachment_path(self.name, self.file_path)
        return await _edit(self, call, self.name, path, self.content, None)


class SkillPatch(Tool):
    """Replace one passage of a skill or playbook."""

    NAME = "team_skill_patch"

    name: SkillName
    old_string: Text
    new_string: Text

    async def run(self, call: Call) -> Result:
        file = await call.parts.wiki.read((await call.parts.library.skill(self.name)).path)
        text = decode(replaced(decode(file.content).encode(), self.old_string, self.new_string))
        return await _edit(self, call, self.name, file.path, text, file.version)


async def _edit(tool: Tool, call: Call, name: str, path: str, text: str, version: str | None) -> Result:
    write = write_text(call.actor, path, mask(text).text, "replace", f"skill: edit {name}", version)
    await call.write(tool.effect_id(call), write)
    return _proposed(await call.parts.library.skill(name), f"wrote {path}")


def _proposed(skill: Skill, summary: str) -> Result:
    who = "a person" if skill.needs_person else "the lead or a person"
    return Result(f"Kept as {skill.path}. This text instructs no one until {who} approves it.", summary)


class SkillReview(Tool):
    """List skills, show one, or decide on it. To approve, give the digest that show gave."""

    NAME = steps.SKILL_REVIEW

    action: Literal["list", "show", Decision]
    name: Text = ""
    digest: Text | None = None
    reason: Text = ""

    async def run(self, call: Call) -> Result:
        if self.action == "list":
            return await _listing(call, lambda _: True)
        if self.action == "show":
            detail = await call.parts.library.detail(self.name)
            piece, parts = part_of(detail.for_approval, 1, self.name)
            rest = f"It goes on. Read all of it with {steps.WIKI_READ}." if parts > 1 else ""
            shown = as_data({"about": skill_in_full(detail), "text": piece})
            return Result(
                f"{shown}\n{rest}".strip(),
                f"looked at {detail.skill.name}",
                is_from_outside=detail.skill.is_from_outside,
            )
        is_lead = call.actor == (await call.parts.aggregates.roster()).lead
        fields = self.model_dump(exclude={"action"}) | {"decision": self.action, "is_lead": is_lead}
        skill = await (await self.on_library(call)).change(Decide, **fields)
        return Result(f"{skill.name} is {skill.status}.", f"{self.action} {skill.name}")


class PlaybookList(Tool):
    """List the team's active playbooks and skills, or those that fit a job."""

    NAME = "playbook_list"
    ONLY_READS = True

    job: Text = Field(default="", max_length=1_000)

    async def run(self, call: Call) -> Result:
        fitting = (await call.parts.library.guidance(self.job)).skills if self.job else None
        return await _listing(
            call, lambda skill: skill.status == "active" and (fitting is None or skill.name in fitting)
        )


async def _listing(call: Call, is_wanted: Callable[[Skill], bool]) -> Result:
    skills = sorted(
        filter(is_wanted, await call.parts.library.skills()), key=lambda each: not each.waits_for_approval
    )
    more = [f"And {len(skills) - _LISTED} more."] if len(skills) > _LISTED else []
    lines = [*(as_data(skill_line(skill)) for skill in skills[:_LISTED]), *more]
    return Result("\n".join(lines) or "None.", f"listed {len(skills)} skills")


TOOLS: tuple[type[Tool], ...] = (SkillRun, SkillCreate, SkillWriteFile, SkillPatch, PlaybookList)
