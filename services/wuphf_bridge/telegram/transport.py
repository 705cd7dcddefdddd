"""Both ways between channels and the chats that the owner has paired."""

import asyncio
import secrets
import time
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from html import escape

from telegram import ChatMember, ChatMemberUpdated, Message, Update, User
from telegram.error import ChatMigrated

from wuphf_bridge.office import Office
from wuphf_bridge.telegram.api import BotApi
from wuphf_bridge.telegram.faults import LET_BACK_IN
from wuphf_bridge.telegram.reading import asks_to_pair, incoming_of, remote_of
from wuphf_bridge.transport import Found, Outgoing, Transport, Undeliverable
from wuphf_domain.bridges.links import Link, Remote
from wuphf_domain.bridges.orders import Connect
from wuphf_domain.bridges.pairing import LENGTH, LETTERS, Pairing
from wuphf_domain.bridges.telegram_html import as_html
from wuphf_domain.errors import OfficeError
from wuphf_domain.office import messages
from wuphf_domain.office.config import Config

_POLL_SECONDS = 30
# Between empty answers, should a proxy give them at once.
_SHORTEST_POLL_SECONDS = 1
_COURTESY_SECONDS = 5
_PRIVACY = (
    " In groups it hears only replies to it. For the rest, make it an admin, or turn off its privacy mode "
    "with @BotFather and add it again."
)


class Telegram(Transport):
    def __init__(self, office: Office, config: Config) -> None:
        super().__init__(office, config)
        self._api = BotApi(config)
        self._pairing_lock = asyncio.Lock()

    async def listen(self) -> None:
        """Telegram keeps the position: an update comes again until a later request has confirmed it."""
        bot = await self._api.me()
        updates = await self._api.updates(None, 0)
        await self.office.is_up(
            f"The bot is @{bot.username}.{'' if bot.can_read_all_group_messages else _PRIVACY}"
        )
        while True:
            for update in updates:
                await self._take(update, bot)
            # An offset is not kept for longer: after a quiet week, the ids start anew and may be lower.
            offset, began = updates[-1].update_id + 1 if updates else None, time.monotonic()
            if not (updates := await self._api.updates(offset, _POLL_SECONDS)):
                await asyncio.sleep(began + _SHORTEST_POLL_SECONDS - time.monotonic())

    def parts(self, message: messages.Message) -> Sequence[str]:
        return as_html(message.sender, message.content, self.config.owner_name)

    async def send(self, link: Link, outgoing: Outgoing) -> None:
        try:
            await self._api.say(link.remote.id, outgoing.text)
        except ChatMigrated as moved:
            await self._migrate(link.remote.id, moved.new_chat_id)
            heir = await self.office.link_to(str(moved.new_chat_id))
            if not (heir and heir.takes_over(link, outgoing.message.id)):
                await self._api.say(str(moved.new_chat_id), outgoing.text)

    async def find(self, order: Connect) -> Found:
        self._api.check_token()
        return Found((await self._pairing()).chat_with(order.remote, datetime.now(UTC)))

    async def linked(self, link: Link) -> None:
        async with self._pairing_lock:
            await self._keep((await self._pairing()).without(link.remote))
        await self._tell(link.remote, _connected(link))

    async def unlinked(self, link: Link) -> None:
        await self._tell(link.remote, "This chat is no longer connected to the office.")

    async def show_typing(self, link: Link) -> None:
        with suppress(ChatMigrated):
            await self._api.show_typing(link.remote.id)

    async def close(self) -> None:
        await self._api.close()

    async def _take(self, update: Update, bot: User) -> None:
        if update.my_chat_member:
            await self._note_standing(update.my_chat_member)
        elif update.message:
            await self._hear(update.message, update.update_id, bot)

    async def _hear(self, message: Message, update_id: int, bot: User) -> None:
        remote = remote_of(message.chat)
        if message.migrate_to_chat_id:
            await self._migrate(remote.id, message.migrate_to_chat_id)
        if message.migrate_from_chat_id:
            await self._migrate(str(message.migrate_from_chat_id), message.chat.id)
        link = await self.office.link_to(await self.office.notes.get(f"became {remote.id}") or remote.id)
        if asks_to_pair(message, bot, is_paired=link is not None):
            await self._tell(remote, _connected(link) if link else await self._invitation(remote))
        elif link and message.new_chat_title:
            await self.office.move(link, Remote(id=link.remote.id, title=remote.title))
        elif link and (incoming := incoming_of(message, update_id, bot)):
            await self.office.hear(link, incoming)

    async def _note_standing(self, change: ChatMemberUpdated) -> None:
        if not (link := await self.office.link_to(str(change.chat.id))):
            return
        if change.new_chat_member.status in (ChatMember.LEFT, ChatMember.BANNED):
            what = "blocked" if change.chat.type == change.chat.PRIVATE else "removed from the group"
            await self.office.is_refused(link, f"The bot was {what}. {LET_BACK_IN}")
        else:
            await self.office.may_be_mended(link)

    async def _migrate(self, old_id: str, new_id: int) -> None:
        """A group that becomes a supergroup gets a new id. Updates under the old one may yet come."""
        async with self._pairing_lock:
            await self._keep((await self._pairing()).moved(old_id, str(new_id)))
        if link := await self.office.link_to(old_id):
            await self.office.notes.put(f"became {old_id}", str(new_id))
            await self.office.move(link, Remote(id=str(new_id), title=link.remote.title))

    async def _invitation(self, remote: Remote) -> str:
        fresh = "".join(secrets.choice(LETTERS) for _ in range(LENGTH))
        async with self._pairing_lock:
            pairing, code = (await self._pairing()).knocked(remote, fresh, datetime.now(UTC))
            await self._keep(pairing)
        return (
            f"This chat is not connected, so nothing here is heard. Its pairing code is <code>{code}</code>. "
            "Within an hour, the office's owner can give it in Settings, or say this in one of the office's "
            f"channels:\n\n<code>/connect telegram {code}</code>"
        )

    async def _tell(self, remote: Remote, html: str) -> None:
        """The bot's own words. They can be asked for again, so nothing waits for them."""
        with suppress(OfficeError, Undeliverable, ChatMigrated, TimeoutError):
            await asyncio.wait_for(self._api.say(remote.id, html), _COURTESY_SECONDS)

    async def _pairing(self) -> Pairing:
        return Pairing.model_validate_json(await self.office.notes.get("pairing") or "{}")

    async def _keep(self, pairing: Pairing) -> None:
        await self.office.notes.put("pairing", pairing.model_dump_json())


def _connected(link: Link) -> str:
    channel = escape(f"#{link.channel}")
    return f"This chat is connected to {channel}. The office reads and keeps what is said here."
