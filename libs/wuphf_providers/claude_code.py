"""Claude Code, run once a turn with our own prompt and no tools but the office's.

It uses whatever login the CLI has, and neither reads nor changes the user's settings. `--bare` would be
leaner still, but it ignores a subscription.
"""

import asyncio
import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import AsyncIterator
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from wuphf_domain.errors import Unavailable
from wuphf_domain.memory.models import AskModel, ModelAnswer
from wuphf_domain.office.desk import Usage
from wuphf_domain.text import decode, one_line
from wuphf_providers.provider import BUSY_STATUSES, Assignment, Finish, NoModel, OnText
from wuphf_providers.settings import ProviderSettings
from wuphf_providers.subprocesses import running

_NOT_INSTALLED = (
    "Claude Code is not installed. Install it with `npm install -g @anthropic-ai/claude-code` and run "
    "`claude` once to log in, or start the office with `--provider ollama` to use a local model."
)
_NOT_LOGGED_IN = (
    "Claude Code is not logged in. Run `claude` once and log in (under Compose: `docker compose exec "
    "agent-runner claude`), or set ANTHROPIC_API_KEY and start the office again."
)
_SERVER = "office"
_ALWAYS = (
    *("--print", "--output-format", "stream-json", "--verbose", "--no-session-persistence"),
    *("--setting-sources", "", "--disable-slash-commands", "--strict-mcp-config"),
    *("--tools", "", "--permission-mode", "dontAsk"),
)
# The CLI takes a schema as a tool, and has the model call it again if its arguments do not fit.
_STEPS_TO_ANSWER = 3
# By prefix, all that the CLI needs to find its login and its model, and none of the office's secrets.
_INHERITED = (
    *("PATH", "HOME", "USER", "LOGNAME", "SHELL", "TMPDIR", "LANG", "LC_", "TZ", "XDG_"),
    *("ANTHROPIC_", "CLAUDE_CONFIG_DIR", "CLAUDE_CODE_OAUTH_TOKEN", "CLAUDE_CODE_USE_", "CLAUDE_CODE_SKIP_"),
    *("AWS_", "GOOGLE_", "CLOUD_ML_", "VERTEX_"),
    *("HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "SSL_CERT_", "NODE_EXTRA_CA_CERTS"),
)
_LEAN = {
    "DISABLE_AUTOUPDATER": "1",
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    # Else "@/some/file" in a message would put that file into the prompt.
    "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",
    "CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1",
    "CLAUDE_CODE_DISABLE_CLAUDE_MDS": "1",
    "CLAUDE_CODE_MAX_RETRIES": "3",
    "ENABLE_TOOL_SEARCH": "false",
}


class ClaudeCode:
    def __init__(self, settings: ProviderSettings) -> None:
        self._settings = settings

    async def diagnose(self) -> str | None:
        if (program := shutil.which("claude")) is None:
            return _NOT_INSTALLED
        try:
            status = await asyncio.to_thread(
                subprocess.run,
                [program, "auth", "status"],
                env=_environment(),
                capture_output=True,
                timeout=20,
            )
            return None if json.loads(status.stdout).get("loggedIn") else _NOT_LOGGED_IN
        except (OSError, ValueError, subprocess.TimeoutExpired):
            return f"`{program} auth status` gives no answer. Reinstall or update Claude Code."

    async def run(self, assignment: Assignment) -> Finish:
        # The CLI fills the token in from its environment; an argument would show in `ps`.
        server = {
            "type": "http",
            "url": assignment.mcp_url,
            "headers": {"Authorization": "Bearer ${OFFICE_TOKEN}"},
        }
        arguments = [
            *("--max-turns", str(self._settings.max_steps), "--system-prompt", assignment.prefix),
            *("--allowedTools", f"mcp__{_SERVER}"),
            *("--mcp-config", json.dumps({"mcpServers": {_SERVER: server}})),
        ]
        return _finish(
            await self._session(arguments, assignment.packet, _environment(assignment), assignment.on_text)
        )

    async def answer(self, question: AskModel) -> ModelAnswer:
        arguments = [
            *("--max-turns", str(_STEPS_TO_ANSWER), "--system-prompt", question.instructions),
            *("--json-schema", json.dumps(question.answer_schema)),
        ]
        result = await self._session(arguments, question.data, _environment())
        finish = _finish(result)
        if result.get("api_error_status") in BUSY_STATUSES:
            raise NoModel(one_line(finish.problem))
        structured = result.get("structured_output")
        text = finish.text if structured is None else json.dumps(structured)
        return ModelAnswer(text=text, problem=finish.problem, usage=finish.usage)

    async def _session(
        self, arguments: list[str], text: str, environment: dict[str, str], on_text: OnText | None = None
    ) -> dict[str, Any]:
        """The event with which the run ended."""
        # Looked up each time, so that installing it needs no restart.
        if (program := shutil.which("claude")) is None:
            raise NoModel(_NOT_INSTALLED)
        with tempfile.TemporaryFile() as prompt, tempfile.TemporaryFile() as stderr:
            prompt.write(text.encode())
            prompt.seek(0)
            async with running(
                [program, *_ALWAYS, "--model", self._settings.claude_model, *arguments],
                stdin=prompt,
                stderr=stderr,
                # It is named in the prompt, so it must be the same each turn for the cache to hit.
                folder=Path("/"),
                environment=environment,
            ) as process:
                result = await _follow(_events(process), on_text)
                # Left to end by itself, it saves a login that it has refreshed.
                with suppress(TimeoutError):
                    await asyncio.wait_for(process.wait(), 5)
            stderr.seek(0)
            complaint = decode(stderr.read()[-500:]).strip()
        return result or {
            "is_error": True,
            "result": f"It ended with status {process.returncode}. {complaint}",
        }


def _environment(assignment: Assignment | None = None) -> dict[str, str]:
    environment = {
        name: value for name, value in os.environ.items() if name.upper().startswith(_INHERITED) and value
    }
    if "ANTHROPIC_API_KEY" in environment:
        # That header varies with the prompt, which defeats the cache. A subscription's requests keep it.
        environment["CLAUDE_CODE_ATTRIBUTION_HEADER"] = "0"
    if assignment:
        direct = (
            environment.get("no_proxy") or environment.get("NO_PROXY"),
            urlsplit(assignment.mcp_url).hostname,
        )
        environment["NO_PROXY"] = environment["no_proxy"] = ",".join(filter(None, direct))
        environment["OFFICE_TOKEN"] = assignment.token
    return environment | _LEAN


async def _events(process: asyncio.subprocess.Process) -> AsyncIterator[dict[str, Any]]:
    assert process.stdout is not None
    async for line in process.stdout:
        with suppress(ValueError):
            if isinstance(event := json.loads(line), dict):
                yield event


async def _follow(events: AsyncIterator[dict[str, Any]], on_text: OnText | None) -> dict[str, Any] | None:
    async for event in events:
        match event:
            case {"type": "system", "subtype": "init", "mcp_servers": servers}:
                # Without its tools the CLI would carry on, answer from nothing and report success.
                if any(server["status"] not in ("connected", "pending") for server in servers):
                    raise Unavailable("Claude Code could not reach the office's tools.")
            case {"type": "system", "subtype": "api_retry", "error_status": 401}:
                raise NoModel(_NOT_LOGGED_IN)
            case {"type": "assistant", "error": "authentication_failed"}:
                raise NoModel(_NOT_LOGGED_IN)
            case {"type": "assistant", "message": {"content": blocks}}:
                for block in blocks:
                    if on_text and block["type"] == "text":
                        await on_text(block["text"])
            case {"type": "result"}:
                return event
    return None


def _finish(result: dict[str, Any]) -> Finish:
    tokens = result.get("usage") or {}
    usage = Usage(
        input_tokens=tokens.get("input_tokens", 0),
        output_tokens=tokens.get("output_tokens", 0),
        cache_read_tokens=tokens.get("cache_read_input_tokens", 0),
        cache_creation_tokens=tokens.get("cache_creation_input_tokens", 0),
        cost_usd=result.get("total_cost_usd"),
    )
    # An error from the API has the subtype "success".
    if result.get("is_error"):
        cause = result.get("result") or "; ".join(result.get("errors", ())) or result.get("subtype")
        return Finish(problem=f"Claude Code reported: {cause}", usage=usage)
    return Finish(text=result.get("result") or "", usage=usage)
