"""Anthropic's Messages API, with a key."""

import os
from collections.abc import Sequence

import anthropic
from pydantic_ai import (
    ModelRequest,
    UserPromptPart,
    WebSearchTool,
    exceptions,
)
from pydantic_ai.capabilities import AgentCapability, NativeTool
from pydantic_ai.direct import model_request
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.models.anthropic import AnthropicModel, AnthropicModelSettings
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.providers.anthropic import AnthropicProvider

from wuphf_domain.memory.models import AskModel, ModelAnswer
from wuphf_domain.office.runtimes import Runtime
from wuphf_providers.api.conversation import usage_of
from wuphf_providers.api.endpoint import (
    MISSHAPEN,
    NO_ANSWER,
    PATIENT,
    Endpoint,
    failure_of,
    http_client,
    shown,
)
from wuphf_providers.failures import Advice
from wuphf_providers.provider import Assignment, Finish, NoModel

_ALIASES = {"sonnet": "claude-sonnet-5-6", "opus": "claude-opus-5-6", "haiku": "claude-haiku-5-5"}
_SET_KEY = "Set ANTHROPIC_API_KEY or WUPHF_ANTHROPIC_API_KEY, and start the office again."
_NO_KEY = f"There is no key for Anthropic's API. {_SET_KEY}"
# Current models think before they answer, and that counts as output.
_THINKING_TOKENS = 4000


class Anthropic(Endpoint):
    def __init__(self, runtime: Runtime) -> None:
        url = runtime.base_url or os.environ.get("ANTHROPIC_BASE_URL") or "https://api.anthropic.com"
        given = runtime.api_key.get_secret_value() if runtime.api_key else ""
        self._key = given or os.environ.get("ANTHROPIC_API_KEY", "")
        name = _ALIASES.get(runtime.model or "sonnet", runtime.model)
        self._client = anthropic.AsyncAnthropic(
            base_url=url,
            # Given no key, the client would look for a login of another kind.
            api_key=self._key or "none",
            max_retries=2,
            timeout=PATIENT,
            http_client=http_client(),
        )
        advice = Advice(
            refused=f"The server at {shown(url)} refuses the key. {_SET_KEY}",
            unknown_model=f"The server at {shown(url)} has no model '{name}'. Set WUPHF_ANTHROPIC_MODEL to "
            "`sonnet`, `opus` or another model of your account.",
            unreachable=f"No model server answers at {shown(url)}. Check the network, and "
            "WUPHF_ANTHROPIC_BASE_URL or ANTHROPIC_BASE_URL if one is set.",
        )
        model = AnthropicModel(name, provider=AnthropicProvider(anthropic_client=self._client))
        super().__init__(model, advice)

    def _settings(self, assignment: Assignment) -> AnthropicModelSettings:
        return {
            # These two outlast the turn; the third moves along with it.
            "anthropic_cache_tool_definitions": True,
            "anthropic_cache_instructions": True,
            "anthropic_cache_messages": True,
            # Enough to write a long page in one call.
            "max_tokens": 32_000,
        }

    def _own_tools(self, assignment: Assignment) -> Sequence[AgentCapability[None]]:
        return [NativeTool(WebSearchTool())] if assignment.web_search else []

    async def run(self, assignment: Assignment) -> Finish:
        if not self._key:
            raise NoModel(_NO_KEY)
        return await super().run(assignment)

    async def answer(self, question: AskModel) -> ModelAnswer:
        if not self._key:
            raise NoModel(_NO_KEY)
        schema = OutputObjectDefinition(question.answer_schema, name=question.asker, strict=True)
        try:
            response = await model_request(
                self._model,
                [ModelRequest([UserPromptPart(question.data)], instructions=question.instructions)],
                model_settings=AnthropicModelSettings(
                    max_tokens=question.max_tokens + _THINKING_TOKENS, anthropic_cache_instructions=True
                ),
                model_request_parameters=ModelRequestParameters(output_mode="native", output_object=schema),
            )
        except exceptions.AgentRunError as error:
            return ModelAnswer(problem=self._advice.problem_of_question(failure_of(error)))
        except MISSHAPEN:
            return ModelAnswer(problem=NO_ANSWER.report)
        return ModelAnswer(
            text=response.text or "",
            is_cut_short=response.finish_reason == "length",
            usage=usage_of(response.usage),
        )

    async def diagnose(self) -> str | None:
        if not self._key:
            return _NO_KEY
        try:
            await self._client.with_options(max_retries=0).models.with_raw_response.list(timeout=5)
        except anthropic.APIConnectionError:
            return self._advice.unreachable
        except anthropic.AuthenticationError:
            return self._advice.refused
        except anthropic.APIStatusError:
            # A gateway need not list its models.
            return None
        return None
