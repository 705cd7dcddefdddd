"""Members and channels."""

from functools import partial

from fastapi import APIRouter
from pydantic import BaseModel, Field

from wuphf_broker.api.bodies import Body
from wuphf_broker.api.dependencies import AsCommand, WithParts
from wuphf_domain.errors import KeyReused
from wuphf_domain.office import roster
from wuphf_domain.office.roster import Channel, Member
from wuphf_domain.text import Slug, Text

router = APIRouter(tags=["office"])


class Channels(BaseModel):
    channels: list[Channel]


class NewChannel(Body):
    slug: Slug
    name: Text = Field(default="", max_length=80)
    description: Text = Field(default="", max_length=500)
    members: list[Slug] = Field(default=[], max_length=200, description="Everyone, if empty")


class MemberAtWork(Member):
    working_in: str | None = Field(description="The channel of the turn that is running, if one is")


class Members(BaseModel):
    lead: str
    members: list[MemberAtWork]


@router.get("/channels")
async def list_channels(parts: WithParts) -> Channels:
    """The rooms, then the owner's DM with each member, as `dm-{slug}`."""
    return Channels(channels=list((await parts.aggregates.roster()).channels.values()))


@router.post("/channels")
async def create_channel(new: NewChannel, command: AsCommand, parts: WithParts) -> Channel:
    channel = Channel(
        slug=new.slug, name=new.name or new.slug, description=new.description, members=tuple(new.members)
    )
    decide = partial(roster.create_channel, channel=channel, request_id=command.id)
    office = await parts.aggregates.change_roster(decide, command.origin)
    created = office.created_by_request[command.id]
    if created != roster.as_created(office, channel):
        raise KeyReused
    return created


@router.get("/office-members")
async def list_members(parts: WithParts) -> Members:
    office, members = await parts.aggregates.roster(), []
    for member in office.members.values():
        turn = (await parts.aggregates.desk(member.slug)).running
        members.append(MemberAtWork(**dict(member), working_in=turn.wake.channel if turn else None))
    return Members(lead=office.lead, members=members)
