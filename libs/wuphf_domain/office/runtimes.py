"""What runs a turn: a provider, and a model there."""

from typing import Literal, get_args

from pydantic import SecretStr

from wuphf_domain.payloads import Value

ProviderKind = Literal[
    "claude-code", "codex", "opencode", "anthropic", "ollama", "openclaw-http", "hermes-agent", "none"
]
PROVIDER_KINDS: tuple[ProviderKind, ...] = get_args(ProviderKind)


class Runtime(Value):
    kind: ProviderKind
    # Each is left to the provider if it is empty.
    model: str = ""
    base_url: str = ""
    api_key: SecretStr | None = None

    @property
    def has_own_shell(self) -> bool:
        """These are agents themselves, with tools that the office can neither see nor take away."""
        return self.kind in ("openclaw-http", "hermes-agent")
