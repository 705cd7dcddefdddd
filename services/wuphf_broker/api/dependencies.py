"""What a route can ask for."""

import uuid
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Header, Request
from pydantic import BaseModel

from wuphf_broker.parts import Parts
from wuphf_broker.skills import LibraryRequest
from wuphf_bus.envelope import Origin
from wuphf_bus.telemetry.logs import correlation_id
from wuphf_domain.ids import derive_id
from wuphf_domain.office.roster import is_outsider
from wuphf_domain.office.trust import trust_in
from wuphf_domain.wiki.writes import Receipt, WikiWork


@dataclass(frozen=True)
class Command:
    """A request that changes something. Its id is the same for each repeat under one Idempotency-Key."""

    actor: str
    id: str
    is_repeatable: bool

    @property
    def origin(self) -> Origin:
        return Origin(self.actor, trust=trust_in(self.actor))

    def digest(self, request: BaseModel) -> str:
        """Tells a repeat from another request under the same key."""
        return derive_id(request.model_dump_json())[:12] if self.is_repeatable else ""

    async def write(self, parts: Parts, work: WikiWork, request: BaseModel) -> Receipt:
        signed = work.model_copy(update={"request_digest": self.digest(request)})
        if is_outsider(self.actor):
            signed = signed.model_copy(update={"is_from_outside": True})
        return await parts.wiki.write(self.origin, self.id, signed)

    def on_library(self, parts: Parts, request: BaseModel | None = None) -> LibraryRequest:
        return LibraryRequest(parts, self.origin, self.id, self.digest(request) if request else "")


async def _parts(request: Request) -> Parts:
    parts: Parts = request.app.state.parts
    return parts


async def _command(
    request: Request,
    idempotency_key: Annotated[
        str | None, Header(max_length=255, description="A repeat within 24 hours returns the first result")
    ] = None,
) -> Command:
    actor = request.state.actor
    chosen = derive_id(actor, request.scope["path"], idempotency_key) if idempotency_key else uuid.uuid4().hex
    correlation_id.set(chosen)
    return Command(actor, chosen, is_repeatable=bool(idempotency_key))


WithParts = Annotated[Parts, Depends(_parts)]
AsCommand = Annotated[Command, Depends(_command)]
