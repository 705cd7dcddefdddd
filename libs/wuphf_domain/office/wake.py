"""Who wakes for a message. An agent that is not woken costs nothing."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from wuphf_domain.office.config import Config
from wuphf_domain.office.messages import MessagePosted, notice
from wuphf_domain.office.roster import EVERYONE, SYSTEM, Channel, Roster, is_human
from wuphf_domain.office.trust import Trust, least
from wuphf_domain.work.tasks import task_of_thread

WakeReason = Literal["dm", "mention", "thread", "lead", "task_owner", "1o1", "task", "request", "routine"]
Woken = dict[str, WakeReason]

_STATUS_NOTE = "[STATUS]"


@dataclass(frozen=True)
class Conversation:
    """The thread that a message is in."""

    speakers: Sequence[str] = ()
    task_owner: str | None = None
    # None unless the thread has an unfinished task.
    task_trust: Trust | None = None


def trust_of_wake(message: MessagePosted, cause: Trust, thread: Conversation) -> Trust | None:
    """None if it must wake no one: an outsider neither steers the team's task, nor takes its shell away."""
    if thread.task_trust is None:
        return cause
    if cause != "outsider" or thread.task_trust == "outsider":
        return least(cause, thread.task_trust)
    # As when a guest's task has ended, and this one waited for it.
    return "member" if message.sender == SYSTEM else None


def unheard(channel: str, thread: int) -> MessagePosted:
    """So that an outsider does not wait for an answer that will not come."""
    content = (
        f"{task_of_thread(thread)} is the team's, so here agents answer only the owner and members. "
        "Anyone else can ask them in the channel."
    )
    return notice(channel, thread, content, kind="task")


def who_wakes(message: MessagePosted, roster: Roster, config: Config, thread: Conversation) -> Woken:
    if message.said_at or (channel := roster.channels.get(message.channel)) is None:
        return {}
    if message.sender == SYSTEM:
        reason: WakeReason = "mention" if message.kind == "message" else message.kind
        return {slug: reason for slug in message.tagged if slug in roster.members}
    if message.kind != "message":
        return {}
    rule = _for_a_person if is_human(message.sender) else _for_an_agent
    woken = rule(message, roster, config, channel, thread)
    return {
        slug: why for slug, why in woken.items() if slug != message.sender and slug not in channel.disabled
    }


def _for_a_person(
    message: MessagePosted, roster: Roster, config: Config, channel: Channel, thread: Conversation
) -> Woken:
    owner: Woken = {slug: "task_owner" for slug in roster.members if slug == thread.task_owner}
    if channel.dm_agent:
        return owner or {channel.dm_agent: "dm"}
    if config.one_on_one:
        return {config.one_on_one if config.one_on_one in roster.members else roster.lead: "1o1"}
    tagged = _tagged(message, roster, channel)
    speakers: Woken = {slug: "thread" for slug in thread.speakers if slug in roster.members}
    lead: Woken = {roster.lead: "lead"}
    if config.collab:
        return lead | speakers | owner | tagged
    return tagged or owner or speakers or lead


def _for_an_agent(
    message: MessagePosted, roster: Roster, config: Config, channel: Channel, thread: Conversation
) -> Woken:
    """Only a mention wakes anyone, or every note on progress would cost a turn."""
    is_private = channel.dm_agent and not thread.task_owner
    if is_private or config.one_on_one or message.content.lstrip().upper().startswith(_STATUS_NOTE):
        return {}
    tagged = _tagged(message, roster, channel)
    if config.collab or message.sender == roster.lead or not tagged:
        return tagged
    return {roster.lead: tagged.get(roster.lead, "lead")}


def _tagged(message: MessagePosted, roster: Roster, channel: Channel) -> Woken:
    """A name reaches a member who is not in the channel; `@all` does not."""
    slugs = (*message.tagged, *(roster.at_work_in(channel) if EVERYONE in message.tagged else ()))
    return {
        slug: "mention"
        for slug in slugs
        if slug in roster.members and slug != message.sender and slug not in channel.disabled
    }
