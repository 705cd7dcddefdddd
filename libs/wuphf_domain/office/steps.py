"""What happens inside a turn, and what a turn is allowed to do."""

from collections.abc import Iterable
from typing import Any, Literal

from wuphf_domain.office.desk import Turn
from wuphf_domain.payloads import Payload, Value
from wuphf_domain.wiki.notebooks import NOTEBOOK_PROMOTE, NOTEBOOK_WRITE, REVIEW_ACT
from wuphf_domain.wiki.paths import ARTIFACTS

MCP_PATH = "/api/mcp"

BROADCAST = "team_broadcast"
POLL = "team_poll"
REACT = "team_react"
STATUS = "team_status"
CHANNELS = "team_channels"
CHANNEL = "team_channel"
MEMBER = "team_member"
TASKS = "team_tasks"
TASK = "team_task"
PLAN = "team_plan"
REQUEST = "team_request"
SHELL = "workspace_shell"
FILE_WRITE = "workspace_write"
FETCH = "web_fetch"
WEB_SEARCH = "web_search"
ACTION_SEARCH = "team_action_search"
ACTION_EXECUTE = "team_action_execute"
WIKI_SEARCH = "team_wiki_search"
WIKI_LIST = "team_wiki_list"
WIKI_READ = "team_wiki_read"
WIKI_WRITE = "team_wiki_write"
WIKI_LOOKUP = "wuphf_wiki_lookup"
MEMORY_QUERY = "team_memory_query"
MEMORY_WRITE = "team_memory_write"
MEMORY_PROMOTE = "team_memory_promote"
ENTITY_LIST = "entity_list"
FACT_RECORD = "entity_fact_record"
FACTS = "entity_facts"
SKILL_RUN = "team_skill_run"
SKILL_CREATE = "team_skill_create"
SKILL_FILE = "team_skill_write_file"
SKILL_REVIEW = "team_skill_review"
RUN_RECORD = "playbook_execution_record"
LEARNING_RECORD = "team_learning_record"
# Between the name of one of the owner's MCP servers and the name of its tool.
SERVER_SEPARATOR = "__"
# Those of a turn's tools that may change something.
_DEEDS = (
    *(BROADCAST, REACT, CHANNEL, MEMBER, TASK, PLAN, REQUEST, SHELL, FILE_WRITE),
    *(WIKI_WRITE, FACT_RECORD, NOTEBOOK_WRITE, NOTEBOOK_PROMOTE, REVIEW_ACT, MEMORY_WRITE, MEMORY_PROMOTE),
    *(SKILL_CREATE, SKILL_FILE, SKILL_REVIEW, RUN_RECORD, LEARNING_RECORD),
    ACTION_EXECUTE,
)


def tool_subject(agent: str) -> str:
    return f"office.tool.{agent}"


def live_subject(agent: str) -> str:
    return f"live.{agent}"


class ServerTool(Value):
    """A tool of one of the owner's MCP servers."""

    name: str
    description: str
    input_schema: dict[str, Any]


class TurnGrant(Value):
    """What an agent's token stands for: one attempt at one turn, with one list of tools."""

    agent: str
    turn: Turn
    tools: tuple[str, ...]
    server_tools: tuple[ServerTool, ...] = ()
    # The task in whose thread the turn is.
    task: str | None = None
    is_dm: bool = False
    # Its packet quotes a source, or its runtime can search the web without a call that the broker sees.
    has_outside_text: bool = False

    @property
    def is_for_outsider(self) -> bool:
        """Whether a guest or a bridged chat caused the turn, directly or through other agents."""
        return self.turn.wake.trust == "outsider"

    @property
    def attempt_id(self) -> str:
        return f"{self.turn.id}-{self.turn.attempt}"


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
    posted: Literal["here", "elsewhere"] | None = None
    woke_someone: bool = False
    # The skill that it loaded.
    skill: str | None = None
    gave_outside_text: bool = False

    @property
    def is_visible(self) -> bool:
        """Whether people see something of it in chat."""
        return self.ok and (self.posted is not None or self.tool in (REACT, TASK, PLAN, REQUEST))

    @property
    def is_deed(self) -> bool:
        return self.ok and (self.tool in _DEEDS or SERVER_SEPARATOR in self.tool)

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
    # If the text tells of a tool call.
    tool: str | None = None

    @property
    def subject(self) -> str:
        return live_subject(self.agent)

    def describe(self) -> str:
        return f"(live) {self.text}"


def is_from_outside(tool: str, result: str) -> bool:
    return tool in (FETCH, WEB_SEARCH) or SERVER_SEPARATOR in tool or quotes_a_source(result)


def quotes_a_source(text: str) -> bool:
    """Passages come with their paths. A fact may be a source's words."""
    return ARTIFACTS in text or "wiki/facts/" in text


def has_answered(calls: Iterable[ToolCalled]) -> bool:
    """A post in another channel is no answer to the person who asked, nor is "let me look that up"."""
    answered = False
    for call in calls:
        # An action that waits for approval is posted. Any other was a read.
        is_deed = call.tool in _DEEDS and call.tool != ACTION_EXECUTE
        answered = call.posted == "here" or (answered and is_deed)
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
