"""Who acts. That comes from the token, never from a field."""

import secrets

from pydantic import SecretStr

from wuphf_bus.aggregates import Aggregates
from wuphf_bus.clients import TOKEN_PREFIX, ClientTokens
from wuphf_bus.grants import Grants
from wuphf_domain.errors import Unauthenticated
from wuphf_domain.office.clients import Client
from wuphf_domain.office.roster import OWNER
from wuphf_domain.office.steps import MCP_PATH, TurnGrant


class Authority:
    def __init__(
        self,
        owner_token: str,
        grants: Grants,
        clients: ClientTokens,
        aggregates: Aggregates,
        metrics_token: SecretStr | None = None,
    ) -> None:
        self._metrics_token = metrics_token.get_secret_value().encode() if metrics_token else b""
        self.clients = clients
        self._owner_token = owner_token.encode()
        self._grants = grants
        self._aggregates = aggregates

    def person(self, authorization: str) -> str:
        if (token := _token_in(authorization)).startswith(TOKEN_PREFIX):
            raise Unauthenticated(f"A client's token works only on {MCP_PATH}.")
        if not secrets.compare_digest(token.encode(), self._owner_token):
            raise Unauthenticated(
                "The token is wrong. The owner's is in the file `token` in the office's home."
            )
        return OWNER

    def reader_of_metrics(self, authorization: str) -> str:
        is_scraper = secrets.compare_digest(_token_in(authorization).encode(), self._metrics_token)
        return "metrics" if is_scraper else self.person(authorization)

    async def agent(self, authorization: str) -> TurnGrant | Client:
        token = _token_in(authorization)
        return await (self._client(token) if token.startswith(TOKEN_PREFIX) else self._turn(token))

    async def _client(self, token: str) -> Client:
        if (client := await self.clients.find(token)) is None:
            raise Unauthenticated("This client's token has been revoked, or is not one of this office.")
        return client

    async def _turn(self, token: str) -> TurnGrant:
        grant = await self._grants.find(token)
        if grant is None:
            raise Unauthenticated(
                "The token is not that of a running turn or of a client, and MCP takes no other. "
                "The owner makes one for a client with POST /api/clients."
            )
        # The desk has the last word, so an attempt that has been replaced can do nothing more.
        if not (await self._aggregates.desk(grant.agent)).may_act(grant.turn):
            raise Unauthenticated("The turn that this token was made for is over.")
        return grant


def _token_in(authorization: str) -> str:
    scheme, _, token = authorization.partition(" ")
    if scheme.lower() != "bearer" or not token.strip():
        raise Unauthenticated("The request has no token. Send the header `Authorization: Bearer TOKEN`.")
    return token.strip()
