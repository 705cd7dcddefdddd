"""Posting and reading messages, for people and agents alike."""

from collections.abc import Sequence

from wuphf_bus.aggregates import Aggregates
from wuphf_bus.bus import Bus
from wuphf_bus.consumers import Durable
from wuphf_bus.envelope import Origin
from wuphf_domain.errors import KeyReused
from wuphf_domain.office.messages import Message, MessagePosted, chat_subject, compose
from wuphf_store.database import Database
from wuphf_store.messages import read_messages

LOOKUPS = Durable("looker-up", "office.chat.*", MessagePosted, batch=64, concurrency=4)


class Chat:
    def __init__(self, bus: Bus, aggregates: Aggregates, database: Database) -> None:
        self._bus = bus
        self._aggregates = aggregates
        self._database = database

    async def post(
        self, origin: Origin, request_id: str, channel: str, content: str, tagged: Sequence[str] = ()
    ) -> int:
        message = compose(await self._aggregates.roster(), channel, origin.actor, content, tagged)
        return await self._append(origin, request_id, message)

    async def post_quietly(self, origin: Origin, request_id: str, channel: str, content: str) -> int:
        """For quoted text, in which a mention is to wake no one."""
        message = compose(await self._aggregates.roster(), channel, origin.actor, content)
        return await self._append(origin, request_id, message.model_copy(update={"tagged": ()}))

    async def _append(self, origin: Origin, request_id: str, message: MessagePosted) -> int:
        sequence = await self._bus.append(message, origin, once=request_id)
        # For a reused id the server stores nothing and still says yes, which would lose the message.
        stored = await self._bus.at(message.subject, MessagePosted, sequence)
        if stored is None or stored.payload != message:
            raise KeyReused
        return sequence

    async def read(
        self, channel: str, limit: int, since_id: int | None = None, before_id: int | None = None
    ) -> list[Message]:
        slug = (await self._aggregates.roster()).channel(channel).slug
        newest = await self._bus.last_sequence(chat_subject(slug))
        return await read_messages(
            self._database, slug, having_seen=newest, limit=limit, since_id=since_id, before_id=before_id
        )
