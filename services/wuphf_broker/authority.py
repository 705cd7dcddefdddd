"""Who acts. That comes from the token, never from a field."""

import secrets

from wuphf_bus.aggregates import Aggregates
from wuphf_bus.grants import Grants
from wuphf_domain.errors import Unauthenticated
from wuphf_domain.office.roster import OWNER
from wuphf_domain.office.steps import TurnGrant


class Authority:
    def __init__(self, owner_token: str, grants: Grants, aggregates: Aggregates) -> None:
        self._owner_token = owner_token.encode()
        self._grants = grants
        self._aggregates = aggregates

    def person(self, authorization: str) -> str:
        if not secrets.compare_digest(_token_in(authorization).encode(), self._owner_token):
            raise Unauthenticated(
                "The token is wrong. The owner's is in the file `token` in the office's home."
            )
        return OWNER

    async def turn(self, authorization: str) -> TurnGrant:
        grant = await self._grants.find(_token_in(authorization))
        if grant is None:
            raise Unauthenticated("The token is not that of a running turn, and MCP takes no other.")
        # The desk has the last word, so an attempt that has been replaced can do nothing more.
        if not (await self._aggregates.desk(grant.agent)).is_running(grant.turn.id, grant.turn.attempt):
            raise Unauthenticated("The turn that this token was made for is over.")
        return grant


def _token_in(authorization: str) -> str:
    scheme, _, token = authorization.partition(" ")
    if scheme.lower() != "bearer" or not token.strip():
        raise Unauthenticated("The request has no token. Send the header `Authorization: Bearer TOKEN`.")
    return token.strip()
