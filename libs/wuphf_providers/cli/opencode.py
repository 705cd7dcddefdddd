"""OpenCode, run once a turn in a home of its own, which shares only logins and caches with the user's."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from wuphf_domain.office.runtimes import Runtime
from wuphf_providers.cli.environment import TOKEN_VARIABLE, inherited
from wuphf_providers.cli.opencode_events import OpenCodeTranscript
from wuphf_providers.cli.program import Launch, Program
from wuphf_providers.cli.transcript import SERVER, Job
from wuphf_providers.failures import Advice
from wuphf_providers.provider import TOOL_SECONDS, NoModel

_PLUGIN = Path(__file__).with_name("opencode_plugin.js")
# The provider that stands for `base_url`.
_ENDPOINT = "endpoint"
# OpenCode's own service. It answers with no login too, and no one has chosen to send it the office's pages.
_HOSTED = "opencode"
_KEYED = ("ANTHROPIC", "OPENAI", "OPENROUTER", "OPENCODE", "GEMINI", "GOOGLE_GENERATIVE_AI", "XAI", "GROQ")
_INHERITED = ("ANTHROPIC_", "OPENAI_", "AWS_", "AZURE_", "GOOGLE_", "VERTEX_")
_SHARED = {"XDG_DATA_HOME": ".local/share", "XDG_STATE_HOME": ".local/state", "XDG_CACHE_HOME": ".cache"}
_OFF = (
    *("AUTOUPDATE", "AUTOCOMPACT", "MODELS_FETCH", "LSP_DOWNLOAD", "FFF"),
    *("CLAUDE_CODE", "PROJECT_CONFIG", "EXTERNAL_SKILLS"),
)
_LEAN = {
    **{f"OPENCODE_DISABLE_{name}": "1" for name in _OFF},
    "OPENCODE_EXPERIMENTAL_DISABLE_FILEWATCHER": "1",
    # Else each turn would join the user's own history.
    "OPENCODE_DB": ":memory:",
}


class OpenCode(Program):
    NAME = "OpenCode"
    COMMAND = "opencode"
    LOGIN = "opencode auth login"
    PACKAGE = "opencode-ai"
    TRANSCRIPT = OpenCodeTranscript

    def __init__(self, runtime: Runtime) -> None:
        advice = Advice(
            refused="OpenCode is not logged in. Run `opencode auth login` (under Compose: `docker compose "
            "exec agent-runner opencode auth login`), or set WUPHF_OPENCODE_API_KEY and start the office "
            "again.",
            unknown_model=f"OpenCode has no model '{runtime.model}'. Set WUPHF_OPENCODE_MODEL to one that "
            "`opencode models` lists, or with WUPHF_OPENCODE_BASE_URL to one of that server's.",
            unreachable="OpenCode cannot reach its model. Check the network, and WUPHF_OPENCODE_BASE_URL if "
            "it is set.",
        )
        super().__init__(runtime, advice)
        self._model = f"{_ENDPOINT}/{runtime.model}" if runtime.base_url else runtime.model
        self._provider = self._model.partition("/")[0]

    async def _check_login(self) -> None:
        provider, _, model = self._model.partition("/")
        # In its settings, OpenCode takes braces for the name of a file or a variable.
        if "{" in self._model or (not model and (provider or self._key)):
            raise NoModel(self._advice.unknown_model)
        if not (provider or _logins() or any(map(os.environ.get, self._key_variables()))):
            raise NoModel(self._advice.refused)

    async def _launch(self, job: Job, folder: Path) -> Launch:
        await self._check_login()
        settings = _furnish(folder)
        (instructions := folder / "instructions").write_text(_instructions(job), "utf-8")
        (settings / "opencode.json").write_text(json.dumps(self._config(job, instructions)))
        environment = inherited(*_INHERITED, *self._key_variables()) | _LEAN
        environment |= {name: str(_users(name)) for name in _SHARED}
        environment |= {
            "HOME": str(folder),
            "XDG_CONFIG_HOME": str(folder),
            "PATH": os.pathsep.join([environment.get("PATH", os.defpath), str(folder)]),
            "OFFICE_MAX_STEPS": str(job.max_steps),
            "OFFICE_MODEL_KEY": self._key or "none",
        }
        if job.web_search:
            environment["OPENCODE_ENABLE_EXA"] = "1"
        # With no title it would ask the model for one.
        return Launch(["run", "--format", "json", "--agent", SERVER, "--title", SERVER], environment)

    def _key_variables(self) -> list[str]:
        return [f"{name}_API_KEY" for name in (*_KEYED, self._provider.upper().replace("-", "_")) if name]

    def _config(self, job: Job, instructions: Path) -> dict[str, Any]:
        allowed = [f"{SERVER}_*", *(["websearch"] if job.web_search else [])]
        permission = {"*": "deny"} | dict.fromkeys(allowed, "allow")
        # Put here as text, a "{file:...}" in the instructions would be replaced by that file.
        agent = {"mode": "primary", "prompt": f"{{file:{instructions}}}", "permission": permission}
        config: dict[str, Any] = {
            "share": "disabled",
            "snapshot": False,
            "plugin": [_PLUGIN.as_uri()],
            # Also for the agent that OpenCode would fall back on.
            "permission": permission,
            "agent": {SERVER: agent},
        }
        if self._model:
            config["model"] = self._model
        elif _HOSTED not in _logins() and not os.environ.get("OPENCODE_API_KEY"):
            config["disabled_providers"] = [_HOSTED]
        options = {"apiKey": "{env:OFFICE_MODEL_KEY}"}
        if self._runtime.base_url:
            endpoint = {
                "npm": "@ai-sdk/openai-compatible",
                "options": options | {"baseURL": self._runtime.base_url},
                "models": {self._runtime.model: {}},
            }
            config["provider"] = {_ENDPOINT: endpoint}
        elif self._key:
            config["provider"] = {self._provider: {"options": options}}
        if job.turn:
            server = {
                "type": "remote",
                "url": job.turn.mcp_url,
                "oauth": False,
                "headers": {"Authorization": f"Bearer {{env:{TOKEN_VARIABLE}}}"},
                "timeout": TOOL_SECONDS * 1000,
            }
            config["mcp"] = {SERVER: server}
        return config


def _instructions(job: Job) -> str:
    if job.schema is None:
        return job.instructions
    # OpenCode has no flag for a schema.
    return f"{job.instructions}\n\nAnswer only with JSON that fits this schema:\n{json.dumps(job.schema)}"


def _furnish(home: Path) -> Path:
    """Gives the folder for settings. OpenCode would download two things that a turn never uses."""
    settings = home / "opencode"
    (settings / "node_modules").mkdir(parents=True)
    installed = {"packages": {"": {"dependencies": {"@opencode-ai/plugin": "*"}}}}
    (settings / "package-lock.json").write_text(json.dumps(installed))
    (ripgrep := home / "rg").write_text("#!/bin/sh\nexit 1\n")
    ripgrep.chmod(0o700)
    return settings


def _users(variable: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / _SHARED[variable])


def _logins() -> list[str]:
    with suppress(OSError, ValueError, TypeError):
        return list(json.loads((_users("XDG_DATA_HOME") / "opencode" / "auth.json").read_bytes()))
    return []
