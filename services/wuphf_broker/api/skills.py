"""Skills. A playbook is one too."""

from typing import Annotated, Literal

from fastapi import APIRouter
from pydantic import BaseModel, Field

from wuphf_broker.api.bodies import Body
from wuphf_broker.api.dependencies import AsCommand, WithParts
from wuphf_broker.skills import run_round
from wuphf_domain.learning.adding import AddSkill, Draft, Install, InstallSkill
from wuphf_domain.learning.decisions import Decide, Digest, NotePublished, Reason
from wuphf_domain.learning.rounds import RoundReport
from wuphf_domain.learning.scanning import SCANNER
from wuphf_domain.learning.skills import Bundle, Skill, SkillDetail, Skills
from wuphf_domain.learning.standing import Decision, Status
from wuphf_domain.limits import URL_CHARACTERS
from wuphf_domain.text import Text

router = APIRouter(tags=["skills"])


class NewSkill(Body, Draft):
    action: Literal["create", "propose"] = Field(default="create", description="A proposal is not yet active")


class NewInstall(Body, Install):
    pass


class Grounds(Body):
    digest: Digest | None = Field(
        default=None, description="Of the text that was read. Another is a conflict"
    )
    reason: Reason = ""


class Publication(Body):
    url: Annotated[Text, Field(pattern=r"^https?://\S+$", max_length=URL_CHARACTERS)]


class OneSkill(BaseModel):
    skill: Skill


class Invoked(OneSkill):
    instructions: str
    attachments: list[str]


@router.get("/skills")
async def list_skills(parts: WithParts, status: Status | None = None) -> Skills:
    return Skills(skills=[each for each in await parts.library.skills() if status in (None, each.status)])


@router.post("/skills")
async def add_skill(new: NewSkill, command: AsCommand, parts: WithParts) -> OneSkill:
    """To edit one, write to its `path`."""
    fields = {"files": new.as_files(), "sources": new.sources, "is_proposal": new.action == "propose"}
    return OneSkill(skill=await command.on_library(parts, new).change(AddSkill, **fields))


@router.post("/skills/install")
async def install_skill(new: NewInstall, command: AsCommand, parts: WithParts) -> OneSkill:
    """The caller fetches the files, as `wuphf skills install` does. If they pass the guard, it is active."""
    return OneSkill(
        skill=await command.on_library(parts, new).change(InstallSkill, install=Install(**dict(new)))
    )


@router.post("/skills/scan")
async def scan_for_skills(command: AsCommand, parts: WithParts) -> RoundReport:
    """A round of the scanner now, whatever its cooldown."""
    return await run_round(parts, command.origin, command.id, SCANNER)


@router.get("/skills/{name}")
async def read_skill(name: str, parts: WithParts) -> SkillDetail:
    return await parts.library.detail(name)


@router.get("/skills/{name}/export")
async def export_skill(name: str, parts: WithParts) -> Bundle:
    return await parts.library.load(name)


@router.post("/skills/{name}/invoke")
async def invoke_skill(name: str, command: AsCommand, parts: WithParts) -> Invoked:
    """The approved text. It counts as a use."""
    bundle = await parts.library.load(name, ())
    await command.on_library(parts).note_use(bundle.skill.name)
    return Invoked(skill=bundle.skill, instructions=bundle.instructions, attachments=bundle.names)


@router.post("/skills/{name}/published")
async def note_published(name: str, where: Publication, command: AsCommand, parts: WithParts) -> OneSkill:
    return OneSkill(
        skill=await command.on_library(parts, where).change(NotePublished, name=name, url=where.url)
    )


@router.post("/skills/{name}/{decision}")
async def decide_on_skill(
    name: str, decision: Decision, command: AsCommand, parts: WithParts, grounds: Grounds | None = None
) -> OneSkill:
    request = command.on_library(parts, grounds := grounds or Grounds())
    return OneSkill(skill=await request.change(Decide, name=name, decision=decision, **dict(grounds)))
