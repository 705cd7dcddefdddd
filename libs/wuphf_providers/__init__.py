"""The runtimes for an agent's turn. Each turn is a fresh run, and reaches the office over MCP."""

from functools import cache
from typing import assert_never

from wuphf_domain.office.runtimes import Runtime
from wuphf_providers.cli.claude_code import ClaudeCode
from wuphf_providers.provider import NoProvider, Provider


@cache
def choose(runtime: Runtime) -> Provider:
    """The first HTTP provider takes seconds and 150 MB to import, which other offices are spared."""
    match runtime.kind:
        case "claude-code":
            return ClaudeCode(runtime)
        case "codex" | "opencode":
            return NoProvider()
        case "anthropic":
            from wuphf_providers.api.anthropic import Anthropic

            return Anthropic(runtime)
        case "ollama" | "openclaw-http" | "hermes-agent":
            from wuphf_providers.api.openai_compatible import OpenAICompatible

            return OpenAICompatible(runtime)
        case "none":
            return NoProvider()
        case _:
            assert_never(runtime.kind)
