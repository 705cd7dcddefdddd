"""A turn on any model behind an API: stream each request, and make the calls that it asks for."""

from collections.abc import Sequence
from typing import Any

import pydantic_ai
from pydantic_ai import (
    Agent,
    FunctionToolset,
    ModelRequestNode,
    ModelResponse,
    PartDeltaEvent,
    PartStartEvent,
    RunContext,
    RunUsage,
    TextPart,
    TextPartDelta,
    Tool,
    ToolDefinition,
    ToolReturnPart,
    UsageLimits,
)
from pydantic_ai.capabilities import AgentCapability
from pydantic_ai.exceptions import ToolFailed
from pydantic_ai.models import Model
from pydantic_ai.result import AgentStream
from pydantic_ai.settings import ModelSettings
from pydantic_ai.usage import RequestUsage

from wuphf_domain.office.spending import Usage
from wuphf_providers.live_text import LiveText
from wuphf_providers.office_tools import CallFailed, OfficeTools, office_tools
from wuphf_providers.provider import Assignment, Progress

pydantic_ai.BANNER_ENABLED = False

_REPEATS = 3


class Conversation:
    def __init__(self, model: Model) -> None:
        # A model that has answered with a tool often ends with no text, which is no cause to ask again.
        self._agent = Agent[None, str | None](model, name="member", output_type=[str, None], retries=3)

    async def hold(
        self,
        assignment: Assignment,
        spent: RunUsage,
        settings: ModelSettings,
        capabilities: Sequence[AgentCapability[None]],
    ) -> str:
        live = LiveText(assignment.progress)
        async with office_tools(assignment) as office:
            tools = FunctionToolset[None]([_tool(office, listed) for listed in await office.listed()])
            async with self._agent.iter(
                assignment.packet,
                instructions=assignment.prefix,
                toolsets=[tools.filtered(_unless_stuck)],
                capabilities=capabilities,
                model_settings=settings,
                usage=spent,
                usage_limits=UsageLimits(request_limit=assignment.max_steps),
            ) as run:
                async for step in run:
                    assignment.progress.stirred()
                    if isinstance(step, ModelRequestNode):
                        async with step.stream(run.ctx) as stream:
                            await _relay(stream, live, assignment.progress)
                        assignment.progress.spent(usage_of(spent))
        return (run.result and run.result.output) or ""


def usage_of(spent: RunUsage | RequestUsage) -> Usage:
    return Usage(
        # The library counts cached tokens as input too.
        input_tokens=spent.input_tokens - spent.cache_read_tokens - spent.cache_write_tokens,
        output_tokens=spent.output_tokens,
        cache_read_tokens=spent.cache_read_tokens,
        cache_creation_tokens=spent.cache_write_tokens,
        cost_usd=None if spent.cost is None else float(spent.cost),
    )


async def _relay(stream: AgentStream[None, str | None], live: LiveText, progress: Progress) -> None:
    is_first = True
    async for event in stream:
        progress.stirred()
        if is_first:
            # Anthropic counts the input before it writes a word.
            progress.spent(usage_of(stream.usage))
            is_first = False
        match event:
            case PartStartEvent(part=TextPart(content=text)):
                await live.add(text)
            case PartDeltaEvent(delta=TextPartDelta(content_delta=text)):
                await live.add(text)
            case PartStartEvent():
                await live.end_block()
    await live.end_block()


def _tool(office: OfficeTools, listed: dict[str, Any]) -> Tool[None]:
    async def call(**arguments: Any) -> str:
        try:
            return await office.call(listed["name"], arguments)
        except CallFailed as refusal:
            # It goes back to the model as a result, and does not end the run.
            raise ToolFailed(str(refusal)) from None

    return Tool.from_schema(call, listed["name"], listed.get("description"), listed["inputSchema"])


def _unless_stuck(run: RunContext[None], _: ToolDefinition) -> bool:
    """A small model can make one call over and over. With no tools left, it answers from what it has."""
    responses = [message for message in run.messages if isinstance(message, ModelResponse)][-_REPEATS:]
    calls = [[(call.tool_name, call.args) for call in response.tool_calls] for response in responses]
    parts = (part for message in run.messages for part in message.parts)
    results = [part.content for part in parts if isinstance(part, ToolReturnPart)][-_REPEATS:]
    # A call whose result changes, such as a flaky test, is no sign of that.
    return len(calls) < _REPEATS or any(each != said[0] for said in (calls, results) for each in said)
