"""What is joined to what. All links are one aggregate, which stands whole in its last event."""

from collections.abc import Iterable, Sequence

from pydantic import Field

from wuphf_domain.errors import Conflict, NotFound
from wuphf_domain.office.roster import ChannelChanged, MemberChanged
from wuphf_domain.payloads import Payload, Value
from wuphf_domain.text import Slug, Text, one_line

BRIDGE = "bridge"
LINKS_SUBJECT = "office.bridges"
MOST_LINKS = 50


class Remote(Value):
    """A chat or a session at the far end."""

    id: Text = Field(min_length=1, max_length=500)
    title: Text = Field(default="", max_length=200)


class Link(Value):
    """It has a channel, all of whose talk crosses, or else a member, for whom the far end speaks."""

    id: Slug
    transport: Slug
    remote: Remote
    channel: Slug | None = None
    member: Slug | None = None
    since: int = Field(description="Only messages with a greater id go out")

    @property
    def connection(self) -> str:
        """Its name on the health page, while something is wrong with it alone."""
        return f"{self.transport}.{self.id}"

    def leads_to(self, transport: str, remote: Remote) -> bool:
        return (self.transport, self.remote.id) == (transport, remote.id)

    def takes_over(self, other: "Link", message_id: int) -> bool:
        """Whether this one, too, sends that message of the other's."""
        return self.id != other.id and self.channel == other.channel and message_id > self.since

    def describe(self) -> str:
        near = f"#{self.channel}" if self.channel else f"@{self.member}"
        return f"{near} and {self.transport}'s “{one_line(self.remote.title or self.remote.id, 80)}”"


class LinksChanged(Payload):
    TYPE = "wuphf.bridge.links-changed.v1"

    links: tuple[Link, ...]
    change: str

    @property
    def subject(self) -> str:
        return LINKS_SUBJECT

    def describe(self) -> str:
        return self.change


def links_in(last: LinksChanged | None) -> tuple[Link, ...]:
    return last.links if last else ()


def link_named(links: Sequence[Link], typed: str) -> Link:
    """By its id, or by its #channel or @member if that has only one."""
    word = typed.strip().lower()
    found = [each for each in links if word in (each.id, f"#{each.channel or ' '}", f"@{each.member or ' '}")]
    if not found:
        raise NotFound(f"There is no link '{one_line(typed, 64)}'. `/connect` lists them.")
    if len(found) > 1:
        raise Conflict(f"{word} has several links. Name one: {', '.join(each.id for each in found)}.")
    return found[0]


def check_room(links: Sequence[Link]) -> None:
    if len(links) >= MOST_LINKS:
        raise Conflict(f"An office has at most {MOST_LINKS} links. Remove one first.")


def add_link(links: Sequence[Link], new: Link) -> LinksChanged | None:
    for each in links:
        if each.id == new.id:
            return None
        if each.leads_to(new.transport, new.remote) or (new.member and each.member == new.member):
            raise Conflict(f"{each.describe()} are connected already. `/connect remove {each.id}` ends that.")
    check_room(links)
    return LinksChanged(links=(*links, new), change=f"connected {new.describe()}")


def remove_link(links: Sequence[Link], gone: Link) -> LinksChanged | None:
    if len(kept := tuple(each for each in links if each.id != gone.id)) == len(links):
        return None
    return LinksChanged(links=kept, change=f"disconnected {gone.describe()}")


def move_link(links: Sequence[Link], link: Link, remote: Remote) -> LinksChanged | None:
    """The far end has a new id or title. The link keeps its own id, and so its position."""
    if any(each.id != link.id and each.leads_to(link.transport, remote) for each in links):
        # The owner has connected it again under that id, and two links would echo each other.
        return remove_link(links, link)
    moved = tuple(e.model_copy(update={"remote": remote}) if e.id == link.id else e for e in links)
    return None if moved == tuple(links) else LinksChanged(links=moved, change=f"moved {link.describe()}")


def has_lost_its_end(link: Link, roster_events_since: Iterable[Payload]) -> bool:
    """Even if the name is in use again: what the owner connected was the old one."""
    for event in roster_events_since:
        match event:
            case ChannelChanged(change="removed", channel=channel) if channel.slug == link.channel:
                return True
            case MemberChanged(change="removed", member=member):
                if link.member == member.slug or link.channel == f"dm-{member.slug}":
                    return True
    return False
