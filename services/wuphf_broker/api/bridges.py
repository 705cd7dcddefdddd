"""Bridges to Telegram and OpenClaw. Their tokens are settings."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from wuphf_broker import bridging
from wuphf_broker.api.bodies import Body
from wuphf_broker.api.dependencies import AsCommand, WithParts
from wuphf_domain.bridges.links import Link
from wuphf_domain.bridges.orders import Offers
from wuphf_domain.office.roster import LONGEST_SLUG
from wuphf_domain.text import Text

router = APIRouter(tags=["bridges"])


class Bridges(BaseModel):
    bridges: list[bridging.Bridge]


class NewLink(Body):
    transport: Text = Field(max_length=64, examples=["telegram"])
    remote: Text = Field(min_length=1, max_length=500, description="A pairing code, or a session's key")
    channel: Text = Field(default="", max_length=200, description="For a chat; by default the main room")
    member: Text = Field(
        default="", max_length=LONGEST_SLUG, description="For a session: the name that it gets"
    )


@router.get("/bridges")
async def list_bridges(parts: WithParts) -> Bridges:
    """Each transport, with its state and its links."""
    return Bridges(bridges=await bridging.list_bridges(parts))


@router.get("/bridges/offers")
async def list_bridge_offers(transport: str, parts: WithParts) -> Offers:
    """What the far end has that can be connected. Telegram lists nothing: its chats are paired by a code."""
    return await bridging.offers(parts, transport)


@router.post("/bridges/links")
async def connect_bridge(new: NewLink, command: AsCommand, parts: WithParts) -> Link:
    """Only what is said from now on crosses."""
    return await bridging.connect(parts, command.actor, command.id, **new.model_dump())


@router.delete("/bridges/links/{link_id}")
async def disconnect_bridge(link_id: str, command: AsCommand, parts: WithParts) -> Link:
    """Messages that still wait to go out are not sent."""
    return await bridging.disconnect(parts, command.actor, link_id)
