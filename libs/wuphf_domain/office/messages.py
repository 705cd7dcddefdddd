"""Chat. A message conflicts with nothing, so it is appended with no fold, and its id is its sequence."""

import re
from collections.abc import Sequence
from datetime import datetime
from typing import Literal

import regex
from pydantic import ConfigDict, Field

from wuphf_domain.errors import Invalid
from wuphf_domain.limits import MESSAGE_BYTES, check_size
from wuphf_domain.office.roster import EVERYONE, SYSTEM, Roster
from wuphf_domain.payloads import Payload, Value
from wuphf_domain.text import Slug, Text, mend

# ASCII on purpose: a mail address is no mention, but "请@eng看看" holds one.
_MENTION = re.compile(r"(?<![\w.@/-])@([a-z0-9]+(?:-[a-z0-9]+)*)\b", re.ASCII | re.IGNORECASE)
# As in a decorator, or a package's scope.
_CODE = re.compile(r"```.*?```|`[^`\n]*`", re.DOTALL)

_EMOJI = regex.compile(
    r":[a-z0-9_+-]+:|(?=\p{Extended_Pictographic}|\p{Regional_Indicator}|.\ufe0f?\u20e3)\X"
)

# What a message is about, where the office has worded it.
Kind = Literal["message", "task", "request", "routine"]


def chat_subject(channel: str) -> str:
    return f"office.chat.{channel}"


def reaction_subject(channel: str) -> str:
    return f"office.reaction.{channel}"


def status_subject(agent: str) -> str:
    return f"office.status.{agent}"


class Reaction(Value):
    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    emoji: str
    sender: str = Field(validation_alias="from", serialization_alias="from")


class Message(Value):
    """A message as it is read back."""

    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    id: int
    channel: str
    sender: str = Field(validation_alias="from", serialization_alias="from")
    content: str
    tagged: tuple[str, ...]
    timestamp: datetime
    kind: Kind = "message"
    reply_to: int | None = Field(default=None, description="The first message of its thread")
    reactions: tuple[Reaction, ...] = ()
    reply_count: int = 0
    last_reply_id: int | None = None


class Thread(Value):
    first: Message
    replies: int
    last_reply_at: datetime


class MessagePosted(Payload):
    TYPE = "wuphf.message.posted.v1"

    channel: Slug
    sender: Text
    content: Text
    tagged: tuple[Text, ...] = ()
    kind: Kind = "message"
    reply_to: int | None = Field(default=None, ge=1, lt=2**63)
    said_at: datetime | None = Field(
        default=None, description="Only if it was said before this office, and so is not to be acted on"
    )

    @property
    def subject(self) -> str:
        return chat_subject(self.channel)

    def describe(self) -> str:
        return f"#{self.channel}{f' (thread {self.reply_to})' if self.reply_to else ''}: {self.content}"

    def recorded(self, sequence: int, at: datetime) -> Message:
        return Message(id=sequence, timestamp=self.said_at or at, **dict(self))


class Reacted(Payload):
    TYPE = "wuphf.message.reacted.v1"

    channel: Slug
    message_id: int = Field(ge=1, lt=2**63)
    sender: Text
    emoji: Text
    is_taken_back: bool = False

    @property
    def subject(self) -> str:
        return reaction_subject(self.channel)

    def describe(self) -> str:
        return f"{'took back' if self.is_taken_back else 'put'} {self.emoji} on message {self.message_id}"


class StatusSet(Payload):
    """What an agent says that it is doing. It is not chat, and wakes no one."""

    TYPE = "wuphf.status.set.v1"

    agent: Slug
    status: Text

    @property
    def subject(self) -> str:
        return status_subject(self.agent)

    def describe(self) -> str:
        return f"status: {self.status}"


def compose(
    roster: Roster,
    channel: str,
    sender: str,
    content: str,
    tagged: Sequence[str] = (),
    reply_to: int | None = None,
) -> MessagePosted:
    if not content.strip():
        raise Invalid("The message is empty.")
    check_size("The message", len(content.encode()), MESSAGE_BYTES)
    tags = [slug if slug == EVERYONE else roster.member(slug).slug for slug in tagged]
    return MessagePosted(
        channel=roster.channel(channel).slug,
        sender=sender,
        content=content,
        tagged=tuple(dict.fromkeys([*tags, *mentioned(roster, content)])),
        reply_to=reply_to,
    )


def notice(
    channel: str, thread: int | None, content: str, *tagged: str, kind: Kind = "message"
) -> MessagePosted:
    """The office's own words. Only its tags wake anyone, so it can quote a mention."""
    return MessagePosted(
        channel=channel, sender=SYSTEM, content=content, tagged=tagged, kind=kind, reply_to=thread
    )


def checked_emoji(typed: str) -> str:
    if not _EMOJI.fullmatch(emoji := typed.strip()) or len(emoji) > 40:
        raise Invalid("A reaction is one emoji, or its name as in :tada:.")
    return emoji


def names_in(text: str) -> list[str]:
    """Each @name outside code, whether or not anyone bears it."""
    return [name.lower() for name in _MENTION.findall(_CODE.sub(" ", text))]


def mentioned(roster: Roster, text: str) -> list[str]:
    return [slug for slug in names_in(text) if slug == EVERYONE or slug in roster.members]


def without_mentions(text: str) -> str:
    return _MENTION.sub("", text)


def as_quote(text: str) -> str:
    """Someone else's text in a notice, where it cannot pass for the office's own words."""
    return "\n".join(f"> {line}" for line in text.strip().splitlines())


def split_reply(text: str) -> list[str]:
    """A model's text as messages within the limit, cut at line ends where there are any."""
    rest, parts = mend(text).strip().encode(), []
    while len(rest) > MESSAGE_BYTES:
        fitting = rest[:MESSAGE_BYTES].decode(errors="ignore")
        part = fitting[: fitting.rfind("\n") + 1] or fitting
        parts.append(part)
        rest = rest[len(part.encode()) :]
    return [part for part in (*parts, rest.decode()) if part.strip()]
