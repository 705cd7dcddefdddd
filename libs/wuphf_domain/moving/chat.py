"""The original's chat. Each message gets a key that is the same at every try; its id is not known yet."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from wuphf_domain.errors import Invalid
from wuphf_domain.ids import derive_id
from wuphf_domain.masking import without
from wuphf_domain.moving.names import GENERAL, Names
from wuphf_domain.moving.remarks import Remarks
from wuphf_domain.moving.state import OldMessage
from wuphf_domain.office.commands import command_in, holds_secret
from wuphf_domain.office.messages import MessagePosted, Reacted, checked_emoji, split_reply
from wuphf_domain.office.roster import EVERYONE, OWNER, Roster

Sequences = Mapping[str, int]


@dataclass(frozen=True)
class Post:
    key: str
    at: datetime
    message: MessagePosted
    # The key of its thread's first message.
    thread: str | None = None
    # Each an emoji and its sender.
    reactions: tuple[tuple[str, str], ...] = ()

    def event(self, sequences: Sequences) -> MessagePosted:
        reply_to = sequences[self.thread] if self.thread else None
        return self.message.model_copy(update={"said_at": self.at, "reply_to": reply_to})

    def reacted(self, sequences: Sequences) -> dict[str, Reacted]:
        channel, message_id = self.message.channel, sequences[self.key]
        return {
            derive_id(self.key, emoji, sender): Reacted(
                channel=channel, message_id=message_id, sender=sender, emoji=emoji
            )
            for emoji, sender in self.reactions
        }


@dataclass
class Mover:
    """What it takes to put any row of the file in our terms."""

    names: Names
    team: Roster
    remarks: Remarks
    # What the owner typed in answer to requests for secrets.
    secrets: Mapping[str, str]
    # By a channel and the original's id of a message, the key of its thread's first message.
    threads: dict[tuple[str, str], str] = field(default_factory=dict)
    _keys: Counter[str] = field(default_factory=Counter)

    def key(self, *identity: object) -> str:
        """Two rows may bear one id."""
        self._keys[key := derive_id("moved", *identity)] += 1
        return derive_id(key, self._keys[key])

    def channel(self, old: str) -> str:
        if (slug := self.names.channel(old)) not in self.team.channels:
            self.remarks.add("Kept, but not shown until there is such a member or channel again", slug)
        return slug

    def safe(self, text: str, case: str) -> str:
        """The stream is kept for good, and agents read it."""
        if (cleaned := without(text, self.secrets)) != text:
            self.remarks.add("The answer to a request for a secret was taken out of", case)
        return cleaned

    def in_parts(self, post: Post, case: str) -> list[Post]:
        """The rest of a task or a request goes in its thread."""
        first, *rest = split_reply(post.message.content) or [post.message.content]
        if rest:
            self.remarks.add("Split, being too long for one message", case)
        thread = post.thread if post.message.kind == "message" else post.key
        more = (post.message.model_copy(update={"content": part, "kind": "message"}) for part in rest)
        return [
            replace(post, message=post.message.model_copy(update={"content": first})),
            *(Post(derive_id(post.key, n), post.at, part, thread) for n, part in enumerate(more)),
        ]


def chat_in(messages: Sequence[OldMessage], mover: Mover, saved_at: datetime) -> Iterator[list[Post]]:
    """Each message in its parts. One with no time takes that of a neighbour."""
    at = next((old.timestamp for old in messages if old.timestamp), saved_at)
    for number, old in enumerate(messages, start=1):
        at, case = old.timestamp or at, old.id or f"message {number}"
        if not (content := mover.safe(_content(old), case)).strip():
            mover.remarks.add("Left out, being empty", case)
            continue
        if _sets_a_key(old):
            mover.remarks.add("Left out, being a command that sets a key", case)
            continue
        key, channel = mover.key("message", old.id, old.channel), mover.channel(old.channel)
        # The file holds only the latest messages. If a thread's first is gone, its oldest reply stands in.
        thread = mover.threads.setdefault((channel, old.reply_to), key) if old.reply_to else key
        mover.threads[channel, old.id] = thread
        tagged = dict.fromkeys(map(mover.names.agent, old.tagged))
        message = MessagePosted(
            channel=channel,
            sender=mover.names.actor(old.sender),
            content=content,
            tagged=tuple(slug for slug in tagged if slug == EVERYONE or slug in mover.team.members),
        )
        reactions = tuple(_reactions(old, mover, case))
        yield mover.in_parts(Post(key, at, message, None if thread == key else thread, reactions), case)


def _sets_a_key(old: OldMessage) -> bool:
    """Chat refuses these here, since it is kept for good."""
    command = command_in(MessagePosted(channel=GENERAL, sender=OWNER, content=old.content))
    return command is not None and holds_secret(command)


def _content(old: OldMessage) -> str:
    """Its kind says only how the original drew it."""
    title = old.title.strip()
    return f"**{title}**\n\n{old.content}" if title and title not in old.content else old.content


def _reactions(old: OldMessage, mover: Mover, case: str) -> Iterator[tuple[str, str]]:
    for reaction in old.reactions:
        try:
            is_a_name = reaction.emoji.isascii() and ":" not in reaction.emoji
            emoji = checked_emoji(f":{reaction.emoji.lower()}:" if is_a_name else reaction.emoji)
            yield emoji, mover.names.actor(reaction.sender)
        except Invalid:
            mover.remarks.add("A reaction that is no emoji was left out of", case)
