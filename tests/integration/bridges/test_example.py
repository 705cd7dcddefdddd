"""The transport in the guide, run by the real bridge on a real bus."""

import asyncio
import re
import sys
from pathlib import Path
from types import ModuleType

from cryptography.fernet import Fernet

from tests.support import servers
from tests.support.waiting import eventually
from wuphf_bridge.office import Parts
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


async def test_the_guides_transport_carries_messages_both_ways(tmp_path, monkeypatch):
    install_example(monkeypatch)
    inbox, outbox = tmp_path / "mailboxes/shop/in", tmp_path / "mailboxes/shop/out"
    for folder in (inbox, outbox):
        folder.mkdir(parents=True)
    (inbox / "ana.1.txt").write_text("Is it open?")
    room = Channel(slug="general", name="General")
    order = Connect(request_id="1", actor=OWNER, transport="mailbox", remote="shop", channel=room.slug)

    with servers.nats() as url:
        settings = KeyedSettings(
            home=tmp_path, nats_url=url, run="1", secret_key=Fernet.generate_key().decode()
        )
        async with connect(url, BRIDGE) as bus, asyncio.TaskGroup() as tasks:
            parts = await Parts.open(bus, settings)
            await parts.config.publish({})
            await bus.append(OfficeOpened(pack="", lead="", members=(), channels=(room,)), Origin(OWNER))
            bridge = tasks.create_task(Switchboard(parts).run())

            await patiently(lambda: ask(bus, BRIDGE, order, Link), seconds=20)
            [heard] = await eventually(lambda: bus.history(chat_subject(room.slug), MessagePosted))
            await bus.append(MessagePosted(channel=room.slug, sender=OWNER, content="Yes"), Origin(OWNER))
            sent = await eventually(lambda: [file.read_text() for file in outbox.iterdir()])
            bridge.cancel()

    assert (heard.payload.sender, heard.payload.content) == ("mailbox:ana", "Is it open?")
    assert sent == ["you: Yes"]
