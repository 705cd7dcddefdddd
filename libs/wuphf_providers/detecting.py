"""Which providers are at hand here. It starts no program and asks no server, so a find is not yet a test."""

import os
import shutil
from dataclasses import dataclass

from wuphf_domain.office.config import Config
from wuphf_domain.office.runtimes import ProviderKind
from wuphf_domain.onboarding.providers import ProviderOffer, ProviderOffers, settings_of
from wuphf_providers.cli.claude_code import ClaudeCode
from wuphf_providers.cli.codex import Codex
from wuphf_providers.cli.opencode import OpenCode


@dataclass(frozen=True)
class _Signs:
    name: str
    command: str = ""
    # Whether it can run on another machine, so that an address will do for the command.
    is_server: bool = False
    key_variables: tuple[str, ...] = ()


_SIGNS: dict[ProviderKind, _Signs] = {
    "claude-code": _Signs(ClaudeCode.NAME, ClaudeCode.COMMAND, key_variables=("ANTHROPIC_API_KEY",)),
    "codex": _Signs(Codex.NAME, Codex.COMMAND, key_variables=("CODEX_API_KEY", "OPENAI_API_KEY")),
    "opencode": _Signs(OpenCode.NAME, OpenCode.COMMAND),
    "anthropic": _Signs("Anthropic API", key_variables=("ANTHROPIC_API_KEY",)),
    "ollama": _Signs("Ollama or compatible", "ollama", is_server=True),
    "openclaw-http": _Signs("OpenClaw", "openclaw", is_server=True),
    "hermes-agent": _Signs("Hermes", "hermes", is_server=True),
}


def detect(config: Config) -> ProviderOffers:
    offers = tuple(_offer(kind, signs, config) for kind, signs in _SIGNS.items())
    return ProviderOffers(chosen=config.llm_provider, providers=offers)


def _offer(kind: ProviderKind, signs: _Signs, config: Config) -> ProviderOffer:
    runtime = config.runtime(kind)
    has_key = bool(runtime.api_key) or any(map(os.environ.get, signs.key_variables))
    is_detected, finding = _finding(signs, has_address=bool(runtime.base_url), has_key=has_key)
    return ProviderOffer(
        kind=kind,
        name=signs.name,
        is_detected=is_detected,
        finding=finding,
        model=runtime.model,
        base_url=runtime.base_url,
        has_key=has_key,
        settings=settings_of(kind),
    )


def _finding(signs: _Signs, *, has_address: bool, has_key: bool) -> tuple[bool, str]:
    if not signs.command:
        return has_key, "A key is set." if has_key else "It needs an API key."
    if signs.is_server and has_address:
        return True, "A server's address is set."
    if shutil.which(signs.command):
        return True, f"The {signs.command} command is installed."
    return (
        False,
        "It needs a running server." if signs.is_server else f"The {signs.command} command is missing.",
    )
