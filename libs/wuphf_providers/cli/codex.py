"""Codex, run once a turn in a home of its own, which shares only the login with the user's."""

import asyncio
import json
import os
from pathlib import Path
from typing import Any

import tomlkit

from wuphf_domain.office.runtimes import Runtime
from wuphf_providers.cli.codex_protocol import CodexTranscript
from wuphf_providers.cli.environment import TOKEN_VARIABLE, inherited
from wuphf_providers.cli.program import Launch, Program
from wuphf_providers.cli.transcript import SERVER, Job
from wuphf_providers.failures import Advice
from wuphf_providers.provider import TOOL_SECONDS, NoModel

_KEY_VARIABLE = "OPENAI_API_KEY"
_FEATURES_OFF = (
    *("shell_tool", "unified_exec", "shell_snapshot", "view_image", "image_generation", "code_mode_host"),
    *("browser_use", "computer_use", "apps", "plugins", "hooks", "goals", "sleep_tool"),
    *("tool_suggest", "unbounded_connection_retries", "daemon_auto_start"),
    # With it, a question's instructions are sent twice.
    "incremental_tools",
)
_LEAN: dict[str, Any] = {
    "approval_policy": "never",
    "sandbox_mode": "read-only",
    "check_for_update_on_startup": False,
    "project_doc_max_bytes": 0,
    "include_environment_context": False,
    "include_permissions_instructions": False,
    "analytics": {"enabled": False},
    "skills": {"include_instructions": False, "bundled": {"enabled": False}},
    "agents": {"enabled": False},
    "tools": {"experimental_request_user_input": {"enabled": False}},
    "features": dict.fromkeys(_FEATURES_OFF, False),
}
# No setting turns off `exec` and `apply_patch`: a model gets them from its entry in Codex's catalogue.
_DISARMED: dict[str, Any] = {
    "tool_mode": None,
    "apply_patch_tool_type": None,
    "experimental_supported_tools": [],
    "supports_search_tool": False,
    "multi_agent_version": None,
}


class Codex(Program):
    NAME = "Codex"
    COMMAND = "codex"
    LOGIN = "codex login"
    PACKAGE = "@openai/codex"
    TRANSCRIPT = CodexTranscript

    def __init__(self, runtime: Runtime) -> None:
        advice = Advice(
            refused="Codex is not logged in. Run `codex login` (under Compose: `docker compose exec "
            "agent-runner codex login --device-auth`), or set OPENAI_API_KEY and start the office again.",
            unknown_model=f"Codex has no model '{runtime.model or 'default'}'. Set WUPHF_CODEX_MODEL to a "
            "model of your account. WUPHF_CODEX_BASE_URL, if it is set, must serve the Responses API.",
            unreachable="Codex cannot reach its model. Check the network, and WUPHF_CODEX_BASE_URL if it "
            "is set.",
        )
        super().__init__(runtime, advice)
        # By the program's file and its time, since an update brings other models.
        self._catalogues: dict[tuple[Path, float], list[dict[str, Any]]] = {}

    async def _check_login(self) -> None:
        if not (self._runtime.base_url or self._chosen_key() or _login().is_file()):
            raise NoModel(self._advice.refused)

    async def _launch(self, job: Job, folder: Path) -> Launch:
        await self._check_login()
        environment = inherited("CODEX_CA_CERTIFICATE", "OPENAI_ORGANIZATION", "OPENAI_PROJECT")
        environment |= {"CODEX_HOME": str(folder), "TZ": "UTC"}
        models, catalogue = await self._models(environment), folder / "catalogue.json"
        config = _LEAN | {
            "model_catalog_json": str(catalogue),
            # From OpenAI's index, so that the model cannot have a page of its choice fetched.
            "web_search": "cached" if job.web_search else "disabled",
        }
        if self._runtime.model:
            config["model"] = self._runtime.model
        if job.turn:
            config["mcp_servers"] = {SERVER: _server(job.turn.mcp_url)}
        if (key := self._chosen_key()) or self._runtime.base_url:
            environment[_KEY_VARIABLE] = key or "none"
            config |= {"model_provider": "keyed", "model_providers": {"keyed": self._keyed_provider()}}
            # The Responses API as it is documented, which any such server speaks and which has web search.
            models = [model | {"use_responses_lite": False} for model in models]
        else:
            # Codex writes through the link when it refreshes the login. A copy would log the user out.
            (folder / "auth.json").symlink_to(_login())
        catalogue.write_text(json.dumps({"models": models}))
        (folder / "config.toml").write_text(tomlkit.dumps(config), "utf-8")
        return Launch(["app-server"], environment)

    def _chosen_key(self) -> str:
        """A login comes before a key that merely happens to be in the environment, as in Codex itself."""
        if self._key or (_login().is_file() and not self._runtime.base_url):
            return self._key
        return os.environ.get("CODEX_API_KEY") or os.environ.get(_KEY_VARIABLE, "")

    def _keyed_provider(self) -> dict[str, Any]:
        usual = os.environ.get("OPENAI_BASE_URL") or "https://api.openai.com/v1"
        return {
            "name": "keyed",
            "base_url": self._runtime.base_url or usual,
            "env_key": _KEY_VARIABLE,
            "wire_api": "responses",
            "request_max_retries": 2,
            "stream_max_retries": 0,
        }

    async def _models(self, environment: dict[str, str]) -> list[dict[str, Any]]:
        program = Path(self._locate())
        version = (program, (await asyncio.to_thread(program.stat)).st_mtime)
        if version not in self._catalogues:
            listed = await self._output_of("debug", "models", "--bundled", environment=environment)
            try:
                models = [model | _DISARMED for model in json.loads(listed)["models"]]
            except (ValueError, LookupError, TypeError):
                raise NoModel(
                    f"`{program} debug models` does not list Codex's models. Update it with "
                    f"`npm install -g {self.PACKAGE}`."
                ) from None
            self._catalogues = {version: models}
        return self._catalogues[version]


def _login() -> Path:
    return Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex", "auth.json").absolute()


def _server(url: str) -> dict[str, Any]:
    return {
        "url": url,
        "bearer_token_env_var": TOKEN_VARIABLE,
        # Else Codex would carry on without its tools.
        "required": True,
        "default_tools_approval_mode": "approve",
        "omit_tools_from": ["deferred", "code_mode"],
        "startup_timeout_sec": 60,
        "tool_timeout_sec": TOOL_SECONDS,
    }
