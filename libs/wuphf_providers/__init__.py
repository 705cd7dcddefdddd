"""The runtimes for an agent's turn. Each turn is a fresh run, and reaches the office over MCP."""

from functools import cache
from typing import assert_never

from pydantic import AnyHttpUrl, ValidationError

from wuphf_domain.office.runtimes import Runtime
from wuphf_providers.cli.claude_code import ClaudeCode
from wuphf_providers.cli.codex import Codex
from wuphf_providers.cli.opencode import OpenCode
from wuphf_providers.failures import setting
from wuphf_providers.provider import NoProvider, Provider, Unusable


@cache
def choose(runtime: Runtime) -> Provider:
    """The first HTTP provider takes seconds and 150 MB to import, which other offices are spared."""
    if runtime.base_url and not _is_url(runtime.base_url):
        name = setting(runtime.kind, "BASE_URL")
        return Unusable(f"{name} is not an address. Set it to one such as http://127.0.0.1:11434/v1.")
    match runtime.kind:
        case "claude-code":
            return ClaudeCode(runtime)
        case "codex":
            return Codex(runtime)
        case "opencode":
            return OpenCode(runtime)
        case "anthropic":
            from wuphf_providers.api.anthropic import Anthropic

            return Anthropic(runtime)
        case "openclaw-http":
            from wuphf_providers.api.openclaw import OpenClaw

            return OpenClaw(runtime)
        case "ollama" | "hermes-agent":
            from wuphf_providers.api.openai_compatible import OpenAICompatible

            return OpenAICompatible(runtime)
        case "none":
            return NoProvider()
        case _:
            assert_never(runtime.kind)


def _is_url(text: str) -> bool:
    try:
        AnyHttpUrl(text)
    except ValidationError:
        return False
    return text.isprintable()
