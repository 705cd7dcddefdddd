"""An outsider's turn gets no shell. Where the office cannot take the shell away, there is no turn."""

from wuphf_domain.office.config import Config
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


def why_not_in_the_background(config: Config) -> str | None:
    """For an office that has let outsiders in. Its jobs read what they write, with no one having asked."""
    if config.background_provider or not (runtime := config.background_runtime).has_own_shell:
        return None
    return (
        f"This job reads what guests and bridged chats write, and {runtime.kind} has a shell of its own. "
        f"Set background_provider to another provider, or to {runtime.kind} to allow it."
    )
