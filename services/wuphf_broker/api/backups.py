"""The wiki's mirror. Only the `wuphf` command sets it, so no URL with a password crosses the API."""

from fastapi import APIRouter

from wuphf_broker.api.dependencies import WithParts
from wuphf_bus.requests import ask
from wuphf_bus.wiki import WRITER
from wuphf_domain.wiki.mirrors import MirrorState, ReadMirror

router = APIRouter(tags=["operations"])


@router.get("/mirror")
async def mirror(parts: WithParts) -> MirrorState:
    """How far behind the wiki's mirror is, and why, if pushes fail."""
    return await ask(parts.bus, WRITER, ReadMirror(), MirrorState)
