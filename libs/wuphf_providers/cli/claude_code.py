"""Claude Code, run once a turn with our own prompt and no tools but the office's.

It uses whatever login the CLI has, and neither reads nor changes the user's settings. `--bare` would be
leaner still, but it ignores a subscription.
"""

import asyncio
import json
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from wuphf_domain.errors import Unavailable
from wuphf_domain.office.runtimes import Runtime
from wuphf_domain.office.spending import Usage
from wuphf_providers.cli.environment import TOKEN_VARIABLE, inherited
from wuphf_providers.cli.program import Launch, Program
from wuphf_providers.cli.transcript import SERVER, Event, Job, Transcript
from wuphf_providers.failures import Advice, Failure, from_epoch
from wuphf_providers.provider import TOOL_SECONDS, NoModel
from wuphf_providers.usage import total

_ALWAYS = (
    *("--print", "--output-format", "stream-json", "--verbose", "--include-partial-messages"),
    *("--no-session-persistence", "--setting-sources", "", "--disable-slash-commands"),
    *("--strict-mcp-config", "--permission-mode", "dontAsk"),
)
_LOGINS = ("CLAUDE_CODE_OAUTH_TOKEN", "CLAUDE_CODE_USE_", "ANTHROPIC_AUTH_TOKEN")
_INHERITED = (
    *("ANTHROPIC_", "CLAUDE_CONFIG_DIR", "CLAUDE_CODE_SKIP_", *_LOGINS),
    *("AWS_", "GOOGLE_", "CLOUD_ML_", "VERTEX_"),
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
    "MCP_TOOL_TIMEOUT": str(TOOL_SECONDS * 1000),
    "CLAUDE_CODE_MCP_TOOL_IDLE_TIMEOUT": str(TOOL_SECONDS * 1000),
    # Else a slow call would be left running while the model carries on without its result.
    "CLAUDE_CODE_DISABLE_BACKGROUND_TASKS": "1",
    # Else a long result would go to a file, which the model has no tool to read.
    "ENABLE_MCP_LARGE_OUTPUT_FILES": "0",
    # Else, on a busy machine, the first request would go without the tools.
    "CLAUDE_CODE_MCP_STARTUP_WAIT_MS": "60000",
}
# The CLI's own first pause before a retry is shorter, so a longer one is what the server asked for.
_OWN_PAUSE = timedelta(seconds=1)


class _Transcript(Transcript):
    def __init__(self, job: Job, stdin: asyncio.StreamWriter) -> None:
        super().__init__(job, stdin)
        self._requests: list[dict[str, Any]] = []
        self._resets_at: datetime | None = None

    async def read(self, event: Event) -> None:
        match event:
            case {"type": "system", "subtype": "init", "mcp_servers": servers}:
                # Without its tools the CLI would carry on, answer from nothing and report success.
                if any(server["status"] != "connected" for server in servers):
                    raise Unavailable("Claude Code could not reach the office's tools.")
            case {"type": "stream_event", "event": streamed}:
                await self._read_streamed(streamed)
            case {"type": "user", "message": {"content": list(results)}}:
                self.has_failed_call |= any(result.get("is_error") for result in results)
            case {"type": "rate_limit_event", "rate_limit_info": {"status": "rejected", "resetsAt": at}}:
                self._resets_at = from_epoch(at)
            case {"subtype": "api_retry", "error_status": 429}:
                pause = timedelta(milliseconds=event.get("retry_delay_ms", 0))
                asked = datetime.now(UTC) + pause if pause >= _OWN_PAUSE else None
                self.failure = Failure("Claude Code reported a rate limit", 429, self._resets_at or asked)
            case {"subtype": "api_retry", "error_status": 401}:
                self.failure = Failure("Claude Code was refused", 401)
            case {"type": "assistant", "error": "authentication_failed"}:
                self.failure = Failure("Claude Code was refused", 401)
            case {"type": "result"}:
                self._read_result(event)

    async def _read_streamed(self, event: Event) -> None:
        match event:
            case {"type": "content_block_delta", "delta": {"text": str(text)}}:
                await self.live.add(text)
            case {"type": "content_block_stop"}:
                await self.live.end_block()
            case {"type": "message_start", "message": {"usage": tokens}}:
                self._requests.append(tokens)
                self.spend(total(*map(_usage, self._requests)))
            case {"type": "message_delta", "usage": tokens}:
                self._requests[-1] |= {name: count for name, count in tokens.items() if count}
                self.spend(total(*map(_usage, self._requests)))

    def _read_result(self, result: Event) -> None:
        if tokens := result.get("usage"):
            self.spend(_usage(tokens, result.get("total_cost_usd")))
        self.is_complete = True
        if result.get("subtype") == "error_max_turns":
            self.is_out_of_steps = True
        # An error from the API has the subtype "success".
        elif result.get("is_error"):
            cause = result.get("result") or "; ".join(result.get("errors", ())) or result.get("subtype")
            status = result.get("api_error_status")
            self.failure = Failure(
                f"Claude Code reported: {cause}",
                status,
                self._resets_at,
                is_unreachable=status is None and "connect" in str(cause).lower(),
            )
        elif (structured := result.get("structured_output")) is not None:
            self.text = json.dumps(structured)
        else:
            self.text = result.get("result") or ""


class ClaudeCode(Program):
    NAME = "Claude Code"
    COMMAND = LOGIN = "claude"
    PACKAGE = "@anthropic-ai/claude-code"
    TRANSCRIPT = _Transcript

    def __init__(self, runtime: Runtime) -> None:
        self._model = runtime.model or "sonnet"
        advice = Advice(
            refused="Claude Code is not logged in. Run `claude` once and log in (under Compose: `docker "
            "compose exec agent-runner claude`), or set ANTHROPIC_API_KEY and start the office again.",
            unknown_model=f"Claude Code has no model '{self._model}'. Set WUPHF_CLAUDE_MODEL to `sonnet`, "
            "`opus` or another model of your account.",
            unreachable="Claude Code cannot reach its model. Check the network, and ANTHROPIC_BASE_URL or "
            "WUPHF_CLAUDE_CODE_BASE_URL if one is set.",
        )
        super().__init__(runtime, advice)

    async def _check_login(self) -> None:
        match json.loads(await self._output_of("auth", "status", environment=self._environment())):
            case {"loggedIn": True}:
                return
        raise NoModel(self._advice.refused)

    async def _launch(self, job: Job, folder: Path) -> Launch:
        (instructions := folder / "instructions").write_text(job.instructions, "utf-8")
        own_tools = ["WebSearch"] if job.web_search else []
        arguments = [
            *(*_ALWAYS, f"--model={self._model}", "--max-turns", str(job.max_steps)),
            *("--system-prompt-file", str(instructions), "--tools", ",".join(own_tools)),
        ]
        if job.turn:
            server = {
                "type": "http",
                "url": job.turn.mcp_url,
                "headers": {"Authorization": f"Bearer ${{{TOKEN_VARIABLE}}}"},
                "timeout": TOOL_SECONDS * 1000,
            }
            arguments += ["--allowedTools", ",".join([f"mcp__{SERVER}", *own_tools])]
            arguments += ["--mcp-config", json.dumps({"mcpServers": {SERVER: server}})]
        else:
            arguments += ["--json-schema", json.dumps(job.schema)]
        return Launch(arguments, self._environment())

    def _environment(self) -> dict[str, str]:
        environment = inherited(*_INHERITED)
        if self._key:
            # Each of these would win over the key.
            environment = {name: value for name, value in environment.items() if not name.startswith(_LOGINS)}
            environment["ANTHROPIC_API_KEY"] = self._key
        if self._runtime.base_url:
            environment["ANTHROPIC_BASE_URL"] = self._runtime.base_url
        if "ANTHROPIC_API_KEY" in environment:
            # That header varies with the prompt, which defeats the cache. A subscription's requests keep it.
            environment["CLAUDE_CODE_ATTRIBUTION_HEADER"] = "0"
        return environment | _LEAN


def _usage(tokens: dict[str, Any], cost_usd: float | None = None) -> Usage:
    return Usage(
        input_tokens=tokens.get("input_tokens") or 0,
        output_tokens=tokens.get("output_tokens") or 0,
        cache_read_tokens=tokens.get("cache_read_input_tokens") or 0,
        cache_creation_tokens=tokens.get("cache_creation_input_tokens") or 0,
        cost_usd=cost_usd,
    )
