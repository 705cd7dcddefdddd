"""Who wakes for a message. An agent that is not woken costs nothing."""

from typing import Literal

from wuphf_domain.office.messages import EVERYONE, MessagePosted
from wuphf_domain.office.roster import SYSTEM, Roster, is_person

WakeReason = Literal["dm", "mention", "lead"]


def who_wakes(
    message: MessagePosted, roster: Roster, *, collaborative: bool = False
) -> dict[str, WakeReason]:
    if message.sender == SYSTEM:
        return {slug: "mention" for slug in message.tagged if slug in roster.members}
    if not is_person(message.sender):
        return {}
    channel = roster.channel(message.channel)
    if channel.dm_agent:
        return {channel.dm_agent: "dm"}
    addressed = (*message.tagged, *(channel.members if EVERYONE in message.tagged else ()))
    woken: dict[str, WakeReason] = {slug: "mention" for slug in addressed if slug in roster.members}
    if collaborative or not woken:
        woken.setdefault(roster.lead, "lead")
    return woken
