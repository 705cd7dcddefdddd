"""The office's events, as a client that shows them wants them."""

from typing import Literal

from wuphf_bus.envelope import Recorded
from wuphf_domain.actions.proposals import ActionChanged
from wuphf_domain.bridges.links import LinksChanged
from wuphf_domain.office.config import ConfigChanged
from wuphf_domain.office.controls import ControlsChanged
from wuphf_domain.office.desk import AgentWoken, TurnEnded, TurnStarted
from wuphf_domain.office.handbook import HandbookChanged
from wuphf_domain.office.messages import MessagePosted, Reacted, StatusSet
from wuphf_domain.office.reviews import ReviewAdvanced, ReviewOpened
from wuphf_domain.office.roster import ChannelChanged, MemberChanged, OfficeOpened
from wuphf_domain.office.steps import AgentSpoke, ToolCalled
from wuphf_domain.onboarding.scans import ScanChanged
from wuphf_domain.operations import DeadLetter, Done
from wuphf_domain.payloads import Payload, Value
from wuphf_domain.sharing.guests import GuestsChanged
from wuphf_domain.wiki.history import WikiCommitted
from wuphf_domain.work.requests import RequestChanged
from wuphf_domain.work.routines import RoutineChanged
from wuphf_domain.work.tasks import TaskChanged


class Activity(Value):
    agent: str
    channel: str
    state: Literal["woken", "working", "tool", "idle"]
    detail: str = ""
    # Of a turn that starts.
    thread: int | None = None
    turn_id: str = ""


class AgentStatus(Value):
    agent: str
    status: str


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
            place = turn.wake.model_dump(include={"channel", "thread"})
            return "activity", Activity(agent=desk.agent, state="working", turn_id=turn.id, **place)
        case ToolCalled(agent=agent, channel=channel, summary=summary) if channel:
            return "activity", Activity(agent=agent, channel=channel, state="tool", detail=summary)
        case TurnEnded(desk=desk, turn=turn):
            return "activity", Activity(agent=desk.agent, channel=turn.wake.channel, state="idle")
        case AgentSpoke() as spoke:
            return "spoke", spoke
        case ReviewOpened() | ReviewAdvanced():
            return "review", Done()
        case DeadLetter():
            return "dead_letter", Done()
        case StatusSet(agent=agent, status=status):
            return "status", AgentStatus(agent=agent, status=status)
        case Reacted() as reacted:
            return "reaction", reacted
        case TaskChanged(task=task):
            return "task", task
        case RequestChanged(request=request):
            return "request", request
        case ActionChanged():
            return "action", Done()
        case ScanChanged():
            return "scan", Done()
        case (
            OfficeOpened()
            | GuestsChanged()
            | MemberChanged()
            | ChannelChanged()
            | ConfigChanged()
            | ControlsChanged()
            | HandbookChanged()
            | LinksChanged()
            | RoutineChanged()
        ):
            return "office_changed", Done()
        case WikiCommitted(commit=commit, author=author, paths=paths, path_count=count):
            return "wiki:write", WikiChange(commit_sha=commit, author=author, paths=paths, path_count=count)
        case _:
            return None
