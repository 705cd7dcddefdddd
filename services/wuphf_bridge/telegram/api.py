"""The calls that the bridge makes of the Bot API."""

import logging
import re
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from telegram import Bot, LinkPreviewOptions, Update, User
from telegram.constants import ChatAction, ParseMode
from telegram.request import HTTPXRequest

from wuphf_bridge.telegram.faults import SET_TOKEN, telegram_faults
from wuphf_bridge.transport import RetryAfter
from wuphf_domain.errors import Invalid
from wuphf_domain.office.config import Config

log = logging.getLogger(__name__)

_TOKEN = re.compile(r"\d+:[\w-]+", re.ASCII)
_ANSWER_SECONDS = 20
_WHO_SAID_WHAT = ("message_id", "date", "chat", "from", "sender_chat", "text", "caption")
# Telegram would fetch whatever address a model had written.
_NO_PREVIEW = LinkPreviewOptions(is_disabled=True)

warnings.filterwarnings("ignore", "Please use 'Bot.getUpdates'|.*attribute `retry_after`")


class BotApi:
    def __init__(self, config: Config) -> None:
        self._config = config
        self._http: HTTPXRequest | None = None
        self._quiet_until: dict[str, float] = {}

    def check_token(self) -> str:
        if self._config.telegram_bot_token is None:
            raise Invalid(f"Telegram needs a bot's token. {SET_TOKEN}")
        if not _TOKEN.fullmatch(token := self._config.telegram_bot_token.get_secret_value().strip()):
            raise Invalid(f"A bot's token is a number, a colon and letters, and this is not. {SET_TOKEN}")
        return token

    @cached_property
    def _bot(self) -> Bot:
        token, address = self.check_token(), self._config.telegram_api_url.rstrip("/")
        self._http = HTTPXRequest(read_timeout=_ANSWER_SECONDS, connect_timeout=_ANSWER_SECONDS)
        return Bot(token, base_url=f"{address}/bot", request=self._http, get_updates_request=self._http)

    async def me(self) -> User:
        with telegram_faults():
            return await self._bot.get_me()

    async def updates(self, offset: int | None, seconds: int) -> list[Update]:
        """Asking with an offset tells Telegram to forget all before it."""
        asked = {"offset": offset, "timeout": seconds, "allowed_updates": ["message", "my_chat_member"]}
        with telegram_faults():
            # `get_updates` fails on a whole batch for one update that it cannot read, and would for good.
            found = await self._bot.do_api_request(
                "getUpdates", asked, read_timeout=seconds + _ANSWER_SECONDS
            )
            return [self._read(each["update_id"], each) for each in found]

    async def say(self, chat: str, html: str) -> None:
        with self._heeding_pauses(chat), telegram_faults():
            await self._bot.send_message(chat, html, ParseMode.HTML, link_preview_options=_NO_PREVIEW)

    async def show_typing(self, chat: str) -> None:
        with self._heeding_pauses(chat), telegram_faults():
            await self._bot.send_chat_action(chat, ChatAction.TYPING)

    async def close(self) -> None:
        if self._http:
            await self._http.shutdown()

    def _read(self, update_id: int, update: dict[str, Any]) -> Update:
        """A part that is newer than the library, even in a quoted message, must not cost the words."""
        for form in (update, _words_only(update)):
            try:
                return Update.de_json(form, self._bot)
            except (LookupError, TypeError, ValueError, AttributeError) as error:
                log.warning("Passed over what cannot be read of Telegram's update %s: %r", update_id, error)
        return Update(update_id)

    @contextmanager
    def _heeding_pauses(self, chat: str) -> Iterator[None]:
        """A pause that one call was told holds for every call to that chat."""
        if (left := self._quiet_until.get(chat, 0) - time.monotonic()) > 0:
            raise RetryAfter(f"Telegram asks for a pause of {left:,.0f} s.", left)
        self._quiet_until.pop(chat, None)
        try:
            yield
        except RetryAfter as pause:
            self._quiet_until[chat] = time.monotonic() + pause.seconds
            raise


def _words_only(update: dict[str, Any]) -> dict[str, Any]:
    message = update.get("message") or {}
    kept = {part: message[part] for part in _WHO_SAID_WHAT if part in message}
    return {"update_id": update["update_id"], "message": kept}
