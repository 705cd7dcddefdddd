"""The office, as one transport sees it."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

from wuphf_bridge.notes import Notes
from wuphf_bridge.screening import Screen
from wuphf_bus.aggregates import Aggregates
from wuphf_bus.bus import Bus
from wuphf_bus.connections import Connections
from wuphf_bus.envelope import Origin
from wuphf_bus.live_config import LiveConfig
from wuphf_bus.settings import KeyedSettings
from wuphf_bus.vault import Vault
from wuphf_domain.bridges.crossing import Place, arrival_id, arriving
from wuphf_domain.bridges.links import LINKS_SUBJECT, Link, LinksChanged, Remote, links_in, move_link
from wuphf_domain.bridges.names import names_for
from wuphf_domain.ids import derive_id
from wuphf_domain.office.messages import Message, MessagePosted, chat_subject, notice
from wuphf_domain.office.roster import DM_PREFIX, OWNER, SYSTEM, is_human
from wuphf_domain.office.trust import trust_in

_NO_ANSWER = "I cannot answer just now. The owner has been told why."


@dataclass(frozen=True)
class Parts:
    """What all transports share."""

    bus: Bus
    aggregates: Aggregates
    config: LiveConfig
    screen: Screen
    connections: Connections
    notes: Notes
    settings: KeyedSettings

    @classmethod
    async def open(cls, bus: Bus, settings: KeyedSettings) -> Self:
        config = await LiveConfig.open(bus, settings)
        return cls(
            bus=bus,
            aggregates=Aggregates(bus),
            config=config,
            screen=Screen(bus, config, await Vault.open(bus, settings.secret_key)),
            connections=await Connections.open(bus),
            notes=await Notes.open(bus),
            settings=settings,
        )

    async def links(self) -> tuple[Link, ...]:
        return links_in((await self.aggregates.latest(LINKS_SUBJECT, LinksChanged))[0])

    async def change_links(
        self, decide: Callable[[Sequence[Link]], LinksChanged | None], actor: str = SYSTEM
    ) -> None:
        await self.aggregates.amend(LINKS_SUBJECT, LinksChanged, lambda e: decide(links_in(e)), Origin(actor))


@dataclass(frozen=True)
class Author:
    # What the far end never gives to anyone else.
    id: str
    name: str


@dataclass(frozen=True)
class Incoming:
    # The same each time that the far end delivers it, and no other message's on this link.
    id: str
    text: str
    # Needed on a channel's link. On a member's, the member speaks.
    author: Author | None = None
    # Members whom it addresses without naming them.
    tagged: tuple[str, ...] = ()
    # By default the link's channel, or where its member was last addressed.
    place: Place | None = None
    # On a member's link, for an answer: it continues the chain of what was asked, with no more trust.
    origin: Origin | None = None


class Office:
    def __init__(self, parts: Parts, transport: str) -> None:
        self.parts = parts
        self.transport = transport
        self.notes = parts.notes.of(transport)
        self.times_up = 0
        self.on_mended: Callable[[Link], None] = lambda _: None
        self._naming = asyncio.Lock()

    async def is_up(self, detail: str = "") -> None:
        self.times_up += 1
        await self.parts.connections.report(self.transport, "up", detail)

    async def is_refused(self, link: Link, why: str) -> None:
        """For what the far end says unasked. What `send` raises is shown anyway."""
        await self.parts.connections.report(link.connection, "refused", f"{link.describe()}: {why}")

    async def may_be_mended(self, link: Link) -> None:
        """What waits to go out is tried at once."""
        await self.parts.connections.forget(link.connection)
        self.on_mended(link)

    async def links(self) -> list[Link]:
        return [link for link in await self.parts.links() if link.transport == self.transport]

    async def link_to(self, remote_id: str) -> Link | None:
        """None for a chat that the owner has not connected, which must not be heard."""
        return next((link for link in await self.links() if link.remote.id == remote_id), None)

    async def move(self, link: Link, remote: Remote) -> None:
        await self.parts.change_links(lambda links: move_link(links, link, remote))

    async def hear(self, link: Link, incoming: Incoming) -> None:
        """Once this returns, the message is stored. A repeat within 24 hours stores nothing."""
        roster = await self.parts.aggregates.roster()
        place = incoming.place or await self.place_of(link)
        if place.channel not in roster.channels:
            place = _home_of(link)
        sender = link.member or await self._name_of(incoming.author or Author(link.remote.id, ""))
        text = await self.parts.screen.cleared(incoming.text)
        if link.member and place.thread:
            await self.notes.put(_spoke_in(link.member, place.thread), "yes")
        for part, message in enumerate(arriving(roster, place, sender, text, incoming.tagged)):
            origin = incoming.origin or Origin(sender)
            await self.parts.bus.append(message, origin, once=arrival_id(link, incoming.id, part))

    async def tell(self, place: Place, words: str, cause: str) -> None:
        """A notice in the office, which crosses no link. It is said once for each cause."""
        said = notice(place.channel, place.thread, words)
        await self.parts.bus.append(said, Origin(SYSTEM), once=derive_id(self.transport, "notice", cause))

    async def excuse(self, link: Link, message: Message, words: str, cause: str) -> None:
        """Why a message has not crossed or has no answer. Only the owner is shown notices."""
        place = Place.of(message)
        await self.tell(place, words, cause)
        if link.member and is_human(message.sender) and message.sender != OWNER:
            origin = Origin(link.member, trust=trust_in(message.sender))
            await self.hear(link, Incoming(f"excuse {message.id}", _NO_ANSWER, place=place, origin=origin))

    async def place_of(self, link: Link) -> Place:
        noted = link.member and await self.notes.of(link.id).get("addressed in")
        return Place.model_validate_json(noted) if noted else _home_of(link)

    async def note_addressed(self, link: Link, place: Place) -> None:
        await self.notes.of(link.id).put("addressed in", place.model_dump_json())

    async def has_spoken_in(self, member: str, place: Place) -> bool:
        """It must agree with the broker, which wakes no one else for a reply to this member."""
        if not place.thread:
            return False
        note, subject = _spoke_in(member, place.thread), chat_subject(place.channel)
        if noted := await self.notes.get(note):
            return noted == "yes"
        if not (first := await self.parts.bus.at(subject, MessagePosted, place.thread)):
            return False
        if first.payload.sender == member or not first.payload.said_at:
            return first.payload.sender == member
        # The thread was moved over from the original, so the bridge has not seen its replies come.
        later = (each.payload for each in await self.parts.bus.history(subject, MessagePosted, place.thread))
        has_spoken = any((each.sender, each.reply_to) == (member, place.thread) for each in later)
        await self.notes.put(note, "yes" if has_spoken else "no")
        return has_spoken

    async def _name_of(self, author: Author) -> str:
        """A name stays with the first who bore it, whatever anyone is called at the far end later."""
        people, bearer = self.notes.of("people"), derive_id(author.id)
        async with self._naming:
            if not (name := await people.get(f"name of {author.id}")):
                for name in names_for(author.name, author.id):
                    if await people.get(f"bearer of {name}") in (None, bearer):
                        break
                await people.put(f"bearer of {name}", bearer)
                await people.put(f"name of {author.id}", str(name))
        return f"{self.transport}:{name}"


def _spoke_in(member: str, thread: int) -> str:
    return f"{member} spoke in {thread}"


def _home_of(link: Link) -> Place:
    return Place(channel=link.channel or f"{DM_PREFIX}{link.member}")
