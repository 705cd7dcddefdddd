"""The transport in the guide, run by the real bridge on a real bus."""

import asyncio
import re
import sys
from contextlib import asynccontextmanager
from pathlib import Path
from types import ModuleType

from cryptography.fernet import Fernet

from tests.support import servers
from tests.support.waiting import eventually
from wuphf_bridge.office import Parts
from wuphf_bridge.running import Running
from wuphf_bridge.switchboard import Switchboard
from wuphf_bus.bus import connect
from wuphf_bus.envelope import Origin
from wuphf_bus.faults import patiently
from wuphf_bus.requests import ask
from wuphf_bus.settings import KeyedSettings
from wuphf_domain.bridges.kinds import TRANSPORTS, TransportKind
from wuphf_domain.bridges.links import BRIDGE, Link
from wuphf_domain.bridges.orders import Connect
from wuphf_domain.office.messages import MessagePosted, chat_subject
from wuphf_domain.office.roster import OWNER, Channel, OfficeOpened

GUIDE = Path(__file__).parents[3] / "docs" / "add-a-transport.md"


def install_example(monkeypatch):
    code, description = re.findall(r"```python\n(.*?)```", GUIDE.read_text("utf-8"), re.DOTALL)
    kind = eval(description, {"TransportKind": TransportKind})
    module = ModuleType(f"wuphf_bridge.{kind.name}")
    exec(code, vars(module))
    monkeypatch.setitem(sys.modules, module.__name__, module)
    monkeypatch.setitem(TRANSPORTS, kind.name, kind)
    return module.TRANSPORT


@asynccontextmanager
async def connected_shop(home):
    for box in ("in", "out"):
        (home / "mailboxes/shop" / box).mkdir(parents=True)
    (home / "mailboxes/shop/in/ana.1.txt").write_text("Is it open?")
    room = Channel(slug="general", name="General")
    order = Connect(request_id="1", actor=OWNER, transport="mailbox", remote="shop", channel=room.slug)
    with servers.nats() as url:
        settings = KeyedSettings(home=home, nats_url=url, run="1", secret_key=Fernet.generate_key().decode())
        async with connect(url, BRIDGE) as bus, asyncio.TaskGroup() as tasks:
            parts = await Parts.open(bus, settings)
            await parts.config.publish({})
            await bus.append(OfficeOpened(pack="", lead="", members=(), channels=(room,)), Origin(OWNER))
            bridge = tasks.create_task(Switchboard(parts).run())
            await patiently(lambda: ask(bus, BRIDGE, order, Link), seconds=20)
            yield parts
            bridge.cancel()


async def say(parts, content):
    await parts.bus.append(MessagePosted(channel="general", sender=OWNER, content=content), Origin(OWNER))


async def test_the_guides_transport_carries_messages_both_ways(tmp_path, monkeypatch):
    install_example(monkeypatch)
    outbox = tmp_path / "mailboxes/shop/out"

    async with connected_shop(tmp_path) as parts:
        [heard] = await eventually(lambda: parts.bus.history(chat_subject("general"), MessagePosted))
        await say(parts, "Yes")
        sent = await eventually(lambda: list(filter(None, (file.read_text() for file in outbox.iterdir()))))

    assert (heard.payload.sender, heard.payload.content) == ("mailbox:ana", "Is it open?")
    assert sent == ["you: Yes"]


async def test_a_change_of_settings_lets_a_send_finish(tmp_path, monkeypatch):
    sent, is_answered, drain = [], asyncio.Event(), Running.drain

    async def send_slowly(transport, _link, outgoing):
        sent.append(outgoing.text)
        await is_answered.wait()
        # A trip to the server, in which a cancellation would come first.
        await transport.office.links()

    async def answer_while_draining(running):
        is_answered.set()
        await drain(running)

    monkeypatch.setattr(install_example(monkeypatch), "send", send_slowly)
    monkeypatch.setattr(Running, "drain", answer_while_draining)
    monkeypatch.setattr(TransportKind, "settings_in", lambda _, config: {"any": config.max_steps})

    async with connected_shop(tmp_path) as parts:
        await say(parts, "One")
        await say(parts, "Two")
        await eventually(lambda: sent)
        await parts.config.publish({"max_steps": 17})
        await eventually(lambda: len(sent) > 1)

    assert sent == ["One", "Two"]
