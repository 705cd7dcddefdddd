"""Asking another memory."""

from wuphf_broker.parts import Parts
from wuphf_domain.other_memories.notes import Backend, Recalled
from wuphf_memories.backend import MemoryFault
from wuphf_memories.opening import open_memory


async def recall(parts: Parts, backend: Backend, query: str, limit: int) -> list[Recalled]:
    try:
        async with open_memory(backend, await parts.config.current()) as memory:
            found = await memory.recall(query, limit)
    except MemoryFault as fault:
        await parts.connections.report(backend, fault.state, fault.message)
        raise
    await parts.connections.report(backend, "up")
    return found
