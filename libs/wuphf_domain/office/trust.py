"""On whose word something happens. It passes from a message to all that follows from it, and never rises."""

from typing import Literal, get_args

from wuphf_domain.office.roster import MEMBER_PREFIX, is_outsider

# From the least.
Trust = Literal["outsider", "member", "owner"]


def least(*trusts: Trust) -> Trust:
    return min(trusts, key=get_args(Trust).index)


def trust_in(actor: str) -> Trust:
    """An agent, or the office, lowers nothing by itself."""
    if is_outsider(actor):
        return "outsider"
    return "member" if actor.startswith(MEMBER_PREFIX) else "owner"
