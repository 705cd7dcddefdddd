"""Posting and reading messages, for people and agents alike."""

import asyncio
from collections.abc import Mapping, Sequence
from contextlib import AbstractAsyncContextManager, suppress

from wuphf_broker.back_pressure import ChatBacklog
from wuphf_bus.aggregates import Aggregates
from wuphf_bus.bus import Bus
from wuphf_bus.envelope import Origin
from wuphf_domain.errors import Invalid, NotFound, Unavailable
from wuphf_domain.office.commands import command_in, holds_secret
from wuphf_domain.office.messages import (
    Message,
    MessagePosted,
    Reacted,
    Thread,
    chat_subject,
    checked_emoji,
    compose,
    reaction_subject,
)
from wuphf_domain.office.roster import is_human
from wuphf_domain.work.requests import Request, looks_like_a_secret
from wuphf_store.database import Connection, Database
from wuphf_store.messages import count_unread, read_messages, read_threads
from wuphf_store.positions import having_seen
from wuphf_store.work import read_requests, work_rows


class Chat:
    def __init__(self, bus: Bus, aggregates: Aggregates, database: Database, backlog: ChatBacklog) -> None:
        self.backlog = backlog
        self._bus = bus
        self._aggregates = aggregates
        self._database = database

    async def post(
        self,
        origin: Origin,
        request_id: str,
        channel: str,
        content: str,
        tagged: Sequence[str] = (),
        reply_to: int | None = None,
    ) -> int:
        return await self.append(
            origin, request_id, await self.composed(origin, channel, content, tagged, reply_to)
        )

    async def composed(
        self, origin: Origin, channel: str, content: str, tagged: Sequence[str], reply_to: int | None
    ) -> MessagePosted:
        """Threads are flat: a reply to a reply joins the same thread."""
        message = compose(await self._aggregates.roster(), channel, origin.actor, content, tagged, reply_to)
        if is_human(origin.actor):
            await self._keep_secrets_out(message)
        if reply_to and (thread := (await self._find(message.channel, reply_to)).reply_to):
            return message.model_copy(update={"reply_to": thread})
        return message

    async def append(self, origin: Origin, request_id: str, message: MessagePosted | Reacted) -> int:
        return await self._bus.append_once(message, origin, request_id)

    async def react(
        self,
        origin: Origin,
        request_id: str,
        channel: str,
        message_id: int,
        emoji: str,
        *,
        remove: bool = False,
    ) -> None:
        slug = (await self._aggregates.roster()).channel(channel).slug
        await self._find(slug, message_id)
        reacted = Reacted(
            channel=slug,
            message_id=message_id,
            sender=origin.actor,
            emoji=checked_emoji(emoji),
            is_taken_back=remove,
        )
        await self.append(origin, request_id, reacted)

    async def read(
        self,
        channel: str,
        limit: int,
        since_id: int | None = None,
        before_id: int | None = None,
        thread: int | None = None,
        only_shared: bool = False,
    ) -> list[Message]:
        slug = (await self._aggregates.roster()).channel(channel).slug
        async with await self._rows(slug) as rows:
            return await read_messages(
                rows,
                slug,
                limit=limit,
                thread=thread,
                since_id=since_id,
                before_id=before_id,
                only_shared=only_shared,
            )

    async def threads(self, channel: str, limit: int) -> list[Thread]:
        slug = (await self._aggregates.roster()).channel(channel).slug
        async with await self._rows(slug) as rows:
            return await read_threads(rows, slug, limit)

    async def unread(self, seen: Mapping[str, int], reader: str) -> dict[str, int]:
        marks = {slug: seen.get(slug, 0) for slug in (await self._aggregates.roster()).channels}
        async with await self._rows("*") as rows:
            return await count_unread(rows, marks, reader)

    async def _rows(self, channel: str) -> AbstractAsyncContextManager[Connection]:
        """So that a caller reads what it wrote."""
        subjects = (chat_subject(channel), reaction_subject(channel))
        return having_seen(self._database, max(await asyncio.gather(*map(self._bus.last_sequence, subjects))))

    async def _find(self, channel: str, message_id: int) -> MessagePosted:
        with suppress(Invalid):
            if found := await self._bus.at(chat_subject(channel), MessagePosted, message_id):
                return found.payload
        raise NotFound(f"There is no message {message_id} in #{channel}.")

    async def _keep_secrets_out(self, message: MessagePosted) -> None:
        """Chat is kept for good, so what is meant as a secret is refused before it is stored."""
        command = command_in(message)
        if command and holds_secret(command):
            raise Invalid(
                "Chat is kept for good, so this was not sent. Set keys with `wuphf config set KEY`."
            )
        asked = []
        if command and command.meant == "answer":
            with suppress(NotFound):
                asked = [await self._aggregates.request(command.words(2)[0])]
        elif not command and await self._may_be_a_secret(message):
            asked = [each for each in await self._pending() if each.channel == message.channel]
        for request in asked:
            if request.kind == "secret":
                raise Invalid(
                    f"Not sent: it may be a secret, and chat is kept for good. {request.how_to_answer}"
                )

    async def _may_be_a_secret(self, message: MessagePosted) -> bool:
        if looks_like_a_secret(message.content):
            return True
        return bool(
            message.reply_to and (await self._find(message.channel, message.reply_to)).kind == "request"
        )

    async def _pending(self) -> list[Request]:
        """Chat does not stop for the rows."""
        with suppress(Unavailable):
            async with work_rows(self._database, self._bus) as rows:
                return await read_requests(rows, only_pending=True)
        return []
