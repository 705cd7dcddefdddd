"""A pack: the team that a new office starts with, as a TOML file describes it."""

import tomllib
from collections import Counter

from pydantic import ConfigDict, Field, ValidationError

from wuphf_domain.errors import Invalid, Refusal, invalid
from wuphf_domain.office.roster import DM_PREFIX, KEPT_NAMES, Channel, Member, OfficeOpened, Roster
from wuphf_domain.office.staffing import MOST_CHANNELS, MOST_MEMBERS, staffed
from wuphf_domain.payloads import Value

# In place of a pack, for an office that is only a memory so far.
NO_PACK = "none"

_GENERAL = Channel(slug="general", name="general", description="The whole team")


class Pack(Value):
    model_config = ConfigDict(extra="forbid")

    description: str = ""
    # The first member, if none is named.
    lead: str = ""
    members: tuple[Member, ...] = Field(min_length=1, max_length=MOST_MEMBERS)
    # Beside #general.
    channels: tuple[Channel, ...] = Field(default=(), max_length=MOST_CHANNELS - 1)

    def opening(self, name: str, lead: str = "") -> OfficeOpened:
        team = Roster(members={member.slug: member for member in self.members})
        team = Roster(members=team.members, lead=team.member(lead or self.lead or self.members[0].slug).slug)
        rooms = {channel.slug: staffed(team, channel) for channel in (_GENERAL, *self.channels)}
        return OfficeOpened(pack=name, lead=team.lead, members=self.members, channels=tuple(rooms.values()))


def read_pack(name: str, text: str) -> Pack:
    try:
        pack = Pack.model_validate(tomllib.loads(text), extra="forbid")
        _check_names(pack)
        pack.opening(name)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise Invalid(f"The pack {name} is not valid TOML: {error}.") from None
    except ValidationError as error:
        raise Invalid(f"In the pack {name}: {invalid(error.errors()).message}") from None
    except Refusal as refusal:
        raise Invalid(f"In the pack {name}: {refusal.message}") from None
    return pack


def _check_names(pack: Pack) -> None:
    slugs = Counter([*KEPT_NAMES, *(member.slug for member in pack.members)])
    if taken := [slug for slug, count in slugs.items() if count > 1]:
        raise Invalid(f"The name '{taken[0]}' is used twice, or is kept for the office.")
    if any(channel.slug.startswith(DM_PREFIX) for channel in pack.channels):
        raise Invalid(f"Names that start with '{DM_PREFIX}' are kept for DMs.")
