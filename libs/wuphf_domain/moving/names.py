"""The original's names of people, agents and channels, as ours. They follow from the file alone."""

from collections.abc import Collection, Iterable

from wuphf_domain.ids import derive_id
from wuphf_domain.moving.remarks import Remarks
from wuphf_domain.moving.slugs import as_slug, fits
from wuphf_domain.moving.state import OldState
from wuphf_domain.office.roster import DM_PREFIX, GUEST_PREFIX, KEPT_NAMES, LONGEST_SLUG, OWNER, SYSTEM
from wuphf_domain.office.trust import Trust, trust_in
from wuphf_domain.text import one_line

GENERAL = "general"
_THE_OWNER = (OWNER, "human")


class Names:
    def __init__(self, state: OldState, remarks: Remarks) -> None:
        self._remarks = remarks
        self._dms = {each.slug: each.members for each in state.channels if each.type in ("dm", "d")}
        # A session's name stays free, for the bridge to take again.
        sessions = {each.slug for each in state.members if each.provider.kind == "openclaw"}
        for slug in sorted(sessions):
            remarks.add("OpenClaw sessions, which join by `openclaw_bridges` or `/connect openclaw`", slug)
        slugs = (each.slug for each in state.members if each.slug not in sessions)
        agents = (slug for slug in slugs if slug and not _is_a_person(slug))
        self.agents = self._allowed(agents, KEPT_NAMES, "agent")
        used = [
            *(each.slug for each in state.channels),
            *(each.channel for each in state.messages),
            *(each.channel for each in state.tasks),
            *(each.channel for each in state.requests if each.is_open),
        ]
        rooms = (slug for slug in (GENERAL, *used) if slug and not self._is_dm(slug))
        self.rooms = self._allowed(rooms, (), "room")

    def agent(self, old: str) -> str:
        plain = old.lower().removeprefix("@")
        return self.agents.get(plain, plain)

    def actor(self, old: str) -> str:
        """A name that fits may be a former agent's. Any other gets no more than a guest's standing."""
        if old.lower() in _THE_OWNER:
            return OWNER
        if fits(slug := self.agent(old) or SYSTEM):
            return slug
        return GUEST_PREFIX + one_line(old.removeprefix(GUEST_PREFIX), LONGEST_SLUG)

    def trust(self, actor: str) -> Trust:
        """Of what it has asked for. A stranger may have been anyone."""
        return trust_in(actor) if actor in (OWNER, SYSTEM, *self.agents.values()) else "outsider"

    def channel(self, old: str) -> str:
        """The only DMs here are the owner's. Any other joins one of those, since a room is open to guests."""
        if not self._is_dm(old):
            return self.rooms[old or GENERAL]
        named = old.removeprefix(DM_PREFIX)
        # The slug comes first: a list of members may hold more than the two who talked, such as the lead.
        names_them = named != old or "__" in named
        listed = named.split("__") if names_them else self._dms[old]
        parties = [named] if named in self.agents else listed
        others = [party for party in parties if party.lower() not in _THE_OWNER]
        agent = self.agent(next((party for party in others if not _is_a_person(party)), named))
        slug = DM_PREFIX + (agent if fits(agent) else as_slug(agent))
        if len(others) > 1:
            self._remarks.add("DMs between others, which are now part of yours", f"{old} → {slug}")
        return slug

    def _is_dm(self, slug: str) -> bool:
        return slug != GENERAL and (slug in self._dms or slug.startswith(DM_PREFIX) or "__" in slug)

    def _allowed(self, names: Iterable[str], kept: Collection[str], what: str) -> dict[str, str]:
        new = {name: name for name in names}
        for name in new:
            if not fits(name) or name in kept:
                slug = as_slug(name)
                if slug in kept or slug.startswith(DM_PREFIX):
                    slug = f"{what}-{slug}"
                new[name] = f"{slug}-{derive_id(name)[:4]}" if slug in new.values() else slug
                self._remarks.add("Renamed", f"{name} → {new[name]}")
        return new


def _is_a_person(name: str) -> bool:
    return name.lower() in _THE_OWNER or name.lower().startswith(GUEST_PREFIX)
