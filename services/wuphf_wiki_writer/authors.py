"""Between the office's actors and git's authors."""

from wuphf_domain.memory.editing import ARCHIVIST
from wuphf_domain.office.roster import OWNER
from wuphf_domain.wiki.addresses import UNNAMED_PERSON, address_of
from wuphf_git.commits import Author
from wuphf_git.repository import Repository


class Authors:
    def __init__(self, repository: Repository) -> None:
        name, email = (repository.line("config", key, check=False) for key in ("user.name", "user.email"))
        unnamed = _in_office(UNNAMED_PERSON)
        self.person = Author(name or unnamed.name, email or unnamed.email)

    def of(self, actor: str) -> Author:
        return self.person if actor == OWNER else _in_office(actor)


def _in_office(slug: str) -> Author:
    return Author("Pam the Archivist" if slug == ARCHIVIST else slug, address_of(slug))
