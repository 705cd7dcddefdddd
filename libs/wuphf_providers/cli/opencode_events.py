"""The events of `opencode run`, and those that opencode_plugin.js adds to them."""

import asyncio
import re

from wuphf_domain.errors import Unavailable
from wuphf_domain.office.spending import Usage
from wuphf_providers.cli.transcript import Event, Job, Transcript
from wuphf_providers.failures import Failure, reset_time
from wuphf_providers.usage import total

# Left alone it retries for over a minute, or for as long as a server asks.
_RETRIES = 1
_STATUSES = {"ProviderAuthError": 401, "ContextOverflowError": 413}
_NO_CONNECTION = re.compile(r"(cannot|unable to) connect|connection refused", re.IGNORECASE)


class OpenCodeTranscript(Transcript):
    def __init__(self, job: Job, stdin: asyncio.StreamWriter) -> None:
        super().__init__(job, stdin)
        self._steps = 0
        self._has_checked_tools = False
        self._is_held = False

    async def read(self, event: Event) -> None:
        match event:
            case {"type": "no_tools"}:
                raise Unavailable("OpenCode could not reach the office's tools.")
            case {"type": "request"}:
                self._has_checked_tools = True
            case {"type": "held"}:
                self._is_held = True
            case {"type": "step_start"}:
                self.text = ""
            case {"type": "text", "part": {"text": text}}:
                self.text = text
                await self.live.add(text)
                await self.live.end_block()
            case {"type": "tool_use", "part": {"state": {"status": "error"}}}:
                self.has_failed_call = True
            case {"type": "step_finish", "part": step}:
                self._steps += 1
                self.is_cut_short = step["reason"] == "length"
                self.spend(total(self.usage, _usage(step)))
                if step["reason"] == "unknown" and not (self.text or step["tokens"]["output"]):
                    # OpenCode would ask again until the steps ran out.
                    self.failure = Failure("OpenCode found no answer in the model server's reply")
            case {"type": "retry", "attempt": attempt, "data": data}:
                if attempt > _RETRIES or data.get("statusCode") == 429:
                    self.failure = _failure("", data)
            case {"type": "error", "error": error}:
                self.failure = _failure(error["name"], error.get("data", {}))
        # The plugin's event can overtake that of the last step, which has its tokens.
        self.is_out_of_steps = self._is_held and self._steps >= self.job.max_steps

    def end(self, status: int | None) -> None:
        self.is_complete = status == 0 and self._has_checked_tools and self._steps > 0


def _failure(name: str, data: Event) -> Failure:
    message = data.get("message", name)
    status = 404 if "Model not found" in message else _STATUSES.get(name, data.get("statusCode"))
    return Failure(
        f"OpenCode reported: {message}",
        status,
        reset_time(data.get("responseHeaders", {})),
        is_unreachable=status is None and bool(_NO_CONNECTION.search(message)),
    )


def _usage(step: Event) -> Usage:
    tokens = step["tokens"]
    return Usage(
        input_tokens=tokens["input"],
        output_tokens=tokens["output"] + tokens["reasoning"],
        cache_read_tokens=tokens["cache"]["read"],
        cache_creation_tokens=tokens["cache"]["write"],
        # It gives 0 for a model whose price it does not know.
        cost_usd=step["cost"] or None,
    )
