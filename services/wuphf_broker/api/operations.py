"""For whoever runs the office."""

from typing import Literal

from fastapi import APIRouter
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from pydantic import BaseModel

from wuphf_broker.api.dependencies import WithParts
from wuphf_broker.metrics import exposition
from wuphf_broker.team.configuring import check_model
from wuphf_bus.requests import ask
from wuphf_bus.streams import OFFICE
from wuphf_domain.errors import Unavailable
from wuphf_domain.operations import AskRebuild, Done, Health, ModelState, Rebuild, RebuildProgress

router = APIRouter(tags=["operations"])
open_router = APIRouter(tags=["operations"])


class Alive(BaseModel):
    status: Literal["ok"]


@open_router.get("/health")
async def health() -> Alive:
    """That this broker listens, and no more. It needs no token."""
    return Alive(status="ok")


@open_router.get("/ready")
async def ready(parts: WithParts) -> Alive:
    """That this broker can take a message: it is on the bus, and not stopping. It needs no token."""
    if parts.bus.drain.begun.is_set():
        raise Unavailable("This broker is stopping.")
    await parts.bus.head(OFFICE)
    return Alive(status="ok")


@router.get("/metrics", response_class=PlainTextResponse)
async def metrics(parts: WithParts) -> PlainTextResponse:
    """Of every process, for Prometheus. `WUPHF_METRICS_TOKEN` opens this route too."""
    return PlainTextResponse(await exposition(parts), media_type=CONTENT_TYPE_PLAIN_0_0_4)


@router.get("/status")
async def status(parts: WithParts) -> Health:
    """Idle: everything is up, every accepted write is searchable, and no turn is queued or running."""
    return await parts.health.run()


@router.get("/model")
async def model(parts: WithParts) -> ModelState:
    """Whether turns can run, and if not, what to install or set. It costs no tokens."""
    return await check_model(parts)


@router.post("/rebuild")
async def rebuild(parts: WithParts) -> Done:
    """Begin to fill new projections from git and the stream. The old ones serve until those are complete."""
    return await ask(parts.bus, "projector", Rebuild(), Done, seconds=50)


@router.get("/rebuild")
async def rebuild_progress(parts: WithParts) -> RebuildProgress:
    return await ask(parts.bus, "projector", AskRebuild(), RebuildProgress)
