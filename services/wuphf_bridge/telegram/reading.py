"""What a message from Telegram says, and who says it."""

import re

from telegram import Chat, Message, MessageEntity, User

from wuphf_bridge.office import Author, Incoming
from wuphf_domain.bridges.links import Remote
from wuphf_domain.bridges.telegram_html import speaker_of
from wuphf_domain.text import one_line

# An animation is also a document, and a venue also a location.
_ATTACHMENTS = {
    "photo": "a photo",
    "animation": "an animation",
    "video": "a video",
    "video_note": "a video",
    "voice": "a voice message",
    "audio": "a recording",
    "document": "a file",
    "sticker": "a sticker",
    "location": "a location",
    "contact": "a contact",
    "poll": "a poll",
}


def remote_of(chat: Chat) -> Remote:
    return Remote(id=str(chat.id), title=one_line(chat.effective_name or ""))


def asks_to_pair(message: Message, bot: User, *, is_paired: bool) -> bool:
    """In a paired chat, words after the command make it a message."""
    rest = r"\s*$" if is_paired else r"(\s|$)"
    is_command = re.match(rf"/(start|pair)(@{bot.username})?{rest}", message.text or "", re.IGNORECASE)
    has_joined = message.group_chat_created or any(each.id == bot.id for each in message.new_chat_members)
    return bool(is_command or has_joined)


def incoming_of(message: Message, update_id: int, bot: User) -> Incoming | None:
    """None for a notice, as that someone has joined, and for another bot, which might answer for ever."""
    author, text = _author(message), _text(message, bot)
    if not author or not text:
        return None
    answered = message.reply_to_message
    is_to_an_agent = answered and answered.from_user and answered.from_user.id == bot.id
    agent = speaker_of(answered.text or "") if answered and is_to_an_agent else None
    return Incoming(f"{bot.id} {update_id}", text, author, tagged=(agent,) if agent else ())


def _author(message: Message) -> Author | None:
    # An anonymous admin, or a channel. Its `from_user` is a stand-in that all of those share.
    if chat := message.sender_chat:
        return Author(f"chat {chat.id}", chat.username or chat.effective_name or "")
    user = message.from_user
    return Author(str(user.id), user.username or user.full_name) if user and not user.is_bot else None


def _text(message: Message, bot: User) -> str:
    words = message.text or message.caption or ""
    words = re.sub(rf"^@{bot.username}\b[\s,:]*(?=\S)", "", words, flags=re.IGNORECASE)
    entities = (*message.entities, *message.caption_entities)
    hidden = [f"<{each.url}>" for each in entities if each.type == MessageEntity.TEXT_LINK]
    attached = [
        f"({what}, which stays in Telegram)" for kind, what in _ATTACHMENTS.items() if getattr(message, kind)
    ]
    return "\n\n".join(filter(None, [words, *hidden, *attached[:1]]))
