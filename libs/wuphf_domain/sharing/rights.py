"""The routes that someone other than the owner may call. One that is not named here is the owner's."""

import re

from wuphf_domain.errors import Forbidden
from wuphf_domain.sharing.guests import Role

_GUESTS = """
    GET /(whoami|events|channels|members|office-members|messages|unread|search|requests|tasks|tasks/[^/]+)
    GET /wiki/(read|article|catalog|list|source)
    GET /entity/(facts|briefs|graph|citations)
    POST /(leave|messages|reactions|wiki/write|wiki/mask|entity/fact)
"""
_MEMBERS = """
    GET /(tasks/[^/]+/diff|review/list|skills|skills/[^/]+|wiki/contradictions|wiki/version)
    POST /(tasks|requests|requests/answer|wiki/lint/resolve|entity/fact/retire|entity/fact/restore)
    POST /review/[^/]+/(approve|request-changes|reject|comment)
    POST /skills/[^/]+/(approve|reject)
    GET /(actions|actions/(action-)?[0-9]+)
    POST /actions/[^/]+/(edit|approve|reject|acknowledge)
"""


def _pattern(routes: str) -> re.Pattern[str]:
    return re.compile("|".join(line.strip().replace(" /", " /api/") for line in routes.split("\n") if line))


_ALLOWED: dict[Role, re.Pattern[str]] = {"guest": _pattern(_GUESTS), "member": _pattern(_GUESTS + _MEMBERS)}


def check_route(role: Role, method: str, path: str) -> None:
    if not _ALLOWED[role].fullmatch(route := f"{method} {path}"):
        who = "the owner or a member" if _ALLOWED["member"].fullmatch(route) else "the owner"
        raise Forbidden(f"Only {who} can do that.")
