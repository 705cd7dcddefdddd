"""The office's events, as a client that shows them wants them."""

from typing import Literal

from wuphf_bus.envelope import Recorded
from wuphf_domain.office.desk import AgentWoken, TurnEnded, TurnStarted
from wuphf_domain.office.messages import MessagePosted
from wuphf_domain.office.roster import ChannelCreated, OfficeOpened
from wuphf_domain.office.steps import ToolCalled
from wuphf_domain.operations import Done
from wuphf_domain.payloads import Payload, Value
from wuphf_domain.wiki.history import WikiCommitted


class Activity(Value):
    agent: str
    channel: str
    state: Literal["woken", "working", "tool", "idle"]
    detail: str = ""


class WikiChange(Value):
    commit_sha: str
    author: str
    # The first 100 of `path_count`.
    paths: tuple[str, ...]
    path_count: int


def shown(event: Recorded[Payload]) -> tuple[str, Value] | None:
    """The name and data of a server-sent event."""
    match event.payload:
        case MessagePosted() as message:
            return "message", message.recorded(event.sequence, event.envelope.time)
        case AgentWoken(desk=desk, wake=wake):
            return "activity", Activity(agent=desk.agent, channel=wake.channel, state="woken")
        case TurnStarted(desk=desk, turn=turn):
            return "activity", Activity(agent=desk.agent, channel=turn.wake.channel, state="working")
        case ToolCalled(agent=agent, channel=channel, summary=summary) if channel:
            return "activity", Activity(agent=agent, channel=channel, state="tool", detail=summary)
        case TurnEnded(desk=desk, turn=turn):
            return "activity", Activity(agent=desk.agent, channel=turn.wake.channel, state="idle")
        case OfficeOpened() | ChannelCreated():
            return "office_changed", Done()
        case WikiCommitted(commit=commit, author=author, paths=paths, path_count=count):
            return "wiki:write", WikiChange(commit_sha=commit, author=author, paths=paths, path_count=count)
        case _:
            return None
