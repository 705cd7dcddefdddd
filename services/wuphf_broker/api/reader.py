"""Who is reading, and so what a route that guests may call must leave out."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request
from starlette.types import Scope

from wuphf_broker.parts import Parts
from wuphf_domain.errors import Forbidden
from wuphf_domain.office.roster import DM_PREFIX, is_dm, is_person
from wuphf_domain.sharing import sight
from wuphf_domain.sharing.guests import Guest
from wuphf_domain.wiki.search import SearchQuery
from wuphf_domain.work.requests import Request as AgentsRequest
from wuphf_domain.work.tasks import Task


@dataclass(frozen=True)
class Reader:
    actor: str
    # None for the owner.
    guest: Guest | None
    parts: Parts

    @property
    def is_owner(self) -> bool:
        return self.guest is None

    def sees_channel(self, slug: str) -> bool:
        return self.is_owner or not is_dm(slug)

    def sees_path(self, path: str) -> bool:
        return self.is_owner or sight.is_shared(path)

    def sees_request(self, request: AgentsRequest) -> bool:
        return self.is_owner or sight.is_shared_request(request)

    async def channel(self, typed: str) -> str:
        if self.guest and is_dm((await self.parts.aggregates.roster()).channel(typed).slug):
            raise Forbidden("That is one of the owner's DMs.")
        return typed

    async def task(self, typed: str) -> Task:
        if not self.sees_channel((task := await self.parts.aggregates.task(typed)).channel):
            raise Forbidden(f"{task.id} belongs to one of the owner's DMs.")
        return self.shown(task)

    def shown(self, task: Task) -> Task:
        return task if is_person(self.actor) else sight.for_outsiders(task)

    async def request(self, typed: str) -> AgentsRequest:
        if not self.sees_request(request := await self.parts.aggregates.request(typed)):
            raise Forbidden("Only the owner can settle that: it asks for a secret, or was asked in a DM.")
        return request

    def path(self, path: str) -> str:
        return path if self.is_owner else sight.check_shared(path)

    def search(self, query: SearchQuery) -> SearchQuery:
        if self.is_owner:
            return query
        return sight.without_notebooks(query).model_copy(update={"not_under": f"channels/{DM_PREFIX}"})


def is_by_tunnel(scope: Scope) -> bool:
    gate = scope["state"].get("gate")
    return gate is not None and gate.via == "tunnel"


async def _reader(request: Request) -> Reader:
    return Reader(request.state.actor, request.state.guest, request.app.state.parts)


AsReader = Annotated[Reader, Depends(_reader)]
