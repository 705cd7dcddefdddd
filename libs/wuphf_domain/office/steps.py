"""What happens inside a turn, and what a turn is allowed to do."""

from collections.abc import Iterable

from wuphf_domain.office.desk import Turn
from wuphf_domain.office.roster import Channel
from wuphf_domain.payloads import Payload, Value
from wuphf_domain.wiki.notebooks import (
    NOTEBOOK_PROMOTE,
    NOTEBOOK_READ,
    NOTEBOOK_WRITE,
    REVIEW_ACT,
    REVIEW_LIST,
)

MCP_PATH = "/api/mcp"

BROADCAST = "team_broadcast"
POLL = "team_poll"
WIKI_SEARCH = "team_wiki_search"
WIKI_LIST = "team_wiki_list"
WIKI_READ = "team_wiki_read"
WIKI_WRITE = "team_wiki_write"
WIKI_LOOKUP = "wuphf_wiki_lookup"
ENTITY_LIST = "entity_list"
FACT_RECORD = "entity_fact_record"
FACTS = "entity_facts"
# Those of a turn's tools that change something.
DEEDS = (BROADCAST, WIKI_WRITE, FACT_RECORD, NOTEBOOK_WRITE, NOTEBOOK_PROMOTE, REVIEW_ACT)


def tools_for(channel: Channel) -> tuple[str, ...]:
    """Each tool's schema is paid for on every request, so a DM gets only the four that it needs."""
    essentials = (BROADCAST, WIKI_SEARCH, WIKI_READ, WIKI_WRITE)
    notebooks = (NOTEBOOK_WRITE, NOTEBOOK_READ, NOTEBOOK_PROMOTE, REVIEW_LIST, REVIEW_ACT)
    memory = (WIKI_LOOKUP, FACT_RECORD, FACTS, ENTITY_LIST)
    return essentials if channel.dm_agent else (*essentials, POLL, *memory, *notebooks)


def tool_subject(agent: str) -> str:
    return f"office.tool.{agent}"


class TurnGrant(Value):
    """What an agent's token stands for: one attempt at one turn, with one list of tools."""

    agent: str
    turn: Turn
    tools: tuple[str, ...]


class Seen(Value):
    version: str
    part: int = 1
    parts: int = 1


class ToolCalled(Payload):
    TYPE = "wuphf.tool.called.v1"

    agent: str
    # For an outside client, the id of its session, and no channel.
    turn_id: str
    channel: str
    tool: str
    ok: bool
    summary: str
    # The file that the call read or wrote, and what the agent thereby knows of it.
    path: str | None = None
    seen: Seen | None = None
    posted_in: str | None = None

    @property
    def subject(self) -> str:
        return tool_subject(self.agent)

    def describe(self) -> str:
        return f"{self.tool}{'' if self.ok else ' failed'}: {self.summary}"


class AgentSpoke(Payload):
    """Live output of a model. It is not chat, and expires."""

    TYPE = "wuphf.agent.spoke.v1"

    agent: str
    turn_id: str
    text: str

    @property
    def subject(self) -> str:
        return f"live.{self.agent}"

    def describe(self) -> str:
        return f"(live) {self.text}"


def has_answered(calls: Iterable[ToolCalled]) -> bool:
    """A post in another channel is no answer to the person who asked, nor is "let me look that up"."""
    answered = False
    for call in calls:
        answered = call.posted_in == call.channel or (answered and call.tool in DEEDS)
    return answered


def known_version(calls: Iterable[ToolCalled], path: str) -> str | None:
    """The last version of a file of which the turn has seen every part."""
    known = None
    parts_seen: dict[str, set[int]] = {}
    for seen in (call.seen for call in calls if call.path == path and call.seen):
        parts_seen.setdefault(seen.version, set()).add(seen.part)
        if len(parts_seen[seen.version]) == seen.parts:
            known = seen.version
    return known
