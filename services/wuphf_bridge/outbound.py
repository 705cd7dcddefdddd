"""One link's messages on their way out. Each link has its own position, so none waits for another."""

import asyncio

from pydantic import BaseModel

from wuphf_bridge.office import Incoming
from wuphf_bridge.persisting import Setbacks
from wuphf_bridge.transport import Outgoing, Transport, Undeliverable
from wuphf_bus.draining import Drain
from wuphf_bus.envelope import Recorded
from wuphf_bus.faults import patiently
from wuphf_bus.following import follow
from wuphf_bus.streams import OFFICE
from wuphf_domain.bridges.crossing import Place, addresses, came_by, for_a_chat
from wuphf_domain.bridges.links import Link
from wuphf_domain.ids import derive_id
from wuphf_domain.office.messages import Message, MessagePosted, chat_subject
from wuphf_domain.office.own_shells import why_closed
from wuphf_domain.payloads import Payload

_READ_SECONDS = 5


class _Position(BaseModel):
    through: int
    # Of the message that is half sent: its id, and how many of its parts are out.
    begun: tuple[int, int] = (0, 0)


class Outbound:
    def __init__(self, transport: Transport, link: Link, drain: Drain) -> None:
        self._transport = transport
        self._drain = drain
        self._office = transport.office
        self._parts = transport.office.parts
        self._link = link
        self._notes = transport.office.notes.of(link.id)
        self._position = _Position(through=link.since)
        self._has_failed = False
        self.setbacks = Setbacks(self._parts, link.connection)

    async def run(self) -> None:
        """After a failure it reads the stream again, so that nothing goes out that was purged meanwhile."""
        await patiently(self._find_position)
        while True:
            try:
                await self._follow()
            except Exception as error:
                self._has_failed = True
                await self.setbacks.sit_out(error, f"{self._link.describe()}: ")

    async def _find_position(self) -> None:
        if noted := await self._notes.get("position"):
            self._position = _Position.model_validate_json(noted)
        # A backup reads the notes later than the stream.
        if self._position.through > (head := await self._parts.bus.head(OFFICE)):
            await self._reach(_Position(through=head))

    async def _follow(self) -> None:
        subject = chat_subject(self._link.channel or "*")
        async with follow(self._parts.bus, OFFICE, self._position.through, subject) as follower:
            while True:
                stretch = await follower.read(_READ_SECONDS)
                for event in stretch.events:
                    if message := await self._leaving(event):
                        await self._deliver(message)
                if stretch.through > self._position.through:
                    await self._reach(_Position(through=stretch.through))
                if self._has_failed:
                    await self._is_well()

    async def _leaving(self, event: Recorded[Payload]) -> Message | None:
        posted = event.payload
        if not isinstance(posted, MessagePosted) or posted.said_at or came_by(self._link, event.envelope.id):
            return None
        if self._link.member:
            text = posted.content if await self._is_for(self._link.member, posted, event) else None
        else:
            text = for_a_chat(posted)
        if text is None:
            return None
        content = await self._parts.screen.cleared(text)
        return posted.recorded(event.sequence, event.envelope.time).model_copy(update={"content": content})

    async def _is_for(self, member: str, posted: MessagePosted, event: Recorded[Payload]) -> bool:
        roster, config = await self._parts.aggregates.roster(), await self._parts.config.current()
        place = Place.of(posted)
        has_spoken = await self._office.has_spoken_in(member, place)
        if not addresses(member, posted, roster, config, has_spoken_there=has_spoken):
            return False
        # No budget of the office's would stop two such members who answer each other.
        if any(posted.sender == each.member for each in await self._parts.links()):
            return False
        if why := why_closed(roster.members[member], event.envelope.trust):
            # In the member's name, since a guest is shown no notice.
            refusal = Incoming(
                f"closed {event.sequence}", why, place=place, origin=event.envelope.effect_by(member)
            )
            await self._office.hear(self._link, refusal)
            # Or a later failure would have it read again, when the member may have been opened.
            await self._reach(_Position(through=event.sequence))
            return False
        await self._office.note_addressed(self._link, place)
        return True

    async def _deliver(self, message: Message) -> None:
        begun, sent = self._position.begun
        try:
            for number, text in enumerate(self._transport.parts(message)):
                if begun != message.id or number >= sent:
                    outgoing = Outgoing(derive_id(self._link.id, message.id, number), text, message)
                    await self._send(
                        outgoing, _Position(through=message.id - 1, begun=(message.id, number + 1))
                    )
        except Undeliverable as cause:
            why = f"Message {message.id} did not cross between {self._link.describe()}: {cause}"
            await self._office.excuse(self._link, message, why, f"{self._link.id} {message.id}")
        await self._reach(_Position(through=message.id))

    async def _send(self, outgoing: Outgoing, then: _Position) -> None:
        """A stop waits for it, so that what was sent is not sent again after the next start."""
        of_service, of_transport = self._parts.bus.drain, self._drain
        if of_service.begun.is_set() or of_transport.begun.is_set():
            await asyncio.Future()
        with of_service.busy(), of_transport.busy():
            await self._send_once(outgoing)
            await self._reach(then)
        await self._is_well()

    async def _is_well(self) -> None:
        self._has_failed = False
        self.setbacks.start_afresh()
        await self._parts.connections.forget(self._link.connection)

    async def _send_once(self, outgoing: Outgoing) -> None:
        """To where the link leads now. One that has just been removed gets nothing more."""
        for link in await self._office.links():
            if link.id == self._link.id:
                self._link = link
                await self._transport.send(link, outgoing)

    async def _reach(self, position: _Position) -> None:
        self._position = position
        await patiently(lambda: self._notes.put("position", position.model_dump_json()))
