"""Outside MCP clients and their tokens."""

from datetime import UTC, datetime

from fastapi import APIRouter
from pydantic import BaseModel, Field

from wuphf_broker.api.bodies import Body
from wuphf_broker.api.dependencies import AsCommand, WithParts
from wuphf_config.pack_files import built_in_names
from wuphf_domain.office.clients import Client, NewToken, check_name
from wuphf_domain.text import Text

router = APIRouter(tags=["clients"])


class NewClient(Body):
    name: Text = Field(description="The author of what it writes", examples=["cursor"])


class Clients(BaseModel):
    clients: list[Client]


@router.post("/clients")
async def create_client(new: NewClient, command: AsCommand, parts: WithParts) -> NewToken:
    """A token for `/api/mcp`, and for no other route. It is shown only now."""
    name = check_name(new.name, {*(await parts.aggregates.roster()).members, *built_in_names()})
    return await parts.authority.clients.make(name, command.id, datetime.now(UTC))


@router.get("/clients")
async def list_clients(parts: WithParts) -> Clients:
    """One for each token that is valid, oldest first."""
    return Clients(clients=await parts.authority.clients.valid())


@router.delete("/clients/{client_id}")
async def revoke_client(client_id: str, parts: WithParts) -> Client:
    """The token is refused from now on. What the client wrote stays."""
    return await parts.authority.clients.revoke(client_id)
