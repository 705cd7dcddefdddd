"""Agents' requests to the person, and the secrets that have been given."""

from typing import Literal

from fastapi import APIRouter
from pydantic import BaseModel, Field

from wuphf_broker.api.bodies import Body
from wuphf_broker.api.dependencies import AsCommand, WithParts
from wuphf_broker.api.reader import AsReader
from wuphf_broker.team import requests
from wuphf_domain.errors import NotFound
from wuphf_domain.operations import Done
from wuphf_domain.text import Text, one_line
from wuphf_domain.work.requests import SECRET_CHARACTERS, Request, SecretName, secret_in

router = APIRouter(tags=["requests"])

_LISTED = 200


class Requests(BaseModel):
    requests: list[Request] = Field(description=f"The newest {_LISTED}")
    pending: list[Request]


class OneRequest(BaseModel):
    request: Request


class RequestAnswer(Body):
    id: Text
    choice_id: Text | None = Field(default=None, max_length=200)
    custom_text: Text = Field(default="", max_length=SECRET_CHARACTERS, description="Or the secret")


class Withdrawal(Body):
    action: Literal["cancel"]
    id: Text


class Secrets(BaseModel):
    names: list[str]


class NewSecret(Body):
    name: SecretName
    value: Text


@router.get("/requests")
async def list_requests(reader: AsReader, parts: WithParts) -> Requests:
    newest = await requests.list_requests(parts, only_pending=False, limit=_LISTED)
    return Requests(
        requests=list(filter(reader.sees_request, newest)),
        pending=list(filter(reader.sees_request, await requests.list_requests(parts))),
    )


@router.post("/requests/answer")
async def answer_request(
    answer: RequestAnswer, command: AsCommand, reader: AsReader, parts: WithParts
) -> OneRequest:
    """It wakes the agent. A secret is stored encrypted, and appears nowhere else."""
    await reader.request(answer.id)
    request = await requests.answer_request(
        parts, command.origin, command.id, answer.id, answer.choice_id, answer.custom_text
    )
    return OneRequest(request=request)


@router.post("/requests")
async def cancel_request(
    withdrawal: Withdrawal, command: AsCommand, reader: AsReader, parts: WithParts
) -> OneRequest:
    await reader.request(withdrawal.id)
    return OneRequest(request=await requests.cancel_request(parts, command.origin, command.id, withdrawal.id))


@router.get("/secrets")
async def list_secrets(parts: WithParts) -> Secrets:
    """No route gives their values."""
    return Secrets(names=await parts.vault.names())


@router.post("/secrets")
async def set_secret(new: NewSecret, parts: WithParts) -> Done:
    """For `${NAME}` in an MCP server's settings, and for no task. It replaces one of that name."""
    await parts.vault.put(new.name, secret_in(new.value))
    return Done()


@router.delete("/secrets/{name}")
async def remove_secret(name: str, parts: WithParts) -> Done:
    if name not in await parts.vault.names():
        raise NotFound(f"There is no secret '{one_line(name, 80)}'.")
    await parts.vault.remove(name)
    return Done()
