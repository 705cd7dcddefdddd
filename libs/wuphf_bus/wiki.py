"""The wiki-writer, as every other service reaches it."""

import uuid
from collections.abc import Awaitable, Callable, Sequence

from wuphf_bus.bus import Bus
from wuphf_bus.envelope import Origin
from wuphf_bus.requests import ask, submit
from wuphf_domain.errors import NotFound, validated
from wuphf_domain.memory.dossiers import Dossier, ReadDossier
from wuphf_domain.operations import Positions
from wuphf_domain.text import decode
from wuphf_domain.wiki.history import (
    Cause,
    FileHistory,
    Head,
    Provenance,
    ReadCause,
    ReadFile,
    ReadHead,
    ReadHistory,
    ReadProvenance,
    WikiFile,
)
from wuphf_domain.wiki.paths import check_path
from wuphf_domain.wiki.writes import Receipt, WikiWork, WikiWrite

WRITER = "wiki-writer"


class RemoteWiki:
    def __init__(self, bus: Bus) -> None:
        self._bus = bus

    async def write(self, origin: Origin, write_id: str, write: WikiWork) -> Receipt:
        if not isinstance(write, WikiWrite):
            # A copy with changes is not checked, and what the writer cannot read becomes a dead letter.
            validated(type(write), write.model_dump(mode="json"))
        return await submit(self._bus, write, origin, write_id, Receipt)

    async def read(self, path: str) -> WikiFile:
        return await ask(self._bus, WRITER, ReadFile(path=check_path(path)), WikiFile)

    async def text_if_any(self, path: str) -> str:
        try:
            return decode((await self.read(path)).content)
        except NotFound:
            return ""

    async def history(self, path: str, limit: int = 50) -> FileHistory:
        """The commits that changed a file, newest first, through renames."""
        return await ask(self._bus, WRITER, ReadHistory(path=check_path(path), limit=limit), FileHistory)

    async def is_from_outside(self, path: str) -> bool:
        return (await ask(self._bus, WRITER, ReadProvenance(path=path), Provenance)).is_from_outside

    async def effect_of_change(self, actor: str, paths: Sequence[str]) -> Origin:
        """Carries on the chain of the commit that last changed these files, or else starts one."""
        cause = await ask(self._bus, WRITER, ReadCause(paths=tuple(paths)), Cause)
        return Origin(actor, cause.correlation_id or uuid.uuid4().hex, cause.causation_id)

    async def dossier(self, question: ReadDossier) -> Dossier:
        # The first question after a start waits for every entity's page to be read.
        return await ask(self._bus, WRITER, question, Dossier, seconds=30)

    async def check_for_head(self) -> Callable[[Positions], Awaitable[bool]]:
        """Tells whether a projection holds what is the head now. Later writes keep no reader waiting."""
        head = (await ask(self._bus, WRITER, ReadHead(), Head)).commit
        # It is asked again and again while a reader waits, and each question costs the writer a git command.
        holds: dict[str | None, bool] = {None: False, head: True}

        async def holds_head(positions: Positions) -> bool:
            if (reached := positions.wiki.commit) and reached not in holds:
                answer = await ask(self._bus, WRITER, ReadHead(since=(reached,), pinned=head), Head)
                holds[reached] = answer.behind[reached] == 0
            return holds[reached]

        return holds_head
