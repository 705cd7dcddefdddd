"""Which sessions there are, and making one a member."""

from functools import partial

from wuphf_bridge.office import Office
from wuphf_bridge.openclaw.gateway import Gateway
from wuphf_bridge.transport import Found
from wuphf_bus.envelope import Origin
from wuphf_bus.streams import OFFICE
from wuphf_domain.bridges.crossing import Place
from wuphf_domain.bridges.links import Link, Remote, add_link
from wuphf_domain.bridges.orders import Connect
from wuphf_domain.errors import NotFound, Refusal, Unavailable, validated
from wuphf_domain.ids import derive_id
from wuphf_domain.office.roster import SYSTEM, Member
from wuphf_domain.openclaw.sessions import NEW, OPENCLAW, Session, free_name, seat
from wuphf_domain.openclaw.settings import NamedSession
from wuphf_domain.openclaw.transcript import Wire
from wuphf_domain.text import one_line

_MOST_OFFERED = 50


class _Listed(Wire):
    sessions: tuple[Session, ...]


class _Described(Wire):
    session: Session | None = None


async def sessions_of(gateway: Gateway) -> list[Remote]:
    """The latest. Any other can be named by its key."""
    listed = await gateway.ask("sessions.list", _Listed, limit=_MOST_OFFERED, includeDerivedTitles=True)
    return [*(each.remote for each in listed.sessions if each.is_offered), NEW]


async def choose(office: Office, gateway: Gateway, order: Connect) -> Found:
    roster, is_new = await office.parts.aggregates.roster(), order.remote.lower() == NEW.id
    session = Session(key=f"wuphf-{order.link_id}") if is_new else await _described(gateway, order.remote)
    slug = order.member or free_name(roster, session.title, order.link_id)
    link = Link(id=order.link_id, transport=OPENCLAW, remote=session.remote, member=slug, since=0)
    # What would be refused makes neither a session nor a member.
    validated(Member, {"slug": slug, "name": slug})
    add_link(await office.parts.links(), link)
    hire = partial(seat, slug=slug, name=session.title, request_id=derive_id("seat", link.id))
    hire(roster)
    if is_new:
        # The gateway wants each label to be the only one.
        label = f"WUPHF @{slug} ({link.id})"
        made = await gateway.ask("sessions.create", Session, key=session.key, label=label)
        session = Session(key=made.key, label=label)
    await office.parts.aggregates.change_roster(hire, Origin(order.actor))
    return Found(session.remote, slug)


async def adopt(office: Office, named: NamedSession) -> None:
    """Once, so that a link which the owner removes stays removed. The gateway need not be up."""
    parts, entry = office.parts, derive_id(OPENCLAW, named.session_key, named.slug)
    if await office.notes.get(f"adopted {entry}"):
        return
    remote = Remote(id=named.session_key, title=named.display_name)
    link = Link(
        id=entry[:8], transport=OPENCLAW, remote=remote, member=named.slug, since=await parts.bus.head(OFFICE)
    )
    if not (roster := await parts.aggregates.roster()).members:
        raise Unavailable("The office has no team yet.")
    try:
        add_link(await parts.links(), link)
        hire = partial(seat, slug=named.slug, name=named.display_name, request_id=entry)
        await parts.aggregates.change_roster(hire, Origin(SYSTEM))
        await parts.change_links(partial(add_link, new=link))
    except Refusal as refusal:
        words = f"`openclaw_bridges` names @{named.slug}, which was not added. {refusal.message}"
        await office.tell(Place(channel=roster.main_room), words, entry)
    await office.notes.put(f"adopted {entry}", "yes")


async def _described(gateway: Gateway, key: str) -> Session:
    if session := (await gateway.ask("sessions.describe", _Described, key=key)).session:
        return session
    raise NotFound(f"The gateway has no session '{one_line(key, 100)}'. `/connect openclaw` lists them.")
