"""Every payload, by the type under which it travels."""

from wuphf_domain.office.desk import AgentWoken, TurnDue, TurnEnded, TurnStarted
from wuphf_domain.office.messages import MessagePosted
from wuphf_domain.office.roster import ChannelCreated, OfficeOpened
from wuphf_domain.office.steps import AgentSpoke, ToolCalled
from wuphf_domain.operations import CheckModel, DeadLetter, Ping, Rebuild
from wuphf_domain.payloads import Payload
from wuphf_domain.wiki.history import ReadFile, ReadHead, WikiCommitted
from wuphf_domain.wiki.writes import WikiWrite

_PAYLOADS: tuple[type[Payload], ...] = (
    AgentSpoke,
    AgentWoken,
    ChannelCreated,
    CheckModel,
    DeadLetter,
    MessagePosted,
    OfficeOpened,
    Ping,
    ReadFile,
    ReadHead,
    Rebuild,
    ToolCalled,
    TurnDue,
    TurnEnded,
    TurnStarted,
    WikiCommitted,
    WikiWrite,
)
PAYLOAD_TYPES = {payload.TYPE: payload for payload in _PAYLOADS}
