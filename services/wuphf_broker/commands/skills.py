"""`/skills`"""

from typing import get_args

from wuphf_broker.commands.said import Handler, Said, listed
from wuphf_broker.skills import LibraryRequest
from wuphf_domain.learning.decisions import Decide
from wuphf_domain.learning.standing import Decision
from wuphf_domain.learning.telling import skill_in_full, skill_line
from wuphf_domain.text import lines_of
from wuphf_domain.wiki.markdown import as_plain_text

_SHOWN_CHARACTERS = 12_000


async def _skills(said: Said) -> str:
    (action, name, rest), library = said.command.words(3), said.parts.library
    action = action.lower()
    if action in ("", "list") and not name:
        lines = (as_plain_text(skill_line(skill)) for skill in await library.skills())
        return listed(
            lines, "There are no skills yet. Write a playbook in `team/playbooks/`, or install one."
        )
    if action == "show" and name:
        detail = await library.detail(name)
        text = detail.for_approval
        more = [f"It goes on. `wuphf skills show {detail.skill.name}` prints all of it."] * (
            len(text) > _SHOWN_CHARACTERS
        )
        # As code, so that a comment or a link's target is seen as an agent would see it.
        shown = [*skill_in_full(detail), "", *lines_of(text[:_SHOWN_CHARACTERS])]
        return "\n\n".join(
            [
                f"The {detail.skill.kind} `{detail.skill.name}`:",
                "\n".join(f"    {line}" for line in shown),
                *more,
            ]
        )
    if action not in get_args(Decision) or not name:
        raise said.command.misused()
    fields = {"digest": rest or None} if action == "approve" else {"reason": rest}
    skill = await LibraryRequest(said.parts, said.origin, said.id).change(
        Decide, name=name, decision=action, **fields
    )
    return as_plain_text(skill_line(skill))


HANDLERS: dict[str, Handler] = {"skills": _skills}
