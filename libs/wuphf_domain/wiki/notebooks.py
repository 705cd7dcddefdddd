"""Notebooks: a flat folder of entries for each actor. Its owner writes, and all read."""

import re

from wuphf_domain.errors import Forbidden, Invalid
from wuphf_domain.wiki.paths import check_path, is_hidden, is_markdown
from wuphf_domain.wiki.writes import PageMode, WikiWrite, write_text

NOTEBOOK_WRITE = "notebook_write"
NOTEBOOK_READ = "notebook_read"
NOTEBOOK_LIST = "notebook_list"
NOTEBOOK_SEARCH = "notebook_search"
NOTEBOOK_PROMOTE = "notebook_promote"
REVIEW_LIST = "team_notebook_review"
REVIEW_ACT = "notebook_review_action"

EVERY_NOTEBOOK = "all"
# The entry that its owner is shown in every turn.
MEMORY = "memory.md"
_ENTRY = re.compile(r"agents/([a-z0-9][a-z0-9-]{0,63})/notebook/[^/]+")


def shelf_of(slug: str) -> str:
    """The start of the paths in one notebook, or in all."""
    return "agents/" if slug == EVERY_NOTEBOOK else f"agents/{slug}/notebook/"


def owner_of(path: str) -> str | None:
    """None for a path that is no entry's."""
    found = _ENTRY.fullmatch(path)
    return found[1] if found and is_markdown(path) and not is_hidden(path) else None


def entry_path(actor: str, given: str) -> str:
    """A bare file name stands for an entry in the actor's own notebook."""
    path = given if "/" in check_path(given) else check_path(f"agents/{actor}/notebook/{given}")
    if owner_of(path) is None:
        raise Invalid(
            f"'{path}' is no notebook entry. Those are named as in agents/{actor}/notebook/idea.md."
        )
    return path


def own_entry_path(actor: str, given: str) -> str:
    path = entry_path(actor, given)
    if (owner := owner_of(path)) != actor:
        raise Forbidden(f"'{path}' is in the notebook of {owner}. Yours is agents/{actor}/notebook/.")
    return path


def write_entry(
    author: str, given: str, text: str, mode: PageMode, message: str, expected_version: str | None
) -> WikiWrite:
    return write_text(author, own_entry_path(author, given), text, mode, message, expected_version)
