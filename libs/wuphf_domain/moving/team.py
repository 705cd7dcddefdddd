"""The original's members and channels."""

from collections.abc import Iterator
from dataclasses import replace

from wuphf_domain.ids import derive_id
from wuphf_domain.moving.names import Names
from wuphf_domain.moving.remarks import Remarks
from wuphf_domain.moving.state import OldChannel, OldMember, OldState
from wuphf_domain.office.roster import (
    LONGEST_DESCRIPTION,
    LONGEST_INSTRUCTIONS,
    LONGEST_MODEL,
    LONGEST_NAME,
    LONGEST_ROLE,
    MOST_EXPERTISE,
    Channel,
    ChannelChanged,
    Member,
    MemberChanged,
    ModelChoice,
    OfficeOpened,
    Roster,
    RosterEvent,
)
from wuphf_domain.office.runtimes import PROVIDER_KINDS
from wuphf_domain.office.staffing import MOST_CHANNELS, MOST_MEMBERS

_USUAL_LEAD = "ceo"


def team_in(state: OldState, names: Names, present: Roster, lead: str, remarks: Remarks) -> Roster:
    """Whoever is present stays as they are."""
    found = {names.agents[old.slug]: old for old in state.members if old.slug in names.agents}
    wanted = (names.agent(lead), _USUAL_LEAD, *found)
    lead = present.lead or next(slug for slug in wanted if slug in found)
    members = dict(present.members)
    for slug in sorted(found, key=lambda slug: slug != lead):
        if slug not in members and len(members) == MOST_MEMBERS:
            remarks.add(f"Left out, since an office has at most {MOST_MEMBERS} members", slug)
        elif members.setdefault(slug, member := _member(slug, found[slug], remarks)) != member:
            remarks.add("Members who were here already, and stay as they are", slug)
    team = Roster(pack=present.pack, lead=lead, members=members)
    rooms, listed = dict(present.rooms), {old.slug: old for old in state.channels}
    for old, slug in names.rooms.items():
        if slug not in rooms and len(rooms) == MOST_CHANNELS:
            remarks.add(f"Left out, since an office has at most {MOST_CHANNELS} channels", slug)
        else:
            rooms.setdefault(slug, _room(slug, listed.get(old, OldChannel()), names, team, remarks))
    return replace(team, rooms=rooms)


def next_change(present: Roster, team: Roster) -> RosterEvent | None:
    """The next step from the one to the other."""
    if not present.members:
        members, rooms = tuple(team.members.values()), tuple(team.rooms.values())
        return OfficeOpened(pack="original", lead=team.lead, members=members, channels=rooms)
    return next(_additions(present, team), None)


def _additions(present: Roster, team: Roster) -> Iterator[RosterEvent]:
    for slug, member in team.members.items():
        if slug not in present.members:
            yield MemberChanged(change="added", member=member, request_id=derive_id("@", slug), digest="")
    for slug, room in team.rooms.items():
        if slug not in present.rooms:
            yield ChannelChanged(change="added", channel=room, request_id=derive_id("#", slug), digest="")


def _member(slug: str, old: OldMember, remarks: Remarks) -> Member:
    # A long personality is not lost: it becomes what only this member is told.
    is_long = len(old.personality) > LONGEST_ROLE
    instructions = old.personality if is_long else ""
    if len(old.expertise) > MOST_EXPERTISE:
        remarks.add("Shortened", f"the expertise of {slug}")
    expertise = (remarks.cut(each, LONGEST_NAME, f"the expertise of {slug}") for each in old.expertise)
    return Member(
        slug=slug,
        name=remarks.cut(old.name, LONGEST_NAME, f"the name of {slug}") or slug,
        role=remarks.cut(old.role, LONGEST_ROLE, f"the role of {slug}"),
        expertise=tuple(filter(None, expertise))[:MOST_EXPERTISE],
        personality="" if is_long else old.personality,
        instructions=remarks.cut(instructions, LONGEST_INSTRUCTIONS, f"the personality of {slug}"),
        provider=_model(slug, old, remarks),
    )


def _model(slug: str, old: OldMember, remarks: Remarks) -> ModelChoice:
    kind = next((kind for kind in PROVIDER_KINDS if kind == old.provider.kind), None)
    if old.provider.kind and not kind:
        # Not the office's model: what was meant for a local one must not leave the machine unasked.
        trouble = "With no model until `/agent model NAME KIND`, since theirs is not known here"
        remarks.add(trouble, f"{slug} ({old.provider.kind})")
        return ModelChoice(kind="none")
    return ModelChoice(
        kind=kind, model=remarks.cut(old.provider.model, LONGEST_MODEL, f"the model of {slug}")
    )


def _room(slug: str, old: OldChannel, names: Names, team: Roster, remarks: Remarks) -> Channel:
    def known(listed: list[str]) -> list[str]:
        return [agent for agent in dict.fromkeys(map(names.agent, listed)) if agent in team.members]

    disabled = [agent for agent in known(old.disabled) if agent != team.lead]
    members = known(old.members) if old.members else team.members
    return Channel(
        slug=slug,
        name=remarks.cut(old.name, LONGEST_NAME, f"the name of #{slug}") or slug,
        description=remarks.cut(old.description, LONGEST_DESCRIPTION, f"the description of #{slug}"),
        members=tuple(dict.fromkeys((team.lead, *members, *disabled))),
        disabled=tuple(disabled),
    )
