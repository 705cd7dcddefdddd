"""Search, lookup and context packs."""

from typing import Annotated

from fastapi import APIRouter, Query, Request

from wuphf_broker.answering import look_up
from wuphf_broker.api.dependencies import WithParts
from wuphf_broker.api.reader import AsReader
from wuphf_bus.envelope import Origin
from wuphf_domain.answers.context import ContextPack, ContextQuery
from wuphf_domain.answers.lookup import Answer, LookupQuery
from wuphf_domain.wiki.search import Found, SearchQuery

router = APIRouter(tags=["search"])


@router.get("/search")
async def search(query: Annotated[SearchQuery, Query()], reader: AsReader, parts: WithParts) -> Found:
    """The best passages first. A write can be found within about a second."""
    return await parts.search.find(reader.search(query))


@router.get("/wiki/lookup")
async def lookup(query: Annotated[LookupQuery, Query()], request: Request, parts: WithParts) -> Answer:
    """An answer whose every quote has been checked against its source."""
    return await look_up(parts, Origin(request.state.actor), query)


@router.get("/context")
async def context(query: Annotated[ContextQuery, Query()], parts: WithParts) -> ContextPack:
    """The best passages that fit a budget of tokens, with no repeats."""
    return await parts.search.context(query)
