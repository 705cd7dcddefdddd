"""Another memory, from the settings."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from wuphf_domain.office.config import Config
from wuphf_domain.other_memories.notes import Backend
from wuphf_memories.backend import ONCE, Memory, Patience


@asynccontextmanager
async def open_memory(backend: Backend, config: Config, patience: Patience = ONCE) -> AsyncIterator[Memory]:
    if backend == "gbrain":
        from wuphf_memories.gbrain import GBrain

        yield GBrain(config.gbrain_command, patience)
    else:
        from wuphf_memories.nex import Nex
        from wuphf_memories.nex_api import nex_api

        async with nex_api(config, patience) as api:
            yield Nex(api)
