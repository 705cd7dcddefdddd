"""Where skills are shared, and where one lies there."""

import re
from typing import NamedTuple

from pydantic import AliasPath, Field, ValidationError

from wuphf_domain.errors import Forbidden, Invalid, invalid
from wuphf_domain.learning.places import ENTRY_FILE
from wuphf_domain.learning.playbooks import self_contained
from wuphf_domain.learning.skill_files import compose
from wuphf_domain.learning.skills import Bundle
from wuphf_domain.masking import mask
from wuphf_domain.payloads import Value
from wuphf_domain.text import decode, is_binary, one_line

_GITHUB = re.compile(
    r"github:([A-Za-z0-9][\w-]*/\w[\w.-]*?)(?:\.git)?(?:@(\w[\w./-]*))?", re.IGNORECASE | re.ASCII
)


class Hub(NamedTuple):
    label: str
    repository: str
    branch: str = ""
    # It has a file for each entry, not a folder.
    is_flat: bool = False

    def folders(self, name: str) -> tuple[str, ...]:
        """Where an entry's folder may be. A new one goes in the first."""
        return (f"agents/{name}",) if self.is_flat else (f"skills/{name}", name)


_NAMED = {
    "anthropics": Hub("anthropics", "anthropics/skills"),
    "lobehub": Hub("lobehub", "lobehub/lobe-chat-agents", is_flat=True),
}


def hub_named(typed: str) -> Hub:
    if found := _GITHUB.fullmatch(typed):
        return Hub(f"github:{found[1]}{f'@{found[2]}' if found[2] else ''}", found[1], found[2] or "")
    if typed.lower() not in _NAMED:
        raise Invalid(
            f"'{one_line(typed, 80)}' is no hub. Give {', '.join(_NAMED)} or github:OWNER/REPO[@BRANCH]."
        )
    return _NAMED[typed.lower()]


class _LobeAgent(Value):
    instructions: str = Field(validation_alias=AliasPath("config", "systemRole"))
    description: str = Field(validation_alias=AliasPath("meta", "description"))


def from_lobe_agent(name: str, path: str, content: bytes) -> bytes:
    """LobeHub's own entries are JSON, with the instructions as a system role."""
    try:
        agent = _LobeAgent.model_validate_json(decode(content))
    except ValidationError as error:
        raise Invalid(f"'{path}' is no agent of LobeHub. {invalid(error.errors()).message}") from None
    return compose(name, agent.description, agent.instructions)


class Submission(NamedTuple):
    """A pull request. It names none of the office's people or sources."""

    name: str
    branch: str
    title: str
    body: str
    # By path in the hub.
    files: dict[str, bytes]

    def preview(self, hub: Hub) -> str:
        listed = [f"{path} ({len(content):,} bytes)" for path, content in self.files.items()]
        texts = [
            f"--- {path}\n{decode(content)}" for path, content in self.files.items() if not is_binary(content)
        ]
        heading = f"A pull request to {hub.repository}, from the branch {self.branch}. Nothing was sent."
        return "\n\n".join([heading, f"Title: {self.title}", self.body.strip(), "\n".join(listed), *texts])


def submission(hub: Hub, bundle: Bundle, message: str) -> Submission:
    skill, folder = bundle.skill, hub.folders(bundle.skill.name)[0]
    for path, content in (*bundle.files.items(), ("The message", message.encode())):
        if mask(decode(content)).notice:
            raise Forbidden(f"{path} holds what looks like a secret. `wuphf skills show` names the line.")
    record = f"It worked in {skill.outcomes.get('success', 0)} of {skill.run_count} recorded runs."
    body = (message.strip(), one_line(skill.description, 1_100), record if skill.run_count else "")
    return Submission(
        name=skill.name,
        branch=f"wuphf-publish-{skill.name}-{bundle.digest[:8]}",
        title=f"Add the skill {skill.name}",
        body="\n\n".join(filter(None, body)) + "\n",
        files={
            f"{folder}.md" if hub.is_flat and path == ENTRY_FILE else f"{folder}/{path}": content
            for path, content in self_contained(bundle.files).items()
        },
    )
