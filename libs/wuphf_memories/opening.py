"""Another memory, from the settings."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from wuphf_domain.office.config import Config
from wuphf_domain.other_memories.notes import Backend
from wuphf_memories.backend import Memory


@asynccontextmanager
async def open_memory(backend: Backend, config: Config, *, tries: int = 1) -> AsyncIterator[Memory]:
    """`tries` is for each request that meets a passing fault."""
    if backend == "gbrain":
        from wuphf_memories.gbrain import GBrain

        yield GBrain(config.gbrain_command, tries)
    else:
        from wuphf_memories.nex import Nex
        from wuphf_memories.nex_api import nex_api

        async with nex_api(config, tries) as api:
            yield Nex(api)
