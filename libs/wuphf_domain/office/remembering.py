"""Chat that a person asks to keep: how they ask, which messages they mean, and the source that those make."""

import re
from collections.abc import Sequence
from datetime import timedelta

from wuphf_domain.errors import Forbidden, Invalid
from wuphf_domain.office.messages import Message, MessagePosted
from wuphf_domain.office.roster import OWNER, SYSTEM, Channel, named
from wuphf_domain.wiki.artifacts import Kept, Source, spoken_line

# Who speaks in a transcript: this for the person, and `@slug` for an agent.
PERSON_SPEAKER = "Owner"
RECENT_MESSAGES = 20
_SILENCE_BETWEEN_CONVERSATIONS = timedelta(hours=6)

_REQUEST = re.compile(
    r"\s*(?:remember\s+this|save\s+(?:this\s+)?to\s+(?:the\s+)?wiki|(?P<command>/remember))"
    r"(?P<pause>\s*[:：]|[,.!]+|\s*[–—]|\s+-(?=\s)|[ \t]*\r?\n|(?=\s|$))",
    re.IGNORECASE,
)
_NO_TEXT = re.compile(r"(?>\W*+(?:conversation|thread|chat|discussion|please|thanks)\b)*+\W*+", re.IGNORECASE)


def text_to_remember(message: Message | MessagePosted) -> str | None:
    """None unless a person asks to remember something. Empty if that is the conversation."""
    if (
        message.sender != OWNER
        or message.kind != "message"
        or not (request := _REQUEST.match(message.content))
    ):
        return None
    text = message.content[request.end() :].strip()
    # As in "Remember this client from the fair?"
    if text.endswith("?") and not request["pause"] and not request["command"]:
        return None
    return "" if _NO_TEXT.fullmatch(text) else text


def spoken(messages: Sequence[Message]) -> list[Message]:
    """Without what is only about remembering, and the office's other notices."""
    return [message for message in messages if message.sender != SYSTEM and text_to_remember(message) != ""]


def recent_conversation(earlier: Sequence[Message]) -> list[Message]:
    """Back to a long silence, or to the last such request: a claim kept twice would seem confirmed."""
    recent: list[Message] = []
    for message in reversed(earlier):
        if text_to_remember(message) == "" or len(recent) == RECENT_MESSAGES:
            break
        if recent and recent[-1].timestamp - message.timestamp > _SILENCE_BETWEEN_CONVERSATIONS:
            break
        if message.sender != SYSTEM and text_to_remember(message) is None:
            recent.append(message)
    return recent[::-1]


def transcript(channel: Channel, messages: Sequence[Message], asked_by: str) -> Source:
    if channel.dm_agent and asked_by != OWNER:
        raise Forbidden("A DM is remembered only when its person asks.")
    if not messages:
        raise Invalid("There are no messages to remember.")
    return Source(
        source="chat",
        text="".join(map(_line, messages)),
        occurred_at=messages[-1].timestamp,
        title=f"DM with {channel.name}" if channel.dm_agent else f"#{channel.slug}",
        source_type="chat",
    )


def confirmation(kept: Kept, messages: int) -> str:
    what = "that" if messages == 1 else f"{messages} messages"
    return f"Saved {what} to the wiki as `{kept.path}`. {kept.masked or ''}".strip()


def _line(message: Message) -> str:
    speaker = PERSON_SPEAKER if message.sender == OWNER else named(message.sender)
    return spoken_line(speaker, text_to_remember(message) or message.content)
