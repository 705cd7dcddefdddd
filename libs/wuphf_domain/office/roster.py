"""Members and channels. One aggregate, since each refers to the other, and it changes seldom."""

import re
from dataclasses import dataclass, field, replace
from typing import Annotated, Literal, assert_never

from pydantic import ConfigDict, Field

from wuphf_domain.errors import Invalid, NotFound
from wuphf_domain.office.runtimes import ProviderKind
from wuphf_domain.payloads import Payload, Value
from wuphf_domain.text import Slug, Text, one_line

ROSTER_SUBJECT = "office.roster"
OWNER = "you"
SYSTEM = "system"
EVERYONE = "all"
DM_PREFIX = "dm-"
# An actor's name says what it may do, so that a stored event keeps the standing with which it was made.
GUEST_PREFIX, MEMBER_PREFIX = "human:", "member:"
# Names that mean someone else in a mention, a setting or a commit.
KEPT_NAMES = frozenset((OWNER, SYSTEM, EVERYONE, "owner", "human", "archivist", "skill-scanner", "lead"))

_DM_OF_TWO = re.compile(r"(?:you|human)__(?P<second>.+)|(?P<first>.+)__(?:you|human)")

# A member's, short enough for the slug of its DM.
LONGEST_SLUG = 60
LONGEST_NAME, LONGEST_ROLE, LONGEST_MODEL = 80, 200, 200
LONGEST_INSTRUCTIONS, LONGEST_DESCRIPTION = 2000, 500
MOST_EXPERTISE = 12

MemberSlug = Annotated[Slug, Field(max_length=LONGEST_SLUG)]
Name = Annotated[Text, Field(min_length=1, max_length=LONGEST_NAME)]
Role = Annotated[Text, Field(max_length=LONGEST_ROLE)]
Instructions = Annotated[Text, Field(max_length=LONGEST_INSTRUCTIONS)]
Research = Literal["fetch", "search"]


def is_person(actor: str) -> bool:
    """The owner, or a teammate whom the owner has made a member: those whose word approves."""
    return actor == OWNER or actor.startswith(MEMBER_PREFIX)


def is_outsider(actor: str) -> bool:
    """A guest, as in `human:ana`, or someone in a bridged chat, as in `telegram:ana`."""
    return ":" in actor and not is_person(actor)


def is_human(actor: str) -> bool:
    return is_person(actor) or is_outsider(actor)


def is_dm(channel: str) -> bool:
    return channel.startswith(DM_PREFIX)


def is_open_to(channel: str, agent: str) -> bool:
    return not is_dm(channel) or channel == DM_PREFIX + agent


def named(actor: str) -> str:
    if actor == SYSTEM:
        return "the office"
    if actor == OWNER:
        return "the owner"
    if is_human(actor):
        place, _, name = actor.partition(":")
        standing = {GUEST_PREFIX: "a guest", MEMBER_PREFIX: "a teammate"}.get(f"{place}:", f"on {place}")
        return f"{name} ({standing})"
    return f"@{actor}"


class ModelChoice(Value):
    """What is left out is the office's."""

    model_config = ConfigDict(extra="forbid")

    kind: ProviderKind | None = None
    model: Text = Field(default="", max_length=LONGEST_MODEL)


class Member(Value):
    slug: MemberSlug
    name: Name
    # What its colleagues are told of it.
    role: Role = ""
    # What only it is told.
    instructions: Instructions = ""
    expertise: tuple[Name, ...] = Field(default=(), max_length=MOST_EXPERTISE)
    personality: Role = ""
    provider: ModelChoice = ModelChoice()
    research: tuple[Research, ...] = Field(default=(), max_length=2)
    mcp_servers: tuple[Slug, ...] = Field(default=(), max_length=12)
    bridge: Text = Field(
        default="", description="The transport that speaks for it. No runner takes its turns"
    )
    hears_outsiders: bool = Field(
        default=False, description="Guests and bridged chats may ask it even if it has a shell of its own"
    )
    disabled: bool = False


class Channel(Value):
    slug: Slug
    name: Name
    description: Text = Field(default="", max_length=LONGEST_DESCRIPTION)
    members: tuple[str, ...] = ()
    # Those whom nothing said here wakes.
    disabled: tuple[str, ...] = ()

    @property
    def dm_agent(self) -> str | None:
        """The agent at the other end, if this is one of the owner's DMs."""
        return self.members[0] if self.slug.startswith(DM_PREFIX) else None


class _RosterEvent(Payload):
    @property
    def subject(self) -> str:
        return ROSTER_SUBJECT


class OfficeOpened(_RosterEvent):
    TYPE = "wuphf.office.opened.v1"

    pack: str
    lead: str
    members: tuple[Member, ...]
    channels: tuple[Channel, ...]

    def describe(self) -> str:
        return f"opened the office with {', '.join(member.slug for member in self.members)}"


class _Change(_RosterEvent):
    change: Literal["added", "changed", "removed"]
    request_id: str
    # Tells a repeat from another request under the same id.
    digest: str


class MemberChanged(_Change):
    TYPE = "wuphf.member.changed.v1"

    member: Member

    def describe(self) -> str:
        return f"{self.change} @{self.member.slug}"


class ChannelChanged(_Change):
    TYPE = "wuphf.channel.changed.v1"

    channel: Channel

    def describe(self) -> str:
        return f"{self.change} #{self.channel.slug}"


RosterEvent = OfficeOpened | MemberChanged | ChannelChanged


@dataclass(frozen=True)
class Roster:
    pack: str = ""
    lead: str = ""
    members: dict[str, Member] = field(default_factory=dict)
    rooms: dict[str, Channel] = field(default_factory=dict)
    by_request: dict[str, MemberChanged | ChannelChanged] = field(default_factory=dict)

    @property
    def channels(self) -> dict[str, Channel]:
        """The rooms, then the owner's DM with each member."""
        dms = (
            Channel(slug=DM_PREFIX + m.slug, name=m.name, members=(m.slug,)) for m in self.members.values()
        )
        return self.rooms | {dm.slug: dm for dm in dms}

    @property
    def main_room(self) -> str:
        """Where the office says what concerns everyone. It cannot be removed."""
        return next(iter(self.rooms), "")

    def channel(self, typed: str) -> Channel:
        if not (channels := self.channels):
            raise NotFound("This office has no channels yet. `wuphf up` opens it with a team.")
        slug = typed.removeprefix("#").lower()
        if pair := _DM_OF_TWO.fullmatch(slug):
            slug = DM_PREFIX + (pair["first"] or pair["second"])
        if slug not in channels:
            raise NotFound(f"There is no channel '{one_line(typed, 64)}'. Channels: {', '.join(channels)}.")
        return channels[slug]

    def member(self, typed: str) -> Member:
        if (slug := typed.removeprefix("@").lower()) not in self.members:
            raise NotFound(f"There is no member '{one_line(typed, 64)}'. Members: {', '.join(self.members)}.")
        return self.members[slug]

    def assignee(self, typed: str) -> str:
        if (member := self.member(typed)).bridge:
            raise Invalid(f"@{member.slug} runs outside the office, and takes no tasks. Mention it instead.")
        return member.slug

    def at_work_in(self, channel: Channel) -> list[str]:
        present = (slug for slug in channel.members if slug not in channel.disabled)
        return [slug for slug in present if not self.members[slug].disabled]


def evolve(roster: Roster, event: RosterEvent) -> Roster:
    match event:
        case OfficeOpened():
            return Roster(
                pack=event.pack,
                lead=event.lead,
                members={member.slug: member for member in event.members},
                rooms={channel.slug: channel for channel in event.channels},
            )
        case MemberChanged():
            roster = _with_member(roster, event)
        case ChannelChanged(channel=channel):
            rooms = roster.rooms | {channel.slug: channel}
            if event.change == "removed":
                del rooms[channel.slug]
            roster = replace(roster, rooms=rooms)
        case _:
            assert_never(event)
    return replace(roster, by_request=roster.by_request | {event.request_id: event})


def with_presence(channel: Channel, slug: str, *, is_member: bool, is_disabled: bool = False) -> Channel:
    def listed(slugs: tuple[str, ...], is_in: bool) -> tuple[str, ...]:
        return tuple(each for each in dict.fromkeys((*slugs, slug)) if is_in or each != slug)

    return channel.model_copy(
        update={
            "members": listed(channel.members, is_member),
            "disabled": listed(channel.disabled, is_disabled),
        }
    )


def _with_member(roster: Roster, event: MemberChanged) -> Roster:
    slug = event.member.slug
    members, rooms = roster.members | {slug: event.member}, roster.rooms
    if event.change == "added":
        rooms = rooms | {roster.main_room: with_presence(rooms[roster.main_room], slug, is_member=True)}
    if event.change == "removed":
        del members[slug]
        rooms = {name: with_presence(room, slug, is_member=False) for name, room in rooms.items()}
    return replace(roster, members=members, rooms=rooms)
