"""The owner's orders about bridges, which the bridge carries out."""

from pydantic import Field

from wuphf_broker.parts import Parts
from wuphf_bus.requests import ask
from wuphf_domain.bridges.kinds import TRANSPORTS, TransportKind, transport_named
from wuphf_domain.bridges.links import BRIDGE, LINKS_SUBJECT, Link, LinksChanged, links_in
from wuphf_domain.bridges.orders import AskOffers, Connect, Disconnect, Offers
from wuphf_domain.connections import Connection
from wuphf_domain.errors import Invalid, validated
from wuphf_domain.payloads import Value

_ANSWER_SECONDS = 25


class LinkState(Value):
    link: Link
    trouble: Connection | None = Field(description="What keeps its messages from going out")


class Bridge(Value):
    kind: TransportKind
    has_token: bool
    connection: Connection | None = Field(description="None while it is not in use")
    links: tuple[LinkState, ...]


async def list_bridges(parts: Parts) -> list[Bridge]:
    config, states = await parts.config.current(), {each.name: each for each in await parts.connections.all()}
    links = links_in((await parts.aggregates.latest(LINKS_SUBJECT, LinksChanged))[0])
    return [
        Bridge(
            kind=kind,
            has_token=bool(kind.settings_in(config).get(kind.token_key)),
            connection=states.get(name),
            links=tuple(
                LinkState(link=link, trouble=states.get(link.connection))
                for link in links
                if link.transport == name
            ),
        )
        for name, kind in TRANSPORTS.items()
    ]


async def connect(
    parts: Parts, actor: str, request_id: str, transport: str, remote: str, channel: str, member: str
) -> Link:
    kind, roster = transport_named(transport), await parts.aggregates.roster()
    if member if kind.joins == "channel" else channel:
        raise Invalid(f"{kind.title} is connected to a {kind.joins}, so name no other end.")
    order = {"request_id": request_id, "actor": actor, "transport": kind.name, "remote": remote.strip()}
    if kind.joins == "channel":
        order["channel"] = roster.channel(channel or roster.main_room).slug
    elif member:
        order["member"] = member.removeprefix("@").lower()
    return await ask(parts.bus, BRIDGE, validated(Connect, order), Link, _ANSWER_SECONDS)


async def disconnect(parts: Parts, actor: str, link: str) -> Link:
    order = validated(Disconnect, {"actor": actor, "link": link})
    return await ask(parts.bus, BRIDGE, order, Link, _ANSWER_SECONDS)


async def offers(parts: Parts, transport: str) -> Offers:
    question = AskOffers(transport=transport_named(transport).name)
    return await ask(parts.bus, BRIDGE, question, Offers, _ANSWER_SECONDS)
