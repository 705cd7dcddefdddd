"""Chat is taken faster than it can be acted on, so it is refused while too much of it waits."""

from wuphf_broker.durables import WAKES
from wuphf_bus.bus import Bus
from wuphf_bus.consumers import backlog
from wuphf_bus.sharing import SharedRead
from wuphf_domain.errors import Overloaded

_LOOKS_PER_LIMIT = 20


class ChatBacklog:
    def __init__(self, bus: Bus, limit: int) -> None:
        self._limit = limit
        self._count = SharedRead(lambda: backlog(bus, WAKES))
        self._until_next_look = limit // _LOOKS_PER_LIMIT

    async def check_room(self) -> None:
        if self._until_next_look <= 0:
            if (waiting := await self._count()) >= self._limit:
                raise Overloaded(f"{waiting:,} messages wait to be acted on. Try again shortly.")
            self._until_next_look = self._limit // _LOOKS_PER_LIMIT
        self._until_next_look -= 1
