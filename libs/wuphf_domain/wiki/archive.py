"""Putting away what only agents wrote and no one uses, and bringing it back."""

import re
from collections.abc import Container
from datetime import UTC, datetime, timedelta

from wuphf_domain.errors import Invalid
from wuphf_domain.learning.places import PLAYBOOKS, SKILLS
from wuphf_domain.office.roster import OWNER, SYSTEM, is_human
from wuphf_domain.text import STAND_IN, decode
from wuphf_domain.wiki.front_matter import body_of, read_keys, read_text, with_keys
from wuphf_domain.wiki.history import WikiFile
from wuphf_domain.wiki.notebooks import owner_of
from wuphf_domain.wiki.passages import title_of
from wuphf_domain.wiki.paths import check_path, kind_of
from wuphf_domain.wiki.writes import FileChange, WikiWrite

ARCHIVE = ".archive/"
ARCHIVIST = "archivist"
SWEEP_EVERY = timedelta(days=1)

# Under these names the original committed what people had typed, imported or edited by hand.
_NOT_AGENTS = (OWNER, SYSTEM, "scanner", "migrate", "wuphf-bootstrap", "wuphf-recovery")
_INSTRUCTIONS = (PLAYBOOKS, SKILLS)
_ENTITY_PAGE = re.compile(
    r"team/(people|person|companies|company|customers|projects?|teams?|workspaces?|topics)/[^/]+"
)
_NOTICE = "This page was archived, since no one had read or edited it for a long time. It can be restored."


def is_agent(author: str) -> bool:
    return author not in _NOT_AGENTS and not is_human(author)


def is_stub(text: str) -> bool:
    return read_text(text, "archived").lower() == "true" and bool(read_text(text, "archive_path"))


def unused_since(now: datetime, unused_for: timedelta, reads_known_since: datetime) -> datetime | None:
    """None while the office is too young to know that a page went unread for so long."""
    return cutoff if (cutoff := now - unused_for) >= reads_known_since else None


def may_archive(path: str, text: str, touched_by_people: Container[str]) -> bool:
    is_page = kind_of(path) == "page" and path.startswith("team/") and not path.startswith(_INSTRUCTIONS)
    is_brief = _ENTITY_PAGE.fullmatch(path) and read_keys(text, "canonical_slug", "last_synthesized_ts")
    # The approver commits a promoted page, whoever wrote its text.
    is_a_persons = path in touched_by_people or read_text(text, "promoted_from") in touched_by_people
    return bool(is_page or owner_of(path)) and not (is_brief or is_a_persons or is_stub(text))


def archive_write(file: WikiFile, now: datetime) -> WikiWrite:
    kept_at = check_path(ARCHIVE + file.path)
    keys: dict[str, str | bool] = {
        "archived": True,
        "archived_at": f"{now.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}",
        "archive_path": kept_at,
    }
    # The writer would take a stand-in for the garbling of a file that is not UTF-8.
    title = title_of(file.path, decode(file.content)).replace(STAND_IN, "?")
    stub = with_keys(f"# {title}\n\n{_NOTICE}\n", keys)
    changes = (
        FileChange(path=file.path, content=stub.encode(), mode="replace", expected_version=file.version),
        FileChange(path=kept_at, content=file.content, mode="replace"),
    )
    return WikiWrite(author=ARCHIVIST, message=f"archivist: archive {file.path}", changes=changes)


def archive_path_in(file: WikiFile) -> str | None:
    """Where the page is kept, if the file is a stub."""
    if not is_stub(text := decode(file.content)):
        return None
    if not (kept_at := check_path(read_text(text, "archive_path"))).startswith(ARCHIVE):
        raise Invalid(f"The archive_path in '{file.path}' is not under {ARCHIVE}.")
    return kept_at


def restore_write(actor: str, stub: WikiFile, kept: WikiFile) -> WikiWrite:
    changes = [
        FileChange(path=stub.path, content=kept.content, mode="replace", expected_version=stub.version)
    ]
    if added := body_of(decode(stub.content)).partition(_NOTICE)[2].strip():
        changes.append(FileChange(path=stub.path, content=added.encode(), mode="append_section"))
    # A stub that was copied or renamed may share what it names with another.
    if kept.path == ARCHIVE + stub.path:
        changes.append(FileChange(path=kept.path, mode="delete", expected_version=kept.version))
    return WikiWrite(author=actor, message=f"Restore {stub.path} from the archive", changes=tuple(changes))
