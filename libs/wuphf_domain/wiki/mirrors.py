"""A git remote that follows the wiki's branch."""

import re
from datetime import datetime
from typing import Self
from urllib.parse import unquote

from pydantic import Field, SecretStr

from wuphf_domain.errors import Invalid
from wuphf_domain.payloads import Payload, Value
from wuphf_domain.text import one_line

# Up to the last @ before the path, so that a password may hold one. Of SSH's user, only a password is secret.
_CREDENTIALS = re.compile(
    r"(?P<scheme>^[a-z][a-z0-9+.-]*://)(?P<user>[^/:]*)(?::(?P<password>[^/]*))?@", re.IGNORECASE
)
_WITH_SLASH_IN_PASSWORD = re.compile(r"^[a-z][a-z0-9+.-]*://[^/:@\[]*:(?!\d*/)[^/@]*/.*@", re.IGNORECASE)


class Mirror(Value):
    url: SecretStr

    @classmethod
    def at(cls, url: str) -> Self:
        if not url or url.startswith("-") or not url.isprintable():
            raise Invalid("A mirror is a git URL or a path, such as git@example.com:team/wiki.git.")
        if _WITH_SLASH_IN_PASSWORD.match(url):
            raise Invalid("The URL cannot be read. Write a slash in its password as %2F.")
        return cls(url=SecretStr(url))

    @property
    def login(self) -> tuple[str, str] | None:
        """A token may stand in the place of the user, with no password."""
        found = _CREDENTIALS.match(self.url.get_secret_value())
        if not found or not found["scheme"].lower().startswith("http"):
            return None
        return unquote(found["user"]), unquote(found["password"] or "")

    @property
    def address(self) -> str:
        """What git is given. The login reaches it another way, so it can neither print nor store it."""
        return _CREDENTIALS.sub(
            r"\g<scheme>" if self.login else r"\g<scheme>\g<user>@", self.url.get_secret_value()
        )

    @property
    def shown(self) -> str:
        return self.address.partition("?")[0] if "://" in self.address else self.address

    def telling(self, report: str) -> str:
        """Git's words, with no secret that a server may have repeated."""
        user, password = self.login or ("", "")
        for secret in filter(None, (password or user, self.address.removeprefix(self.shown))):
            report = report.replace(secret, "***")
        return one_line(" ".join(line for line in report.splitlines() if not line.startswith("hint:")), 400)


class Pushed(Value):
    """What the writer remembers of one mirror."""

    to: str
    commit: str | None = None
    at: datetime | None = None
    # Offered since, with no word of success. It may have arrived all the same.
    offered: tuple[str, ...] = ()
    # The last purge that has reached the mirror, by the head that it left.
    purge: str | None = None

    def may_replace(self, theirs: str, purge: str | None) -> bool:
        """Only after a purge, and only what this office put there."""
        return purge not in (None, self.purge) and theirs in (self.commit, *self.offered)

    def why_not_replaced(self, theirs: str, purge: str | None) -> str:
        advice = (
            "If the wiki has lost them, see `wuphf mirror recover`; else pull them into it."
            if purge == self.purge
            else "It may have missed a purge, and a pull would bring back what was erased. "
            "Copy the files that you need from it, and delete its branch."
        )
        return f"Its branch has commits that the wiki lacks (at {theirs[:7]}). {advice}"


class ReadMirror(Payload):
    TYPE = "wuphf.wiki.read-mirror.v1"

    @property
    def subject(self) -> str:
        return "wiki.read.mirror"


class MirrorState(Value):
    url: str | None = Field(default=None, description="Without its credentials. Null if there is no mirror.")
    behind: int = Field(default=0, description="Commits that it has yet to be sent")
    pushed_at: datetime | None = None
    problem: str | None = Field(default=None, description="Why the last push failed")

    def describe(self) -> str:
        if self.url is None:
            return self.problem or "The wiki has no mirror. `wuphf mirror set URL` gives it one."
        lag = f"{self.behind:,} commit(s) behind"
        if self.problem:
            # With no push on record, what it holds is not known.
            known_lag = f", and {lag}" if self.pushed_at else ""
            return f"The mirror at {self.url} is failing{known_lag}: {self.problem}"
        return f"The mirror at {self.url} is {lag if self.behind else 'up to date'}."
