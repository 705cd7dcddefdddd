"""Streams copied from one NATS server to another."""

import io
from contextlib import contextmanager

import pytest
from cryptography.fernet import Fernet
from nats.js.api import ConsumerConfig
from pydantic import SecretStr

from tests.support import servers
from wuphf_bus.bus import connect
from wuphf_bus.dumping import dump_streams
from wuphf_bus.loading import empty_bus, load_streams
from wuphf_bus.vault import Vault
from wuphf_domain.errors import Unavailable

KEY = SecretStr(Fernet.generate_key().decode())
READER = ConsumerConfig(durable_name="reader", filter_subject="office.chat.*", ack_wait=8, max_ack_pending=1)


@pytest.fixture
async def old():
    with servers.nats() as url:
        async with connect(url, "old") as bus:
            yield bus


@pytest.fixture
async def new():
    with servers.nats() as url:
        async with connect(url, "new") as bus:
            yield bus


async def dumped(bus):
    files = {}

    @contextmanager
    def open_dump(stream):
        yield (file := io.BytesIO())
        files[stream] = file.getvalue()

    copies, _ = await dump_streams(bus, open_dump, lambda: None)
    return copies, lambda stream: io.BytesIO(files[stream])


async def contents(bus, sequences):
    found = [await bus.jetstream.get_msg("OFFICE", sequence) for sequence in sequences]
    return [(each.subject, each.data, each.headers or None) for each in found]


async def test_sequences_gaps_headers_and_a_consumers_place_survive(old, new):
    for number in range(1, 1201):
        subject = "office.chat.a" if number % 2 else "office.other"
        await old.jetstream.publish(subject, b"%d\n\xff" % number, headers={"Mark": str(number)})
    for erased in (1, 600, 601, 1200):
        await old.jetstream.delete_msg("OFFICE", erased)
    await old.jetstream.add_consumer("OFFICE", READER.evolve(max_ack_pending=1000))
    reading = await old.jetstream.pull_subscribe_bind("reader", "OFFICE")
    *finished, in_hand = await reading.fetch(550, timeout=60)
    for message in finished:
        await message.ack_sync(60)
    vault = await Vault.open(old, KEY)
    for name in ("kept", "removed"):
        await vault.put(name, "secret")
    await vault.remove("removed")

    await load_streams(new, *await dumped(old), KEY, KEY)

    state = (await new.jetstream.stream_info("OFFICE")).state
    assert (state.messages, state.last_seq) == (1196, 1200)
    assert await contents(new, [2, 599, 602, 1199]) == await contents(old, [2, 599, 602, 1199])
    await new.jetstream.add_consumer("OFFICE", READER)
    [first] = await (await new.jetstream.pull_subscribe_bind("reader", "OFFICE")).fetch(1, timeout=60)
    assert first.data == in_hand.data
    assert await (await Vault.open(new, KEY)).names() == ["kept"]


async def test_a_load_that_fails_leaves_the_server_empty(old, new):
    await old.jetstream.publish("office.chat.a", b"one")
    copies, open_dump = await dumped(old)

    async def fail_at_the_end():
        async with empty_bus(new):
            await load_streams(new, copies, open_dump, KEY, KEY)
            raise Unavailable("The disk is full.")

    with pytest.raises(Unavailable):
        await fail_at_the_end()

    assert "OFFICE" not in [stream.config.name for stream in await new.jetstream.streams_info()]
