"""Every tool, by name."""

from types import ModuleType

from wuphf_broker.mcp import (
    action_tools,
    chat_tools,
    dm_tools,
    fact_tools,
    learning_tools,
    notebook_tools,
    other_memory_tools,
    runner_tools,
    search_tools,
    skill_tools,
    source_tools,
    staff_tools,
    task_tools,
    web_tools,
    wiki_tools,
)
from wuphf_broker.mcp.learning_tools import LearningRecordInTurn
from wuphf_broker.mcp.skill_tools import SkillReview
from wuphf_broker.mcp.tool import Tool


def _of(*features: ModuleType) -> dict[str, type[Tool]]:
    return {tool.NAME: tool for feature in features for tool in feature.TOOLS}


MEMORY_TOOLS = _of(
    search_tools, wiki_tools, notebook_tools, fact_tools, source_tools, skill_tools, learning_tools
)
CLIENT_TOOLS = MEMORY_TOOLS | _of(other_memory_tools)
TOOLS = (
    CLIENT_TOOLS
    | _of(chat_tools, task_tools, staff_tools, runner_tools, web_tools, action_tools)
    | {tool.NAME: tool for tool in (SkillReview, LearningRecordInTurn)}
)
DM_TOOLS = TOOLS | _of(dm_tools)
