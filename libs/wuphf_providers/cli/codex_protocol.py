"""One turn with `codex app-server`, in JSON-RPC over its standard input and output.

`codex exec` is simpler, but it is silent while the model writes, does not say where one request ends, and
gives the tokens only of a turn that succeeds.
"""

import asyncio
import json
import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any

from dateutil import parser

from wuphf_domain.errors import Unavailable
from wuphf_domain.office.spending import Usage
from wuphf_providers.cli.transcript import Event, Job, Transcript
from wuphf_providers.failures import Failure, from_epoch

_STATUSES = {
    "unauthorized": 401,
    "apiKeySpendLimitExceeded": 402,
    "projectSpendLimitExceeded": 402,
    "organizationSpendLimitExceeded": 402,
    "modelNotFound": 404,
    "contextWindowExceeded": 413,
    "usageLimitExceeded": 429,
    "rateLimitExceeded": 429,
    "internalServerError": 500,
    "serverOverloaded": 503,
}


class CodexTranscript(Transcript):
    def __init__(self, job: Job, stdin: asyncio.StreamWriter) -> None:
        super().__init__(job, stdin)
        self._steps = 0
        self._has_answered = False
        self._resets_at: datetime | None = None

    def begin(self) -> None:
        self._ask("initialize", clientInfo={"name": "wuphf", "version": "1"})

    async def read(self, event: Event) -> None:
        match event:
            case {"id": number, "method": _}:
                # No one is there to approve or to answer, and Codex would wait for ever.
                self._send({"id": number, "error": {"code": -32601, "message": "No one can answer."}})
            case {"id": "initialize", "result": _}:
                self._send({"method": "initialized"})
                self._ask("thread/start", ephemeral=True, baseInstructions=self.job.instructions)
            case {"id": "thread/start", "result": {"thread": {"id": thread}}}:
                prompt = [{"type": "text", "text": self.job.prompt}]
                self._ask("turn/start", threadId=thread, input=prompt, outputSchema=self.job.schema)
            case {"id": _, "error": error}:
                self._fail(error)
            case {"method": method, "params": details}:
                await self._hear(method, details)

    async def _hear(self, method: str, details: Event) -> None:
        match method, details:
            case "item/agentMessage/delta", {"delta": text}:
                await self.live.add(text)
            case "item/completed", {"item": {"type": "agentMessage", "text": text} as item}:
                self.text, self._has_answered = text, item.get("phase") != "commentary"
                await self.live.end_block()
            case "item/completed", {"item": {"type": "mcpToolCall", "status": status}}:
                self.text, self._has_answered = "", False
                self.has_failed_call |= status == "failed"
            case "thread/tokenUsage/updated", {"tokenUsage": {"total": tokens}}:
                self._count(_usage(tokens))
            case "account/rateLimits/updated", {"rateLimits": limits}:
                windows = filter(None, (limits.get("primary"), limits.get("secondary")))
                ends = [window["resetsAt"] or 0 for window in windows if window["usedPercent"] >= 100]
                self._resets_at = from_epoch(max(ends, default=None))
            case "turn/completed", {"turn": {"error": dict(error)}}:
                self._fail(error)
            case "turn/completed", {"turn": {"status": "completed"}}:
                self.is_complete = True
            case "turn/completed", {"turn": {"status": status}}:
                self.failure = Failure(f"Codex reported that the turn was {status}")

    def _count(self, total: Usage) -> None:
        """It comes after each request and its calls, also those of tools that do not exist."""
        self.spend(total)
        self._steps += 1
        # An answer ends the turn by itself, unless a call that Codex did not report came with it.
        self.is_out_of_steps = self._steps >= self.job.max_steps + self._has_answered

    def _fail(self, error: Event) -> None:
        message, kind = error["message"], error.get("codexErrorInfo")
        if "MCP server" in message:
            raise Unavailable("Codex could not reach the office's tools.")
        if isinstance(kind, dict):
            status = next(iter(kind.values())).get("httpStatusCode")
        else:
            status = _STATUSES.get(kind or "")
        self.failure = Failure(
            f"Codex reported: {message}",
            status,
            self._resets_at or _time_in(message),
            is_unreachable=isinstance(kind, dict) and "httpConnectionFailed" in kind and status is None,
        )

    def _ask(self, method: str, **params: Any) -> None:
        self._send({"id": method, "method": method, "params": params})

    def _send(self, message: Event) -> None:
        self.stdin.write(json.dumps(message).encode() + b"\n")


def _time_in(message: str) -> datetime | None:
    """Codex gives it in its zone, UTC, cut to the minute: "try again at Dec 27th, 2026 2:00 PM"."""
    if found := re.search(r"try again at (.+?[AP]M)", message, re.IGNORECASE):
        today = datetime.now(UTC).replace(second=0, microsecond=0)
        with suppress(ValueError):
            return parser.parse(found[1], default=today) + timedelta(minutes=1)
    return None


def _usage(tokens: dict[str, int]) -> Usage:
    read, written = tokens["cachedInputTokens"], tokens.get("cacheWriteInputTokens", 0)
    return Usage(
        input_tokens=tokens["inputTokens"] - read - written,
        output_tokens=tokens["outputTokens"],
        cache_read_tokens=read,
        cache_creation_tokens=written,
    )
