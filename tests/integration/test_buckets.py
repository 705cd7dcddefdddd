"""Listing what a key-value bucket holds, on a real NATS server."""

from datetime import UTC, datetime

import pytest
from cryptography.fernet import Fernet
from nats.aio.client import Client
from pydantic import SecretStr

from tests.support import servers
from wuphf_bus.bus import connect
from wuphf_bus.clients import ClientTokens
from wuphf_bus.connections import Connections
from wuphf_bus.vault import Vault

KEY = SecretStr(Fernet.generate_key().decode())


@pytest.fixture
async def bus(monkeypatch):
    """What its consumers deliver is still on the way when the answer to a later question arrives."""
    receive = Client._process_msg

    async def overtaken(client, sid, subject, reply, data, headers):
        if not reply.startswith(b"$JS.ACK.KV_"):
            await receive(client, sid, subject, reply, data, headers)

    monkeypatch.setattr(Client, "_process_msg", overtaken)
    with servers.nats() as url:
        async with connect(url, "test") as connected:
            yield connected


async def test_every_secret_is_named_but_those_that_were_removed(bus):
    vault = await Vault.open(bus, KEY)
    assert await vault.names() == []
    for name in ("task-1.KEY", "GONE", "KEPT"):
        await vault.put(name, "secret")
    await vault.remove("GONE")

    assert await vault.names() == ["KEPT", "task-1.KEY"]
    assert await vault.all() == {"KEPT": "secret", "task-1.KEY": "secret"}


async def test_every_token_is_listed_and_can_be_revoked(bus):
    tokens = await ClientTokens.open(bus, KEY)
    gone, kept = [await tokens.make(name, name, datetime.now(UTC)) for name in ("gone", "kept")]

    await tokens.revoke(gone.id)

    assert [client.id for client in await tokens.valid()] == [kept.id]


async def test_every_connection_is_listed_but_those_that_were_forgotten(bus):
    connections = await Connections.open(bus)
    for name in ("telegram", "gone", "one"):
        await connections.report(name, "up")
    await connections.forget("gone")

    assert [each.name for each in await connections.all()] == ["one", "telegram"]
