"""What the office says in chat about a skill. It wakes no one, so that a proposal costs no turn."""

from collections.abc import Iterator

from wuphf_domain.learning.skills import Skill
from wuphf_domain.learning.telling import origin_of, record_of
from wuphf_domain.office.roster import is_person, named


def notices_of(skill: Skill) -> Iterator[tuple[str, str]]:
    """Each with what it is said once for."""
    name = f"the {skill.kind} `{skill.name}`"
    if skill.waits_for_approval and not skill.problem and not is_person(skill.edited_by):
        what = (
            f"{named(skill.edited_by)} has edited {name}"
            if skill.has_unapproved_edit
            else f"{name}, from {origin_of(skill)}"
        )
        who = "Only you can" if skill.needs_person else "You or the lead can"
        yield (
            f"waits {skill.digest}",
            f"For approval: {what}. `/skills show {skill.name}` shows it. "
            f"{who} approve it: `/skills approve {skill.name} {skill.digest[:8]}`.",
        )
    if skill.is_failing and skill.status == "active":
        yield (
            f"fails {skill.approved_at}",
            f"Most of the latest runs of {name} have failed ({record_of(skill)}). "
            f"Mend it, or `/skills disable {skill.name}`.",
        )
