"""Whether onboarding is due, and the choice of a team."""

from pathlib import Path

from wuphf_broker.lookups import current_rows
from wuphf_broker.parts import Parts
from wuphf_broker.team.staff import hire_pack
from wuphf_bus.envelope import Origin
from wuphf_config.pack_files import find_pack, load_pack, pack_files
from wuphf_domain.errors import Conflict, Invalid
from wuphf_domain.office.config import THE_LEAD
from wuphf_domain.office.messages import chat_subject
from wuphf_domain.office.roster import OWNER
from wuphf_domain.onboarding.welcome import (
    WELCOME_SUBJECT,
    Onboarding,
    OnboardingEnded,
    PackOffer,
    PackOffers,
)
from wuphf_domain.work.subjects import WORK_SUBJECTS
from wuphf_store.messages import has_spoken


async def onboarding(parts: Parts) -> Onboarding:
    main_room = (await parts.aggregates.roster()).main_room
    is_over = (
        await parts.bus.last_sequence(WELCOME_SUBJECT)
        or await parts.bus.last_sequence(WORK_SUBJECTS)
        or await _has_owner_spoken(parts)
    )
    return Onboarding(is_due=bool(main_room) and not is_over, main_channel=main_room)


async def end_onboarding(parts: Parts, origin: Origin) -> None:
    await parts.aggregates.amend(
        WELCOME_SUBJECT, OnboardingEnded, lambda ended: None if ended else OnboardingEnded(), origin
    )


async def pack_offers(parts: Parts) -> PackOffers:
    return PackOffers(
        packs=tuple(_offer(name, file) for name, file in pack_files(parts.home).items()),
        current=(await parts.aggregates.roster()).pack.lower(),
        replaces_team=await _is_team_unused(parts),
    )


async def choose_pack(parts: Parts, origin: Origin, command_id: str, name: str) -> None:
    """An office in which nothing has happened opens again with it. Any other keeps its members."""
    if not await _is_team_unused(parts):
        await hire_pack(parts, origin, command_id, name)
        return
    file = find_pack(name, parts.home)
    pack, lead = load_pack(file), (await parts.config.current()).team_lead_slug
    slugs = {member.slug for member in pack.members}
    if taken := slugs & {client.name for client in await parts.authority.clients.valid()}:
        raise Conflict(f"The name '{min(taken)}' is that of an MCP client. Change it in the pack.")
    opened = pack.opening(file.stem, lead if lead in slugs else "")
    roster = await parts.aggregates.change_roster(
        lambda now: None if now.by_request or now.pack == opened.pack else opened, origin
    )
    if roster.pack != opened.pack:
        raise Conflict("The team was changed just now. Choose again to add the pack's members to it.")


async def _is_team_unused(parts: Parts) -> bool:
    """So that no message, task, routine or setting refers to a member, and no edit of one is lost."""
    return not (
        (await parts.aggregates.roster()).by_request
        or (await parts.config.current()).one_on_one not in ("", THE_LEAD)
        or await parts.bus.last_sequence(chat_subject("*"))
        or await parts.bus.last_sequence(WORK_SUBJECTS)
    )


async def _has_owner_spoken(parts: Parts) -> bool:
    if not await parts.bus.last_sequence(chat_subject("*")):
        return False
    async with current_rows(parts) as rows:
        return await has_spoken(rows, OWNER)


def _offer(name: str, file: Path) -> PackOffer:
    try:
        pack = load_pack(file)
    except Invalid as error:
        return PackOffer(name=name, problem=error.message)
    return PackOffer(name=name, description=pack.description, members=pack.members)
