"""Deciding on changes to members and channels."""

from typing import Any, Literal

from pydantic import Field

from wuphf_domain.errors import Conflict, Invalid, KeyReused, validated
from wuphf_domain.ids import derive_id
from wuphf_domain.office.roster import (
    DM_PREFIX,
    KEPT_NAMES,
    Channel,
    ChannelChanged,
    Member,
    MemberChanged,
    Roster,
    with_presence,
)
from wuphf_domain.payloads import Value

MOST_MEMBERS, MOST_CHANNELS = 40, 200

Action = Literal["create", "update", "remove"]
Presence = Literal["add", "remove", "disable", "enable"]


class _Order(Value):
    request_id: str

    def is_done(self, roster: Roster) -> bool:
        if not roster.members:
            raise Conflict("This office has no team yet. `wuphf up` opens it with one.")
        if (earlier := roster.by_request.get(self.request_id)) and earlier.digest != self.stamp["digest"]:
            raise KeyReused
        return earlier is not None

    @property
    def stamp(self) -> dict[str, Any]:
        return {"request_id": self.request_id, "digest": derive_id(self.model_dump_json())[:12]}


class MemberOrder(_Order):
    action: Action
    slug: str
    fields: dict[str, Any] = Field(default_factory=dict)

    def decide(self, roster: Roster) -> MemberChanged | None:
        if self.is_done(roster):
            return None
        if self.action == "create":
            if self.slug in roster.members or self.slug in KEPT_NAMES:
                raise Conflict(f"The name '{self.slug}' is taken. Choose another.")
            if len(roster.members) == MOST_MEMBERS:
                raise Invalid(f"An office has at most {MOST_MEMBERS} members, since each is told of all.")
            member = validated(Member, {"slug": self.slug, "name": self.slug, **self.fields})
            return MemberChanged(change="added", member=member, **self.stamp)
        member = validated(Member, dict(roster.member(self.slug)) | self.fields)
        if member.slug == roster.lead and (self.action == "remove" or member.disabled):
            raise Conflict(f"@{member.slug} leads the team, which needs it. `/pause` stops its turns.")
        change: Literal["removed", "changed"] = "removed" if self.action == "remove" else "changed"
        return MemberChanged(change=change, member=member, **self.stamp)


class ChannelOrder(_Order):
    action: Action
    slug: str
    fields: dict[str, Any] = Field(default_factory=dict)

    def decide(self, roster: Roster) -> ChannelChanged | None:
        if self.is_done(roster):
            return None
        if self.action == "create":
            if self.slug.startswith(DM_PREFIX):
                raise Invalid(f"Names that start with '{DM_PREFIX}' are kept for DMs.")
            if self.slug in roster.rooms:
                raise Conflict(f"The channel '{self.slug}' already exists.")
            if len(roster.rooms) == MOST_CHANNELS:
                raise Invalid(f"An office has at most {MOST_CHANNELS} channels. Remove one first.")
            channel = validated(Channel, {"slug": self.slug, "name": self.slug, **self.fields})
            return ChannelChanged(change="added", channel=staffed(roster, channel), **self.stamp)
        room = _room(roster, self.slug)
        if self.action == "update":
            channel = staffed(roster, validated(Channel, dict(room) | self.fields))
            return ChannelChanged(change="changed", channel=channel, **self.stamp)
        if room.slug == roster.main_room:
            raise Conflict(f"#{room.slug} is where the office speaks, and cannot be removed.")
        return ChannelChanged(change="removed", channel=room, **self.stamp)


class PresenceOrder(_Order):
    action: Presence
    channel: str
    slug: str

    def decide(self, roster: Roster) -> ChannelChanged | None:
        if self.is_done(roster):
            return None
        room, slug = _room(roster, self.channel), roster.member(self.slug).slug
        if slug == roster.lead and self.action in ("remove", "disable"):
            raise Conflict(f"@{slug} is in every channel, since it answers whatever names no one else.")
        room = with_presence(
            room, slug, is_member=self.action != "remove", is_disabled=self.action == "disable"
        )
        return ChannelChanged(change="changed", channel=room, **self.stamp)


def staffed(roster: Roster, channel: Channel) -> Channel:
    """With everyone, if it names no one, and always with the lead."""
    slugs = (roster.member(each).slug for each in channel.members or roster.members)
    return channel.model_copy(update={"members": tuple(dict.fromkeys((roster.lead, *slugs)))})


def _room(roster: Roster, slug: str) -> Channel:
    if (channel := roster.channel(slug)).dm_agent:
        raise Invalid("A DM cannot be changed: it is between the owner and one agent.")
    return channel
