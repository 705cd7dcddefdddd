"""Between the office's actors and git's authors."""

import re

from wuphf_domain.memory.editing import ARCHIVIST
from wuphf_domain.office.roster import OWNER, is_person
from wuphf_git.commits import Author
from wuphf_git.repository import Repository

_UNNAMED_PERSON = "human"
_OFFICE_ADDRESS = re.compile(r"([a-z0-9][a-z0-9-]{0,63})@wuphf\.local")


class Authors:
    def __init__(self, repository: Repository) -> None:
        name, email = (repository.line("config", key, check=False) for key in ("user.name", "user.email"))
        unnamed = _in_office(_UNNAMED_PERSON)
        self.person = Author(name or unnamed.name, email or unnamed.email)

    def of(self, actor: str) -> Author:
        return self.person if is_person(actor) else _in_office(actor)


def actor_of(email: str) -> str:
    address = _OFFICE_ADDRESS.fullmatch(email)
    return address[1] if address and address[1] != _UNNAMED_PERSON else OWNER


def _in_office(slug: str) -> Author:
    return Author("Pam the Archivist" if slug == ARCHIVIST else slug, f"{slug}@wuphf.local")
