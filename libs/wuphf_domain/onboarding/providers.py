"""Which providers are at hand where the runner runs, and whether one answers."""

from pydantic import Field

from wuphf_domain.memory.models import AskModel, ModelAnswer
from wuphf_domain.office.config import Config, endpoint_key
from wuphf_domain.office.runtimes import ProviderKind, Runtime
from wuphf_domain.payloads import Payload, Value
from wuphf_domain.text import one_line

TRIAL_SUBJECT = "runner.try-provider"
TRIAL_SECONDS = 90
TRIAL_QUESTION = AskModel(
    asker="provider-test",
    instructions='Answer in JSON as {"ok": true}',
    data="Are you there?",
    answer_schema={
        "type": "object",
        "properties": {"ok": {"type": "boolean"}},
        "required": ["ok"],
        "additionalProperties": False,
    },
    max_tokens=200,
)


class DetectProviders(Payload):
    TYPE = "wuphf.runner.detect-providers.v1"

    @property
    def subject(self) -> str:
        return "runner.detect-providers"


class TryProvider(Payload):
    TYPE = "wuphf.runner.try-provider.v1"

    kind: ProviderKind

    @property
    def subject(self) -> str:
        return TRIAL_SUBJECT


class ProviderSettings(Value):
    """The keys to send to `/config`. Null where the provider has no such setting."""

    model: str | None
    base_url: str | None
    api_key: str | None


class ProviderOffer(Value):
    kind: ProviderKind
    name: str
    is_detected: bool
    finding: str = Field(description="What was found, or what is missing")
    model: str = Field(description="Empty for the provider's default")
    base_url: str = Field(description="Empty for the provider's default")
    has_key: bool
    settings: ProviderSettings


class ProviderOffers(Value):
    chosen: ProviderKind
    providers: tuple[ProviderOffer, ...]


class Trial(Value):
    kind: ProviderKind
    problem: str | None = Field(description="The cause and the cure; null if the model answered")
    seconds: float


def settings_of(kind: ProviderKind) -> ProviderSettings:
    keys = {part: endpoint_key(kind, part) for part in ProviderSettings.model_fields}
    if kind == "claude-code":
        keys["api_key"] = endpoint_key("anthropic", "api_key")
    return ProviderSettings(
        **{part: key if key in Config.model_fields else None for part, key in keys.items()}
    )


def problem_in(answer: ModelAnswer, runtime: Runtime) -> str | None:
    """A model that thinks first may use up the few tokens, and has answered all the same."""
    problem = answer.waiting_for or answer.problem
    if not problem and not answer.text.strip() and not answer.is_cut_short:
        return "The model's answer was empty. Check the model's name, or try another."
    # Some servers quote the key that they refuse.
    if runtime.api_key and (key := runtime.api_key.get_secret_value()):
        problem = problem.replace(key, "[your key]")
    return one_line(problem, 600) or None
