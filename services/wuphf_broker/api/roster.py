"""Members and channels."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from wuphf_broker.api.bodies import Body
from wuphf_broker.api.dependencies import AsCommand, WithParts
from wuphf_broker.api.reader import AsReader, Reader
from wuphf_broker.parts import Parts
from wuphf_broker.team import staff
from wuphf_domain.office.messages import StatusSet, status_subject
from wuphf_domain.office.roster import Channel, Instructions, Member, ModelChoice, Name, Research, Role
from wuphf_domain.office.staffing import (
    MOST_MEMBERS,
    Action,
    ChannelOrder,
    MemberOrder,
    Presence,
    PresenceOrder,
)
from wuphf_domain.text import Slug, Text

router = APIRouter(tags=["office"])


class Channels(BaseModel):
    channels: list[Channel]


class _Change(Body):
    action: Action = "create"
    slug: Slug

    def given(self) -> dict[str, object]:
        return self.model_dump(exclude={"action", "slug"}, exclude_none=True)


class ChannelChange(_Change):
    name: Name | None = None
    description: Text | None = Field(default=None, max_length=500)
    members: list[Slug] | None = Field(
        default=None, max_length=MOST_MEMBERS, description="Everyone, if empty"
    )


class MemberChange(_Change):
    name: Name | None = None
    role: Role | None = None
    instructions: Instructions | None = None
    expertise: list[Name] | None = None
    personality: Role | None = None
    provider: ModelChoice | None = None
    research: list[Research] | None = None
    mcp_servers: list[Slug] | None = None
    hears_outsiders: bool | None = None
    disabled: bool | None = None


class PresenceChange(Body):
    action: Presence
    channel: Text
    slug: Slug


class MemberAtWork(Member):
    working_in: str | None = Field(description="The channel of the turn that is running, if one is")
    working_in_thread: int | None
    status: str = Field(description="What it last said that it is doing")
    waiting: int = Field(description="Conversations that wait for a turn")
    held: list[str] = Field(description="What stops its other work, with how to go on")


class Members(BaseModel):
    lead: str
    members: list[MemberAtWork]


@router.get("/channels")
async def list_channels(reader: AsReader, parts: WithParts) -> Channels:
    """The rooms, then the owner's DM with each member, as `dm-{slug}`."""
    channels = (await parts.aggregates.roster()).channels.values()
    return Channels(channels=[each for each in channels if reader.sees_channel(each.slug)])


@router.post("/channels")
async def change_channel(change: ChannelChange, command: AsCommand, parts: WithParts) -> Channel:
    """An update keeps what it leaves out. A removed channel's history returns if it is made again."""
    order = ChannelOrder(request_id=command.id, action=change.action, slug=change.slug, fields=change.given())
    return await staff.change_channel(parts, command.origin, order)


@router.post("/channel-members")
async def change_presence(change: PresenceChange, command: AsCommand, parts: WithParts) -> Channel:
    """Nothing said in a channel wakes a member who is disabled there."""
    return await staff.change_channel(
        parts, command.origin, PresenceOrder(request_id=command.id, **dict(change))
    )


@router.get("/office-members")
async def list_members(reader: AsReader, parts: WithParts) -> Members:
    office = await parts.aggregates.roster()
    return Members(
        lead=office.lead, members=[await _at_work(reader, parts, each) for each in office.members.values()]
    )


@router.get("/members")
async def list_channel_members(reader: AsReader, parts: WithParts, channel: Text = "general") -> Members:
    office = await parts.aggregates.roster()
    members = [
        await _at_work(reader, parts, office.members[slug]) for slug in office.channel(channel).members
    ]
    return Members(lead=office.lead, members=members)


@router.post("/office-members")
async def change_member(change: MemberChange, command: AsCommand, parts: WithParts) -> Member:
    """An update keeps what it leaves out, and holds from the member's next turn."""
    order = MemberOrder(request_id=command.id, action=change.action, slug=change.slug, fields=change.given())
    return await staff.change_member(parts, command.origin, order)


async def _at_work(reader: Reader, parts: Parts, member: Member) -> MemberAtWork:
    desk = await parts.aggregates.desk(member.slug)
    wake = desk.running.wake if desk.running and reader.sees_channel(desk.running.wake.channel) else None
    place = {"working_in": wake and wake.channel, "working_in_thread": wake and wake.thread}
    if not reader.is_owner:
        introduced = member.model_dump(include={"slug", "name", "role", "expertise", "disabled"})
        return MemberAtWork.model_validate(introduced | place | {"status": "", "waiting": 0, "held": []})
    said, _ = await parts.aggregates.latest(status_subject(member.slug), StatusSet)
    return MemberAtWork(
        **dict(member) | place,
        status=said.status if said else "",
        waiting=len(desk.waiting),
        held=list(dict.fromkeys(each.stop.advice for each in desk.held)),
    )
