"""Any server that speaks OpenAI's chat completions: Ollama, llama-server, vLLM, or a hosted one."""

import asyncio
from contextlib import AsyncExitStack, suppress
from http import HTTPStatus

import httpx2
import openai
import pydantic_ai
from pydantic_ai import (
    Agent,
    CallToolsNode,
    ModelResponse,
    RunContext,
    RunUsage,
    TextPart,
    ToolDefinition,
    UsageLimits,
    exceptions,
)
from pydantic_ai.mcp import MCPToolset
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider

from wuphf_domain.errors import Unavailable
from wuphf_domain.memory.models import AskModel, ModelAnswer
from wuphf_domain.office.desk import Usage
from wuphf_domain.text import one_line
from wuphf_providers.provider import BUSY_STATUSES, Assignment, Finish, NoModel
from wuphf_providers.settings import ProviderSettings

pydantic_ai.BANNER_ENABLED = False

# Longer than any tool takes to answer.
_TOOL_SECONDS = 60
_REPEATS = 3


class _ThroughRestarts(httpx2.AsyncHTTPTransport):
    """Waits for a broker that is down, until the turn's time is up. Every tool call is safe to repeat."""

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        while True:
            with suppress(httpx2.TransportError):
                response = await super().handle_async_request(request)
                if response.status_code != HTTPStatus.SERVICE_UNAVAILABLE:
                    return response
                await response.aclose()
            await asyncio.sleep(0.5)


class OpenAICompatible:
    def __init__(self, settings: ProviderSettings) -> None:
        self._settings = settings
        # Loading the certificates would cost every turn tens of milliseconds.
        self._tls = httpx2.create_ssl_context()
        key = settings.ollama_api_key
        # A key is always given, or the client would send this server the user's OPENAI_API_KEY.
        self._client = openai.AsyncOpenAI(
            base_url=settings.ollama_base_url,
            api_key=key.get_secret_value() if key else "none",
            max_retries=1,
            # A local model can be very slow. The turn's own time limit ends the wait.
            timeout=httpx2.Timeout(None, connect=10),
        )
        self._model = OpenAIChatModel(
            settings.ollama_model, provider=OpenAIProvider(openai_client=self._client)
        )
        where = httpx2.URL(settings.ollama_base_url).copy_with(userinfo=b"")
        self._unreachable = (
            f"No model server answers at {where}. Install Ollama and run `ollama pull "
            f"{settings.ollama_model}`, or set WUPHF_OLLAMA_BASE_URL to any OpenAI-compatible server."
        )
        self._unknown_model = (
            f"The server at {where} has no model '{settings.ollama_model}'. Run `ollama pull "
            f"{settings.ollama_model}`, or set WUPHF_OLLAMA_MODEL. The URL usually ends in /v1."
        )
        self._refused = f"The server at {where} refuses the key. Set WUPHF_OLLAMA_API_KEY."

    async def diagnose(self) -> str | None:
        try:
            await self._client.models.list(timeout=5)
        except openai.APIConnectionError:
            return self._unreachable
        except openai.AuthenticationError:
            return self._refused
        except openai.APIStatusError:
            # Not every server lists its models, and some serve theirs under any name.
            return None
        return None

    async def run(self, assignment: Assignment) -> Finish:
        spent = RunUsage()
        try:
            return Finish(text=await self._converse(assignment, spent), usage=_usage(spent))
        except exceptions.ModelConnectionError:
            if not spent.requests:
                raise NoModel(self._unreachable) from None
            problem = "The model server stopped answering."
        except exceptions.ModelAuthenticationError:
            raise NoModel(self._refused) from None
        except exceptions.UsageLimitExceeded:
            problem = f"I reached the limit of {self._settings.max_steps} steps (WUPHF_MAX_STEPS)."
        except exceptions.ModelHTTPError as error:
            if error.status_code == 404:
                raise NoModel(self._unknown_model) from None
            problem = f"The model server answered {error.status_code}: {error.body}"
        except exceptions.AgentRunError as error:
            problem = f"The model's answer could not be used: {error.message}"
        return Finish(problem=problem, usage=_usage(spent))

    async def answer(self, question: AskModel) -> ModelAnswer:
        try:
            completion = await self._client.chat.completions.create(
                model=self._settings.ollama_model,
                messages=[
                    {"role": "system", "content": question.instructions},
                    {"role": "user", "content": question.data},
                ],
                response_format={
                    "type": "json_schema",
                    "json_schema": {"name": question.asker, "schema": question.answer_schema},
                },
                # Ollama knows no `max_completion_tokens`.
                max_tokens=question.max_tokens,
                temperature=0.2,
            )
        except openai.APIConnectionError:
            raise NoModel(self._unreachable) from None
        except openai.AuthenticationError:
            raise NoModel(self._refused) from None
        except openai.NotFoundError:
            raise NoModel(self._unknown_model) from None
        except openai.APIStatusError as error:
            problem = f"The model server answered {error.status_code}: {error.body}"
            if error.status_code in BUSY_STATUSES:
                raise NoModel(one_line(problem)) from None
            return ModelAnswer(problem=problem)
        if not completion.choices:
            return ModelAnswer(problem="The model server's reply holds no answer.")
        choice = completion.choices[0]
        spent = RunUsage()
        if tokens := completion.usage:
            cached = tokens.prompt_tokens_details and tokens.prompt_tokens_details.cached_tokens
            spent = RunUsage(
                input_tokens=tokens.prompt_tokens,
                output_tokens=tokens.completion_tokens,
                cache_read_tokens=cached or 0,
            )
        return ModelAnswer(
            text=choice.message.content or "",
            is_cut_short=choice.finish_reason == "length",
            usage=_usage(spent),
        )

    async def _converse(self, assignment: Assignment, spent: RunUsage) -> str:
        http = httpx2.AsyncClient(
            headers={"Authorization": f"Bearer {assignment.token}"},
            timeout=_TOOL_SECONDS,
            transport=_ThroughRestarts(verify=self._tls),
        )
        # A refused call goes back to the model as a result, and does not end the run.
        tools = MCPToolset(assignment.mcp_url, http_client=http, tool_error_behavior="failed")
        # A model that has answered with a tool often ends with no text, which is no cause to ask again.
        agent = Agent[None, str | None](
            self._model,
            instructions=assignment.prefix,
            toolsets=[tools.filtered(_unless_stuck)],
            output_type=[str, None],
            retries=3,
        )
        limits = UsageLimits(request_limit=self._settings.max_steps)
        async with http, AsyncExitStack() as stack:
            try:
                await stack.enter_async_context(tools)
            except Exception as error:
                raise Unavailable(f"The office's tools cannot be reached: {error}") from error
            async with agent.iter(assignment.packet, usage=spent, usage_limits=limits) as run:
                async for step in run:
                    for part in step.model_response.parts if isinstance(step, CallToolsNode) else ():
                        if isinstance(part, TextPart):
                            await assignment.on_text(part.content)
        return (run.result and run.result.output) or ""


def _unless_stuck(run: RunContext[object], _: ToolDefinition) -> bool:
    """A small model can make one call over and over. With no tools left, it answers from what it has."""
    responses = [message for message in run.messages if isinstance(message, ModelResponse)][-_REPEATS:]
    calls = [[(call.tool_name, call.args) for call in response.tool_calls] for response in responses]
    return len(calls) < _REPEATS or any(each != calls[0] for each in calls)


def _usage(spent: RunUsage) -> Usage:
    return Usage(
        # The library counts cached tokens as input too.
        input_tokens=spent.input_tokens - spent.cache_read_tokens - spent.cache_write_tokens,
        output_tokens=spent.output_tokens,
        cache_read_tokens=spent.cache_read_tokens,
        cache_creation_tokens=spent.cache_write_tokens,
    )
