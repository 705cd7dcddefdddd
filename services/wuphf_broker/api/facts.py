"""Recording, reading and retiring facts."""

from datetime import UTC, datetime
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from wuphf_broker.api.bodies import Body
from wuphf_broker.api.dependencies import AsCommand, WithParts
from wuphf_broker.api.entities import Committed, EntityNamed, EntityQuery, carry_out
from wuphf_domain.errors import NotFound
from wuphf_domain.masking import mask
from wuphf_domain.memory.dossiers import ReadDossier
from wuphf_domain.memory.entities import Entity
from wuphf_domain.memory.facts import ShownFact, shown
from wuphf_domain.memory.recording import Claim, FactRecorded
from wuphf_domain.memory.retiring import RestoreFact, RetireFact
from wuphf_domain.memory.rows import FactId, Moment
from wuphf_domain.text import Text

router = APIRouter(tags=["memory"])


class NewFact(Body, Claim):
    pass


class FactsQuery(EntityQuery):
    as_of: Moment | None = Field(default=None, description="Those that held then")
    known_at: Moment | None = Field(default=None, description="As they were believed then")
    history: bool = Field(default=False, description="Retired ones too")


class Facts(BaseModel):
    entity: Entity | None = Field(description="Null if nothing has that name")
    facts: list[ShownFact]


class FactNamed(EntityNamed):
    fact_id: FactId


class Retirement(FactNamed):
    valid_until: Moment | None = Field(default=None, description="When it stopped being true, if not now")
    was_never_true: bool = False
    reason: Text = Field(default="", max_length=500)


@router.post("/entity/fact")
async def record_fact(new: NewFact, command: AsCommand, parts: WithParts) -> FactRecorded:
    """A new name makes an entity. A fact that is already known is not recorded again."""
    return await parts.memory.record(command.origin, command.id, Claim(**dict(new)), command.digest(new))


@router.get("/entity/facts")
async def list_facts(query: Annotated[FactsQuery, Query()], parts: WithParts) -> Facts:
    """Oldest first. By default, those that have not been retired."""
    try:
        dossier = await parts.wiki.dossier(ReadDossier(kind=query.kind, name=query.slug))
    except NotFound:
        return Facts(entity=None, facts=[])
    known = [seen for fact in dossier.facts if (seen := fact.as_known(query.known_at))]
    facts = shown(known, query.known_at or datetime.now(UTC), as_of=query.as_of, history=query.history)
    return Facts(entity=dossier.entity, facts=facts)


@router.post("/entity/fact/retire")
async def retire_fact(asked: Retirement, command: AsCommand, parts: WithParts) -> Committed:
    masked = asked.model_copy(update={"reason": mask(asked.reason).text})
    return await carry_out(RetireFact, masked, command, parts)


@router.post("/entity/fact/restore")
async def restore_fact(asked: FactNamed, command: AsCommand, parts: WithParts) -> Committed:
    """Undo a retirement, whoever or whatever made it."""
    return await carry_out(RestoreFact, asked, command, parts)
