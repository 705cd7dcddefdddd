"""An outsider's turn gets no shell. Where the office cannot take the shell away, there is no turn."""

from wuphf_domain.office.roster import Member
from wuphf_domain.office.trust import Trust


def why_closed(member: Member, trust: Trust) -> str | None:
    """For a member that has a shell of its own."""
    if trust != "outsider" or member.hears_outsiders:
        return None
    return (
        f"@{member.slug} has a shell of its own, so what guests and bridged chats ask is not passed to it. "
        f"The owner can allow that with `/agent open {member.slug}`."
    )
