"""Notes on their way to another memory. One is acknowledged once it is here, and sent whenever it can be."""

from wuphf_bus.bus import Bus
from wuphf_bus.connections import Connections
from wuphf_bus.consumers import Durable, backlog
from wuphf_bus.envelope import Origin
from wuphf_domain.errors import Conflict
from wuphf_domain.other_memories.notes import MOST_WAITING, NAMES, NOTES_SUBJECT, ShareNote

# In strict order, so that the last note under a key is the one that stays.
NOTES = Durable("other-memory", NOTES_SUBJECT, ShareNote, strict_order=True)
# On the health page while notes are held up. Questions may be answered all the same.
HELD_UP = "memory-writes"


async def notes_held_up(bus: Bus, connections: Connections) -> int:
    if await bus.last_sequence(NOTES_SUBJECT) and any(
        each.name == HELD_UP for each in await connections.all()
    ):
        return await backlog(bus, NOTES)
    return 0


async def share(bus: Bus, connections: Connections, origin: Origin, request_id: str, note: ShareNote) -> str:
    """What its author is told."""
    name = NAMES[note.backend]
    if (held_up := await notes_held_up(bus, connections)) >= MOST_WAITING:
        raise Conflict(
            f"{held_up:,} notes already wait for {name}, which is the limit. The health page says why."
        )
    await bus.append(note, origin, once=request_id)
    if held_up:
        return f"Kept for {name}, which takes no notes just now. It will be sent when it does."
    return f"Accepted for {name}."
