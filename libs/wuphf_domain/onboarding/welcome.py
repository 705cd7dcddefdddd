"""Whether the owner is still to be shown round, and the teams on offer."""

from pydantic import Field

from wuphf_domain.office.roster import Member
from wuphf_domain.payloads import Payload, Value

WELCOME_SUBJECT = "office.onboarding.welcome"


class OnboardingEnded(Payload):
    """It was finished, or skipped."""

    TYPE = "wuphf.onboarding.ended.v1"

    @property
    def subject(self) -> str:
        return WELCOME_SUBJECT

    def describe(self) -> str:
        return "ended the onboarding"


class Onboarding(Value):
    is_due: bool = Field(description="Until it is ended, the owner writes a message, or there is work")
    main_channel: str = Field(description="Where a first goal goes")


class PackOffer(Value):
    name: str
    description: str = ""
    members: tuple[Member, ...] = ()
    problem: str | None = Field(default=None, description="Why its file cannot be used")


class PackOffers(Value):
    packs: tuple[PackOffer, ...]
    current: str = Field(description="The pack that the office opened with")
    replaces_team: bool = Field(description="Else choosing a pack adds the members that the office lacks")
