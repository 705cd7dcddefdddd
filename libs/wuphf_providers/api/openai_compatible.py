"""Any server that speaks OpenAI's chat completions: Ollama, llama-server, vLLM, OpenClaw or Hermes."""

from dataclasses import dataclass

import openai
from openai.types.chat import ChatCompletion
from pydantic_ai import RunUsage
from pydantic_ai.models.openai import OpenAIChatModel, OpenAIChatModelSettings
from pydantic_ai.providers.openai import OpenAIProvider

from wuphf_domain.memory.models import AskModel, ModelAnswer
from wuphf_domain.office.runtimes import Runtime
from wuphf_providers.api.conversation import usage_of
from wuphf_providers.api.endpoint import NO_ANSWER, PATIENT, Endpoint, http_client, refusal, shown
from wuphf_providers.failures import Advice, setting
from wuphf_providers.provider import Assignment, NoModel


@dataclass(frozen=True)
class _Server:
    port: int
    model: str
    to_start: str
    to_get_model: str


_SERVERS = {
    "ollama": _Server(
        11434,
        "qwen2.5-coder:7b-instruct-q4_K_M",
        "Install Ollama and run `ollama pull {model}`",
        "Run `ollama pull {model}`",
    ),
    "openclaw-http": _Server(
        18789,
        "openclaw/default",
        "Run `openclaw gateway run`",
        "Set gateway.http.endpoints.chatCompletions.enabled in openclaw.json",
    ),
    "hermes-agent": _Server(
        8642, "hermes-agent", "Start Hermes with its API server on", "Check the name of the Hermes profile"
    ),
}


class OpenAICompatible(Endpoint):
    def __init__(self, runtime: Runtime) -> None:
        server = _SERVERS[runtime.kind]
        url = runtime.base_url or f"http://127.0.0.1:{server.port}/v1"
        self._kind = runtime.kind
        self._name = name = runtime.model or server.model
        self._key = runtime.api_key.get_secret_value() if runtime.api_key else ""
        self._client = openai.AsyncOpenAI(
            base_url=url,
            # A key is always given, or the client would send this server the user's OPENAI_API_KEY.
            api_key=self._key or "none",
            max_retries=1,
            timeout=PATIENT,
            http_client=http_client(),
        )
        # These too come from the environment, and are meant for OpenAI alone.
        self._client._custom_headers = {}
        self._client.organization = self._client.project = None
        advice = Advice(
            refused=f"The server at {shown(url)} refuses the key. Set {setting(runtime.kind, 'API_KEY')}.",
            unknown_model=f"The server at {shown(url)} has no model '{name}'. "
            f"{server.to_get_model.format(model=name)}, or set {setting(runtime.kind, 'MODEL')}. "
            "The URL usually ends in /v1.",
            unreachable=f"No model server answers at {shown(url)}. {server.to_start.format(model=name)}, "
            f"or set {setting(runtime.kind, 'BASE_URL')} to any OpenAI-compatible server.",
        )
        super().__init__(OpenAIChatModel(name, provider=OpenAIProvider(openai_client=self._client)), advice)

    def _settings(self, assignment: Assignment) -> OpenAIChatModelSettings:
        # Hermes keeps an agent's memory under this name. It refuses the headers from a caller with no key.
        session = f"wuphf-{assignment.agent}"
        if self._kind == "hermes-agent" and self._key:
            return {"extra_headers": {"X-Hermes-Session-Id": session, "X-Hermes-Session-Key": session}}
        return {}

    async def diagnose(self) -> str | None:
        try:
            await self._client.with_options(max_retries=0).models.with_raw_response.list(timeout=5)
        except openai.APIConnectionError:
            return self._advice.unreachable
        except openai.AuthenticationError:
            return self._advice.refused
        except openai.APIStatusError:
            # Not every server lists its models, and some serve theirs under any name.
            return None
        return None

    async def answer(self, question: AskModel) -> ModelAnswer:
        try:
            completion = await self._client.chat.completions.create(
                model=self._name,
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
            raise NoModel(self._advice.unreachable) from None
        except openai.APIStatusError as error:
            failure = refusal(error.status_code, error.body, error.response.headers)
            return ModelAnswer(problem=self._advice.problem_of_question(failure))
        except ValueError:
            return ModelAnswer(problem=NO_ANSWER.report)
        # The SDK hands back as text what is not JSON.
        if not isinstance(completion, ChatCompletion) or not completion.choices:
            return ModelAnswer(problem=NO_ANSWER.report)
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
            usage=usage_of(spent),
        )
