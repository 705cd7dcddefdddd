"""The size of a turn's first request, and the time before it is sent, on each provider.

python -m tests.benchmarks.providers
"""

import asyncio
import os
import tempfile
import time

from tests.support.assignments import assignment, clean_environment, provider_on
from tests.support.scripted_model import Say, scripted_model
from tests.support.tool_server import tool_server

TURNS = {"ollama": 100, "anthropic": 100, "claude-code": 5, "codex": 5, "opencode": 3}


async def measure(model, tools):
    for kind, turns in TURNS.items():
        provider, waits = provider_on(model.url, kind), []
        for _ in range(turns):
            model.will(Say("Here"))
            start = time.perf_counter()
            await provider.run(assignment(tools))
            waits.append((model.requests[0].at - start) * 1000)
        median, p95 = (sorted(waits)[int(turns * share)] for share in (0.5, 0.95))
        print(f"{kind}: {model.requests[0].size} bytes, median {median:.0f} ms, p95 {p95:.0f} ms")


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as home,
        clean_environment(home, os.environ["PATH"]),
        scripted_model() as model,
        tool_server() as tools,
    ):
        asyncio.run(measure(model, tools))
