"""The runtimes for an agent's turn. Each turn is a fresh run, and reaches the office over MCP."""

from typing import assert_never

from wuphf_providers.claude_code import ClaudeCode
from wuphf_providers.provider import NoProvider, Provider
from wuphf_providers.settings import ProviderSettings


def choose(settings: ProviderSettings) -> Provider:
    match settings.provider:
        case "claude-code":
            return ClaudeCode(settings)
        case "ollama":
            # It takes seconds and 150 MB to import, which other offices are spared.
            from wuphf_providers.openai_compatible import OpenAICompatible

            return OpenAICompatible(settings)
        case "none":
            return NoProvider()
        case _:
            assert_never(settings.provider)
