"""One run of `gbrain call OPERATION JSON`, which prints its result or its error as JSON."""

import asyncio
import json
import os
import shlex
import signal
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from wuphf_domain.errors import Invalid, NotFound, OfficeError
from wuphf_domain.masking import mask
from wuphf_domain.text import decode, one_line
from wuphf_memories.backend import CALL_SECONDS, MemoryFault

_ADVICE = (
    "Install it from github.com/garrytan/gbrain (npm's `gbrain` is another program), or set `gbrain_command`."
)
# A write is still pending; another process holds a lock; its own deadline has passed.
_PASSING_EXITS = (10, 75, 124)
# States of a write's receipt.
_PENDING, _FAILED = ("queued", "running", "recovering"), ("conflict", "failed", "cancelled")
# The embedded database of a brain admits one process.
_ONE_AT_A_TIME = asyncio.Lock()


async def call(command: str, operation: str, arguments: Mapping[str, object]) -> Any:
    try:
        async with asyncio.timeout(CALL_SECONDS), _ONE_AT_A_TIME:
            status, output, errors = await _run(command, operation, json.dumps(arguments, ensure_ascii=False))
    except TimeoutError:
        raise MemoryFault("retrying", f"GBrain gave no answer in {CALL_SECONDS} seconds.") from None
    try:
        reply = json.loads(output)
    except ValueError:
        reply = None
    document = reply if isinstance(reply, dict) else {}
    if status or document.get("status") == "error" or document.get("state") in (*_PENDING, *_FAILED):
        raise _failure(status, document, errors)
    if reply is None:
        what = "is not JSON" if output.strip() else "is empty"
        raise MemoryFault("retrying", f"GBrain's reply to {operation} {what}.")
    return reply


async def _run(command: str, operation: str, arguments: str) -> tuple[int, str, str]:
    try:
        program, *flags = shlex.split(command)
    except ValueError:
        raise MemoryFault("refused", "`gbrain_command` is empty, or has a quotation mark too few.") from None
    try:
        process = await asyncio.create_subprocess_exec(
            os.path.expanduser(program),  # noqa: ASYNC240, PTH111
            *(*flags, "call", operation, arguments),
            stdin=asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.PIPE,
            # It chooses a brain by its folder too, and the broker and the CLI must mean the same one.
            cwd="/",
            env={name: value for name, value in os.environ.items() if not name.startswith("WUPHF_")},
            start_new_session=True,
        )
    except OSError as error:
        raise MemoryFault(
            "refused", f"`{one_line(program)}` cannot be run: {error.strerror}. {_ADVICE}"
        ) from None
    try:
        output, errors = await process.communicate()
    except asyncio.CancelledError:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        raise
    return process.returncode or 0, decode(output), decode(errors)


def _failure(status: int, document: Mapping[str, Any], errors: str) -> OfficeError:
    code = document.get("code") or document.get("error")
    receipt = document.get("write_request")
    state = (receipt if isinstance(receipt, dict) else document).get("state")
    cause = document.get("message") or errors.strip()[-300:] or code or f"it ended with the status {status}"
    said = one_line(mask(f"{cause} {document.get('suggestion') or ''}").text, 400)
    if code == "page_not_found":
        return NotFound(f"GBrain says: {said}")
    # A write that has failed is not run again under the same id, whatever the cause.
    if code == "invalid_params" or state in _FAILED or document.get("status") == "error":
        return Invalid(f"GBrain refuses it: {said}")
    if status < 0 or status in _PASSING_EXITS or state in _PENDING or document.get("retryable"):
        return MemoryFault("retrying", f"GBrain is not ready: {said}")
    return MemoryFault("refused", f"GBrain has failed: {said} (`gbrain doctor` may say more.)")
