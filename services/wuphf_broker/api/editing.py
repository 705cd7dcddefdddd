"""What an editor needs besides a write. Nothing here changes the wiki."""

import asyncio
from typing import Annotated, get_args

from fastapi import APIRouter, Query, Request
from pydantic import BaseModel, Field

from wuphf_broker.api.bodies import Body
from wuphf_broker.api.dependencies import WithParts
from wuphf_broker.api.entities import EntityQuery
from wuphf_broker.lookups import find_file
from wuphf_broker.upkeep import citer_for, suggest
from wuphf_bus.envelope import Origin
from wuphf_domain.limits import FILE_BYTES, check_size
from wuphf_domain.masking import mask
from wuphf_domain.memory.dossiers import ReadDossier
from wuphf_domain.text import Text
from wuphf_domain.upkeep.source import PageSource, source_of
from wuphf_domain.upkeep.suggestions import SuggestionKind, Suggestions
from wuphf_domain.upkeep.updating import CitedFact
from wuphf_domain.wiki.paths import check_page_path

router = APIRouter(tags=["editing"])


class TextToMask(Body):
    content: Text


class MaskedText(BaseModel):
    masked: str | None = Field(description="Null if nothing in it looks like a secret")


class CitingQuery(EntityQuery):
    path: Text = Field(description="The page that is to cite them")


class CitedFacts(BaseModel):
    facts: list[CitedFact]


class UpkeepWish(Body):
    path: Text = Field(description="Under team/, ending in .md")
    kind: SuggestionKind | None = Field(default=None, description="By default, all")
    model: bool = Field(default=True, description="Whether tidying may ask a model about the wording")


@router.get("/wiki/source")
async def page_source(path: Text, parts: WithParts) -> PageSource:
    """A page's exact text. One that a write could not give back byte for byte is refused, with the cause."""
    file = await find_file(parts, check_page_path(path))
    return source_of(file) if file else PageSource(text="", version=None)


@router.post("/wiki/mask")
async def mask_text(text: TextToMask) -> MaskedText:
    """A page is written as it is sent, so this is how to learn of a secret before git keeps it."""
    check_size("The text", len(text.content.encode()), FILE_BYTES)
    masked = await asyncio.to_thread(mask, text.content)
    return MaskedText(masked=masked.text if masked.notice else None)


@router.get("/entity/citations")
async def cite_facts(query: Annotated[CitingQuery, Query()], parts: WithParts) -> CitedFacts:
    """An entity's current facts as a page cites them, oldest first."""
    path = check_page_path(query.path)
    dossier = await parts.wiki.dossier(ReadDossier(kind=query.kind, name=query.slug))
    citer = await citer_for(parts, path, [dossier])
    return CitedFacts(facts=[citer.cite(fact) for fact in citer.current(dossier)])


@router.post("/wiki/suggest")
async def suggest_edits(wish: UpkeepWish, request: Request, parts: WithParts) -> Suggestions:
    """Each can be accepted alone: make its edits to the page's source, and write that."""
    kinds = [wish.kind] if wish.kind else get_args(SuggestionKind)
    return await suggest(parts, Origin(request.state.actor), wish.path, kinds, may_ask_model=wish.model)
