"""Entities: their briefs, their graph, their names and their merges."""

from datetime import UTC, datetime
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel

from wuphf_broker.api.bodies import Body
from wuphf_broker.api.dependencies import AsCommand, Command, WithParts
from wuphf_broker.parts import Parts
from wuphf_domain.memory.editing import MemoryCommand
from wuphf_domain.memory.graph import BriefSummary, Direction, Edge
from wuphf_domain.memory.merging import (
    MERGE_LOG,
    AddAlias,
    MergeEntities,
    MergeRow,
    UnmergeEntity,
    read_merges,
)
from wuphf_domain.memory.names import Kind, Name
from wuphf_store.entities import read_briefs

router = APIRouter(tags=["memory"])


class EntityNamed(Body):
    entity_kind: Kind
    entity_slug: Name


class NewAlias(EntityNamed):
    alias: Name


class Merge(EntityNamed):
    into_slug: Name
    into_kind: Kind | None = None


class EntityQuery(BaseModel):
    kind: Kind
    slug: Name


class GraphQuery(EntityQuery):
    direction: Direction = "both"


class Committed(BaseModel):
    commit_sha: str


class BriefQueued(BaseModel):
    synthesis_id: str
    queued_at: datetime


class Briefs(BaseModel):
    briefs: list[BriefSummary]


class Graph(BaseModel):
    edges: list[Edge]


class Merges(BaseModel):
    merges: list[MergeRow]


async def carry_out(kind: type[MemoryCommand], asked: Body, command: Command, parts: Parts) -> Committed:
    work = kind.model_validate(dict(asked) | {"author": command.actor, "at": datetime.now(UTC)})
    return Committed(commit_sha=(await command.write(parts, work, asked)).commit)


@router.get("/entity/briefs")
async def list_briefs(parts: WithParts) -> Briefs:
    async with await parts.wiki.rows() as rows:
        return Briefs(briefs=await read_briefs(rows))


@router.post("/entity/brief/synthesize")
async def synthesize_brief(asked: EntityNamed, command: AsCommand, parts: WithParts) -> BriefQueued:
    """`/status` is not idle until the brief is written."""
    await parts.memory.ask_for_brief(command.origin, command.id, asked.entity_kind, asked.entity_slug)
    return BriefQueued(synthesis_id=command.id, queued_at=datetime.now(UTC))


@router.get("/entity/graph")
async def entity_graph(query: Annotated[GraphQuery, Query()], parts: WithParts) -> Graph:
    """From the triplets and links of facts that are not retired, and the links in entities' pages."""
    return Graph(edges=await parts.memory.edges(query.kind, query.slug, query.direction))


@router.post("/entity/alias")
async def add_alias(asked: NewAlias, command: AsCommand, parts: WithParts) -> Committed:
    return await carry_out(AddAlias, asked, command, parts)


@router.post("/entity/merge")
async def merge_entities(asked: Merge, command: AsCommand, parts: WithParts) -> Committed:
    return await carry_out(MergeEntities, asked, command, parts)


@router.post("/entity/unmerge")
async def unmerge_entity(asked: EntityNamed, command: AsCommand, parts: WithParts) -> Committed:
    return await carry_out(UnmergeEntity, asked, command, parts)


@router.get("/entity/merges")
async def list_merges(parts: WithParts) -> Merges:
    return Merges(merges=read_merges(await parts.wiki.text_if_any(MERGE_LOG)))
