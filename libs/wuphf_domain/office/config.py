"""What the owner can set, in `config.json` or while the office runs."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    model_validator,
)

from wuphf_domain.dates import TimeZone
from wuphf_domain.errors import Invalid, validated
from wuphf_domain.likeness import closest
from wuphf_domain.office.roster import Member
from wuphf_domain.office.runtimes import PROVIDER_KINDS, ProviderKind, Runtime
from wuphf_domain.openclaw.settings import GatewayUrl, NamedSessions
from wuphf_domain.payloads import Payload, Value
from wuphf_domain.text import Slug, Text, one_line

# For `one_on_one`: whoever leads the team.
THE_LEAD = "lead"
# Other names of a key. The key's own name outranks them.
ALIASES = {"provider": "llm_provider", "blueprint": "pack"}
_YEAR_MINUTES = 365 * 24 * 60

MemoryBackend = Literal["markdown", "nex", "gbrain", "none"]


def _http_address(url: str) -> str:
    if url and not url.lower().startswith(("http://", "https://")):
        raise ValueError("must start with http:// or https://")
    return url


_Url = Annotated[Text, AfterValidator(_http_address)]
_Word = BeforeValidator(lambda given: given.strip().lower() if isinstance(given, str) else given)
_Fact = Annotated[Text, Field(max_length=400)]


class McpServer(Value):
    """In the form that MCP clients share. `${NAME}` in a value stands for a stored secret."""

    command: str = ""
    args: tuple[str, ...] = ()
    env: dict[str, str] = Field(default_factory=dict)
    url: str = ""
    headers: dict[str, str] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _has_one_address(self) -> "McpServer":
        if bool(self.command) == bool(self.url):
            raise ValueError("needs either a command or a url")
        return self


class Config(Value):
    model_config = ConfigDict(allow_inf_nan=False)

    pack: Text = "starter"
    team_lead_slug: Text = ""
    company_name: _Fact = ""
    company_description: _Fact = ""
    company_goals: _Fact = ""
    company_website: _Fact = ""
    owner_name: _Fact = ""
    owner_role: _Fact = ""
    time_zone: TimeZone = "UTC"
    memory_backend: Annotated[MemoryBackend, _Word] = "markdown"
    no_nex: bool = False
    # Nex's. It has this name in the original's files.
    api_key: SecretStr | None = None
    nex_base_url: _Url = "https://app.nex.ai/api/developers"
    gbrain_command: Text = "gbrain"
    collab: bool = False
    one_on_one: Text = ""
    unsafe: bool = False

    llm_provider: Annotated[ProviderKind, _Word] = "claude-code"
    opus_ceo: bool = False
    background_provider: Annotated[ProviderKind | None, _Word] = None
    background_model: Text = ""
    claude_model: Text = ""
    codex_model: Text = ""
    codex_base_url: _Url = ""
    codex_api_key: SecretStr | None = None
    opencode_model: Text = ""
    opencode_base_url: _Url = ""
    opencode_api_key: SecretStr | None = None
    anthropic_model: Text = ""
    anthropic_base_url: _Url = ""
    anthropic_api_key: SecretStr | None = None
    ollama_model: Text = ""
    ollama_base_url: _Url = ""
    ollama_api_key: SecretStr | None = None
    openclaw_http_model: Text = ""
    openclaw_http_base_url: _Url = ""
    openclaw_http_api_key: SecretStr | None = None
    hermes_agent_model: Text = ""
    hermes_agent_base_url: _Url = ""
    hermes_agent_api_key: SecretStr | None = None
    openai_api_key: SecretStr | None = None
    openclaw_token: SecretStr | None = None
    openclaw_gateway_url: GatewayUrl = ""
    openclaw_bridges: NamedSessions = ()

    telegram_bot_token: SecretStr | None = None
    telegram_api_url: _Url = "https://api.telegram.org"

    max_concurrent_agents: int = Field(default=4, ge=1, le=64)
    max_steps: PositiveInt = 15
    max_task_steps: PositiveInt = 80
    max_turns_without_progress: PositiveInt = 30
    turn_timeout: PositiveFloat = 600
    task_retry_seconds: float = Field(default=30, ge=0, le=86_400)
    turn_context_tokens: int = Field(default=500, ge=0, le=4000)
    task_lease_seconds: float = Field(default=900, gt=0, le=7 * 86_400)
    daily_budget_usd: NonNegativeFloat = 25
    daily_budget_tokens: NonNegativeInt = 10_000_000
    task_budget_usd: NonNegativeFloat = 5
    task_budget_tokens: NonNegativeInt = 2_000_000
    background_budget_usd: NonNegativeFloat = 5
    background_budget_tokens: NonNegativeInt = 5_000_000

    playbook_synthesis_threshold: PositiveInt = 3
    skill_scan_calls: NonNegativeInt = 50
    skill_scan_cooldown_minutes: float = Field(default=25, ge=0, le=_YEAR_MINUTES)
    consolidation_calls: NonNegativeInt = 3
    consolidation_cooldown_minutes: float = Field(default=360, ge=0, le=_YEAR_MINUTES)

    action_provider: Annotated[Literal["auto", "one", "composio", "none"], _Word] = "auto"
    one_api_key: SecretStr | None = None
    one_base_url: _Url = ""
    composio_api_key: SecretStr | None = None
    composio_base_url: _Url = ""
    composio_user_id: Text = ""
    trigger_poll_seconds: float = Field(default=30, ge=0.1, le=86_400)

    searxng_url: _Url = ""
    fetch_allowed_hosts: Text = ""
    mcp_servers: dict[Slug, McpServer] = Field(default_factory=dict)

    def runtime(self, kind: ProviderKind, model: str = "") -> Runtime:
        if kind == "none":
            return Runtime(kind=kind)
        if kind == "claude-code":
            return Runtime(kind=kind, model=model or self.claude_model, api_key=self.anthropic_api_key)
        own = {part: getattr(self, endpoint_key(kind, part)) for part in ("model", "base_url", "api_key")}
        usual_key = {"codex": self.openai_api_key, "openclaw-http": self.openclaw_token}.get(kind)
        return Runtime(
            kind=kind,
            model=model or own["model"],
            base_url=own["base_url"],
            api_key=own["api_key"] or usual_key,
        )

    def runtime_of(self, member: Member, *, is_lead: bool) -> Runtime:
        kind = member.provider.kind or self.llm_provider
        takes_opus = is_lead and self.opus_ceo and kind in ("claude-code", "anthropic")
        return self.runtime(kind, member.provider.model or ("opus" if takes_opus else ""))

    @property
    def background_runtime(self) -> Runtime:
        return self.runtime(self.background_provider or self.llm_provider, self.background_model)

    @property
    def memory(self) -> str:
        """The backend in force."""
        return "none" if self.no_nex and self.memory_backend == "nex" else self.memory_backend

    @property
    def keeps_sources(self) -> bool:
        """Whether finished tasks and actions become sources in the wiki."""
        return self.memory != "none"

    @property
    def acts_through(self) -> Literal["one", "composio"] | None:
        """The provider of actions, once it has a key."""
        if self.one_api_key and self.action_provider in ("auto", "one"):
            return "one"
        return "composio" if self.composio_api_key and self.action_provider in ("auto", "composio") else None

    @property
    def allowed_hosts(self) -> list[str]:
        return self.fetch_allowed_hosts.lower().replace(",", " ").split()

    def shown(self) -> dict[str, Any]:
        """With only the names of MCP servers, whose settings often hold keys."""
        return self.model_dump(mode="json") | {"mcp_servers": sorted(self.mcp_servers)}


SECRET_KEYS = frozenset(
    key for key in Config.model_fields if key.endswith(("api_key", "_token", "mcp_servers"))
)


class Layers(Value):
    """The file's values, as one broker has read them for every process."""

    # Names one start of the office.
    run: str = ""
    from_file: dict[str, Any] = Field(default_factory=dict)
    # Changed since that start, and so newer than any flag or variable.
    changed: frozenset[str] = frozenset()

    def under(self, flags: Mapping[str, Any], defaults: Mapping[str, Any]) -> Config:
        return checked(
            {**defaults, **self.from_file, **{key: flags[key] for key in flags.keys() - self.changed}}
        )

    def differences(self, from_file: Mapping[str, Any]) -> set[str]:
        return {key for key in {*from_file, *self.from_file} if from_file.get(key) != self.from_file.get(key)}

    def revised(self, run: str, from_file: dict[str, Any], also: frozenset[str]) -> "Layers":
        if run != self.run:
            return Layers(run=run, from_file=from_file, changed=also)
        return Layers(run=run, from_file=from_file, changed=self.changed | self.differences(from_file) | also)


class ConfigChanged(Payload):
    """It names the keys only, since a value may be a secret."""

    TYPE = "wuphf.config.changed.v1"

    keys: tuple[str, ...]

    @property
    def subject(self) -> str:
        return "office.config"

    def describe(self) -> str:
        return f"changed the settings {', '.join(self.keys)}"


def checked(values: Mapping[str, Any]) -> Config:
    return validated(Config, values)


def key_named(typed: str) -> str:
    if (key := _spelling(typed)) not in Config.model_fields:
        guess = closest(key, Config.model_fields)
        raise Invalid(f"There is no setting '{one_line(typed, 64)}'.{f' Is it {guess}?' if guess else ''}")
    return key


def values_in(document: Mapping[str, Any]) -> dict[str, Any]:
    """The keys that this version knows. An empty value is no value."""
    endpoints = document.get("provider_endpoints") or {}
    if not isinstance(endpoints, dict) or not all(isinstance(each, dict) for each in endpoints.values()):
        raise Invalid("provider_endpoints must hold an object for each provider.")
    nested = [
        (endpoint_key(kind, part), value)
        for kind in PROVIDER_KINDS
        for part, value in endpoints.get(kind, {}).items()
    ]
    aliases_first = sorted(document.items(), key=lambda item: _plain(item[0]) not in ALIASES)
    return {
        key: value
        for name, value in (*nested, *aliases_first)
        if (key := _spelling(name)) in Config.model_fields and value not in (None, "")
    }


def edited(document: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """None unsets a key. Keys that this version does not know are kept."""
    given = {key: value for key, value in changes.items() if value not in (None, "")}
    typed = checked(given).model_dump(mode="json", include=given.keys() - SECRET_KEYS)
    kept = {name: value for name, value in document.items() if _spelling(name) not in changes}
    if endpoints := kept.get("provider_endpoints"):
        kept["provider_endpoints"] = {
            kind: {part: value for part, value in parts.items() if endpoint_key(kind, part) not in changes}
            for kind, parts in endpoints.items()
        }
    return kept | given | typed


def model_key(kind: ProviderKind) -> str:
    return endpoint_key(kind, "model")


def endpoint_key(kind: str, part: str) -> str:
    return f"{kind.removesuffix('-code').replace('-', '_')}_{part}"


def _spelling(name: str) -> str:
    return ALIASES.get(_plain(name), _plain(name))


def _plain(name: str) -> str:
    return name.strip().lower().replace("-", "_").removeprefix("wuphf_")
