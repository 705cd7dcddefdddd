"""Members and channels. One aggregate, since each refers to the other, and it changes seldom."""

from dataclasses import dataclass, field, replace
from typing import assert_never

from wuphf_domain.errors import Conflict, Invalid, NotFound
from wuphf_domain.payloads import Payload, Value
from wuphf_domain.text import Slug, one_line

ROSTER_SUBJECT = "office.roster"
OWNER = "you"
SYSTEM = "system"
_DM_PREFIX = "dm-"


def is_person(actor: str) -> bool:
    return actor == OWNER


class Member(Value):
    slug: Slug
    name: str
    role: str


class Channel(Value):
    slug: Slug
    name: str
    description: str = ""
    members: tuple[str, ...]

    @property
    def dm_agent(self) -> str | None:
        """The agent at the other end, if this is one of the owner's DMs."""
        return self.members[0] if self.slug.startswith(_DM_PREFIX) else None


class OfficeOpened(Payload):
    TYPE = "wuphf.office.opened.v1"

    pack: str
    lead: str
    members: tuple[Member, ...]
    channels: tuple[Channel, ...]

    @property
    def subject(self) -> str:
        return ROSTER_SUBJECT

    def describe(self) -> str:
        return f"opened the office with {', '.join(member.slug for member in self.members)}"


class ChannelCreated(Payload):
    TYPE = "wuphf.channel.created.v1"

    channel: Channel
    request_id: str

    @property
    def subject(self) -> str:
        return ROSTER_SUBJECT

    def describe(self) -> str:
        return f"created #{self.channel.slug}"


RosterEvent = OfficeOpened | ChannelCreated


@dataclass(frozen=True)
class Roster:
    pack: str = ""
    lead: str = ""
    members: dict[str, Member] = field(default_factory=dict)
    rooms: dict[str, Channel] = field(default_factory=dict)
    created_by_request: dict[str, Channel] = field(default_factory=dict)

    @property
    def channels(self) -> dict[str, Channel]:
        """The rooms, then the owner's DM with each member."""
        dms = (
            Channel(slug=_DM_PREFIX + m.slug, name=m.name, members=(m.slug,)) for m in self.members.values()
        )
        return self.rooms | {dm.slug: dm for dm in dms}

    def channel(self, slug: str) -> Channel:
        if not (channels := self.channels):
            raise NotFound("This office has no channels yet. `wuphf up` opens it with a team.")
        if slug not in channels:
            raise NotFound(f"There is no channel '{one_line(slug, 64)}'. Channels: {', '.join(channels)}.")
        return channels[slug]


def create_channel(roster: Roster, channel: Channel, request_id: str) -> ChannelCreated | None:
    if request_id in roster.created_by_request:
        return None
    if not roster.members:
        raise Conflict("This office has no team yet. `wuphf up` opens it with one.")
    if channel.slug.startswith(_DM_PREFIX):
        raise Invalid(f"Names that start with '{_DM_PREFIX}' are kept for DMs.")
    if channel.slug in roster.rooms:
        raise Conflict(f"The channel '{channel.slug}' already exists.")
    if strangers := [slug for slug in channel.members if slug not in roster.members]:
        raise NotFound(f"There is no member '{strangers[0]}'. Members: {', '.join(roster.members)}.")
    return ChannelCreated(channel=as_created(roster, channel), request_id=request_id)


def as_created(roster: Roster, channel: Channel) -> Channel:
    """The lead is in every room, since it answers whatever names no one else."""
    members = tuple(dict.fromkeys((roster.lead, *(channel.members or roster.members))))
    return channel.model_copy(update={"members": members})


def evolve(roster: Roster, event: RosterEvent) -> Roster:
    match event:
        case OfficeOpened():
            return Roster(
                pack=event.pack,
                lead=event.lead,
                members={member.slug: member for member in event.members},
                rooms={channel.slug: channel for channel in event.channels},
            )
        case ChannelCreated(channel=channel):
            return replace(
                roster,
                rooms=roster.rooms | {channel.slug: channel},
                created_by_request=roster.created_by_request | {event.request_id: channel},
            )
        case _:
            assert_never(event)
