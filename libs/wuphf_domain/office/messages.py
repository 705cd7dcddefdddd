"""Chat. A message conflicts with nothing, so it is appended with no fold, and its id is its sequence."""

import re
from collections.abc import Sequence
from datetime import datetime

from pydantic import ConfigDict, Field

from wuphf_domain.errors import Invalid, NotFound
from wuphf_domain.limits import MESSAGE_BYTES, check_size
from wuphf_domain.office.roster import Roster, is_person
from wuphf_domain.payloads import Payload, Value
from wuphf_domain.text import Slug, Text, mend, one_line

EVERYONE = "all"
_LOOKUP = re.compile(r"\s*/lookup(?:\s+|$)", re.IGNORECASE)
# ASCII on purpose: a mail address is no mention, but "请@eng看看" holds one.
_MENTION = re.compile(r"(?<![\w.@/-])@([a-z0-9]+(?:-[a-z0-9]+)*)\b", re.ASCII | re.IGNORECASE)


def chat_subject(channel: str) -> str:
    return f"office.chat.{channel}"


class Message(Value):
    """A message as it is read back."""

    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    id: int
    channel: str
    sender: str = Field(validation_alias="from", serialization_alias="from")
    content: str
    tagged: tuple[str, ...]
    timestamp: datetime


class MessagePosted(Payload):
    TYPE = "wuphf.message.posted.v1"

    channel: Slug
    sender: Text
    content: Text
    tagged: tuple[Text, ...] = ()

    @property
    def subject(self) -> str:
        return chat_subject(self.channel)

    def describe(self) -> str:
        return f"#{self.channel}: {self.content}"

    def recorded(self, sequence: int, at: datetime) -> Message:
        return Message(id=sequence, timestamp=at, **dict(self))


def compose(
    roster: Roster, channel: str, sender: str, content: str, tagged: Sequence[str] = ()
) -> MessagePosted:
    if not content.strip():
        raise Invalid("The message is empty.")
    check_size("The message", len(content.encode()), MESSAGE_BYTES)
    taggable = {*roster.members, EVERYONE}
    if strangers := [slug for slug in tagged if slug not in taggable]:
        raise NotFound(
            f"There is no member '{one_line(strangers[0], 64)}'. Members: {', '.join(roster.members)}."
        )
    mentioned = [slug for mention in _MENTION.findall(content) if (slug := mention.lower()) in taggable]
    return MessagePosted(
        channel=roster.channel(channel).slug,
        sender=sender,
        content=content,
        tagged=tuple(dict.fromkeys([*tagged, *mentioned])),
    )


def question_to_look_up(message: Message | MessagePosted) -> str | None:
    """None unless a person says `/lookup`."""
    command = _LOOKUP.match(message.content) if is_person(message.sender) else None
    return message.content[command.end() :].strip() if command else None


def without_mentions(text: str) -> str:
    return _MENTION.sub("", text)


def split_reply(text: str) -> list[str]:
    """A model's text as messages within the limit, cut at line ends where there are any."""
    rest, parts = mend(text).strip().encode(), []
    while len(rest) > MESSAGE_BYTES:
        fitting = rest[:MESSAGE_BYTES].decode(errors="ignore")
        part = fitting[: fitting.rfind("\n") + 1] or fitting
        parts.append(part)
        rest = rest[len(part.encode()) :]
    return [part for part in (*parts, rest.decode()) if part.strip()]
