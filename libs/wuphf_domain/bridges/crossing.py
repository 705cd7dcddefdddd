"""What may leave the office over a link, and the form in which words come in."""

from collections.abc import Mapping, Sequence
from typing import Self

from pydantic import SecretStr

from wuphf_domain.bridges.links import Link
from wuphf_domain.ids import derive_id
from wuphf_domain.masking import mask, without
from wuphf_domain.office.commands import command_in
from wuphf_domain.office.config import Config
from wuphf_domain.office.messages import Message, MessagePosted, mentioned, split_reply
from wuphf_domain.office.roster import SYSTEM, Roster
from wuphf_domain.office.wake import Conversation, who_wakes
from wuphf_domain.payloads import Value

_WAITS = "I have a request for the owner, who can answer it in the office."
# A shorter one is a word such as "ollama", for a server that wants a key and checks none.
_SHORTEST_KEY = 8


class Place(Value):
    channel: str
    thread: int | None = None

    @classmethod
    def of(cls, message: Message | MessagePosted) -> Self:
        return cls(channel=message.channel, thread=message.reply_to)


def arrival_id(link: Link, remote_id: str, part: int) -> str:
    """The event's id. It makes a repeat harmless, and says by which link the message came."""
    return link.id + derive_id(link.id, remote_id, part)[len(link.id) :]


def came_by(link: Link, event_id: str) -> bool:
    return event_id.startswith(link.id)


def arriving(
    roster: Roster, place: Place, sender: str, text: str, tagged: Sequence[str] = ()
) -> list[MessagePosted]:
    """Its author cannot be asked to send it again, so it is mended and cut, and never refused."""
    known = [slug for slug in tagged if slug in roster.members]
    return [
        MessagePosted(
            channel=place.channel,
            sender=sender,
            content=part,
            tagged=tuple(dict.fromkeys([*known, *mentioned(roster, part)])),
            reply_to=place.thread,
        )
        for part in split_reply(text)
    ]


def for_a_chat(message: MessagePosted) -> str | None:
    """Commands and the office's answers are the owner's business. So are requests: some ask for secrets."""
    if message.kind == "request":
        return None if message.sender == SYSTEM else _WAITS
    if command_in(message) or (message.sender == SYSTEM and message.kind == "message"):
        return None
    return message.content


def addresses(
    member: str, message: MessagePosted, roster: Roster, config: Config, *, has_spoken_there: bool
) -> bool:
    """By the rule that wakes any member."""
    thread = Conversation([member] if has_spoken_there else [])
    return not command_in(message) and member in who_wakes(message, roster, config, thread)


def without_secrets(text: str, config: Config, stored: Mapping[str, str]) -> str:
    """Those that the office holds, and any that is known by its form."""
    keys = {name: value.get_secret_value() for name, value in config if isinstance(value, SecretStr)}
    real = {name: key for name, key in keys.items() if len(key) >= _SHORTEST_KEY}
    return mask(without(text, {**real, **stored})).text
