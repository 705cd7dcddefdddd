"""For whoever runs the office."""

from typing import Literal

from fastapi import APIRouter
from pydantic import BaseModel

from wuphf_broker.api.dependencies import WithParts
from wuphf_broker.team.configuring import check_model
from wuphf_bus.requests import ask
from wuphf_domain.operations import Done, Health, ModelState, Rebuild

router = APIRouter(tags=["operations"])
open_router = APIRouter(tags=["operations"])


class Alive(BaseModel):
    status: Literal["ok"]


@open_router.get("/health")
async def health() -> Alive:
    """That this broker listens, and no more. It needs no token."""
    return Alive(status="ok")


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
    """Drop the projections. They fill again from git and the stream, which `/status` shows as lag."""
    return await ask(parts.bus, "projector", Rebuild(), Done, seconds=50)
