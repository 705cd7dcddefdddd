"""Changing members and channels, where that depends on more than the roster."""

from functools import partial

from wuphf_broker.parts import Parts
from wuphf_broker.team.routines import list_routines
from wuphf_broker.team.steering import release_held
from wuphf_broker.team.tasks import list_tasks
from wuphf_bus.envelope import Origin
from wuphf_config.pack_files import find_pack, load_pack
from wuphf_domain.errors import Conflict
from wuphf_domain.ids import derive_id
from wuphf_domain.office import desk
from wuphf_domain.office.roster import DM_PREFIX, Channel, ChannelChanged, Member, MemberChanged
from wuphf_domain.office.staffing import ChannelOrder, MemberOrder, PresenceOrder
from wuphf_store.work import UNFINISHED


async def change_member(parts: Parts, origin: Origin, order: MemberOrder) -> Member:
    if order.action == "create" and order.slug in {
        each.name for each in await parts.authority.clients.valid()
    }:
        raise Conflict(f"The name '{order.slug}' is that of an MCP client. Choose another.")
    if order.action == "remove" and (decided := order.decide(await parts.aggregates.roster())):
        slug = decided.member.slug
        await _check_unused(parts, DM_PREFIX + slug)
        if tasks := await list_tasks(parts, UNFINISHED, owner=slug):
            raise Conflict(
                f"@{slug} still has {tasks[0].id}. Assign or cancel its tasks first, or disable it."
            )
    event = (await parts.aggregates.change_roster(order.decide, origin)).by_request[order.request_id]
    assert isinstance(event, MemberChanged)
    if event.change == "removed":
        await parts.aggregates.change_desk(event.member.slug, partial(desk.cancel, is_meant=bool), origin)
    else:
        await release_held(parts, origin, "recheck", event.member.slug)
    return event.member


async def change_channel(parts: Parts, origin: Origin, order: ChannelOrder | PresenceOrder) -> Channel:
    if (decided := order.decide(await parts.aggregates.roster())) and decided.change == "removed":
        await _check_unused(parts, decided.channel.slug)
    event = (await parts.aggregates.change_roster(order.decide, origin)).by_request[order.request_id]
    assert isinstance(event, ChannelChanged)
    return event.channel


async def hire_pack(parts: Parts, origin: Origin, command_id: str, name: str) -> list[Member]:
    """Those of its members that the office lacks."""
    present = (await parts.aggregates.roster()).members
    return [
        await change_member(
            parts,
            origin,
            MemberOrder(
                request_id=derive_id(command_id, each.slug),
                action="create",
                slug=each.slug,
                fields=dict(each),
            ),
        )
        for each in load_pack(find_pack(name, parts.home)).members
        if each.slug not in present
    ]


async def _check_unused(parts: Parts, channel: str) -> None:
    users = [
        *(task.id for task in await list_tasks(parts, UNFINISHED, channel=channel)),
        *(f"the routine {each.name}" for each in await list_routines(parts) if each.channel == channel),
    ]
    if users:
        raise Conflict(f"#{channel} is still used by {users[0]}. Finish or remove that first.")
