"""The teams that a new office can start with."""

from wuphf_domain.errors import Invalid
from wuphf_domain.office.roster import Channel, Member, OfficeOpened

DEFAULT_PACK = "starter"
# In place of a pack, for an office that is only a memory so far.
NO_PACK = "none"

# The first member of a pack leads it.
PACKS = {
    "starter": (
        Member(
            slug="ceo",
            name="CEO",
            role="Leads the team: turns the owner's goals into decisions and next steps, and records them.",
        ),
        Member(
            slug="eng",
            name="Engineer",
            role="Designs and explains the product's software, and keeps its technical pages true.",
        ),
        Member(
            slug="gtm",
            name="Go-to-market",
            role="Knows the customers and the market: positioning, launches, outreach and pricing.",
        ),
    ),
}


def opening(pack: str) -> OfficeOpened:
    if pack not in PACKS:
        raise Invalid(f"There is no pack '{pack}'. Packs: {', '.join(PACKS)}.")
    members = PACKS[pack]
    general = Channel(
        slug="general",
        name="general",
        description="The whole team",
        members=tuple(member.slug for member in members),
    )
    return OfficeOpened(pack=pack, lead=members[0].slug, members=members, channels=(general,))
