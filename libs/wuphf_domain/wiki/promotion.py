"""The one commit that an approval makes: the page, the entry's link to it, and a row in the approvals log."""

import json
import re
from collections.abc import Iterable
from datetime import UTC

from wuphf_domain.errors import Invalid
from wuphf_domain.ids import derive_id
from wuphf_domain.learning.places import PLAYBOOKS, SKILLS
from wuphf_domain.office.reviews import Review, Step
from wuphf_domain.text import decode, is_garbled
from wuphf_domain.wiki.archive import is_stub
from wuphf_domain.wiki.front_matter import body_of, read_keys, with_keys
from wuphf_domain.wiki.history import WikiFile
from wuphf_domain.wiki.links import rebased
from wuphf_domain.wiki.writes import FileChange, WikiWrite, version_of

# Outside team/, so that no page write or import reaches it.
APPROVALS = "wiki/approvals/"
ENTRY_KEYS = ("promoted_to", "promoted_at", "promoted_by", "promoted_write_id", "promoted_commit_sha")

_DESCRIBED_FOLDERS = (PLAYBOOKS, SKILLS)
_BREAKS_A_WIKILINK = re.compile(r"[\[\]|#^]")


def check_promotable(entry: WikiFile) -> str:
    """The version to submit."""
    text = decode(entry.content)
    if is_garbled(entry.content):
        raise Invalid(f"'{entry.path}' is not UTF-8, so a copy would garble it. Save it as UTF-8 first.")
    if is_stub(text):
        raise Invalid(f"'{entry.path}' is archived. Restore it first.")
    if not body_of(text).strip():
        raise Invalid(f"'{entry.path}' is empty.")
    return entry.version


def promotion_id(review: Review, approval: Step) -> str:
    return derive_id("promotion", review.id, approval.request_id, approval.at.isoformat())


def promotion_write(
    review: Review, approval: Step, entry: bytes, neighbours: Iterable[str] = ()
) -> WikiWrite:
    """`neighbours` are the files of the entry's notebook, by their paths from there."""
    text, write_id, at = decode(entry), promotion_id(review, approval), approval.at.astimezone(UTC)
    when = f"{at:%Y-%m-%dT%H:%M:%SZ}"
    page = _page(review, rebased(text, review.source_path, review.target_path, neighbours)).encode()
    link = {
        "promoted_to": review.target_path,
        "promoted_at": when,
        "promoted_by": approval.actor,
        "promoted_write_id": write_id,
        "promoted_commit_sha": None,
    }
    row = {
        "path": review.target_path,
        "blob": version_of(page),
        "approver": approval.actor,
        "write_id": write_id,
        "approved_at": when,
        "review_id": review.id,
        "source_path": review.source_path,
        "source_blob": review.version,
    }
    changes = (
        FileChange(
            path=review.source_path,
            content=with_keys(text, link).encode(),
            mode="replace",
            expected_version=review.version,
        ),
        FileChange(path=review.target_path, content=page, mode="create"),
        FileChange(
            path=f"{APPROVALS}{at.year}.jsonl",
            content=json.dumps(row, ensure_ascii=False).encode() + b"\n",
            mode="append_section",
        ),
    )
    message = f"promote: {review.source_path} -> {review.target_path}"
    return WikiWrite(author=approval.actor, message=message, changes=changes)


def _page(review: Review, entry: str) -> str:
    """An entry's front matter is its author's own, unless it describes a playbook or a skill."""
    is_described = len(read_keys(entry, "name", "description")) == 2
    if is_described and review.target_path.startswith(_DESCRIBED_FOLDERS):
        page = with_keys(entry, dict.fromkeys(ENTRY_KEYS) | {"promoted_from": review.source_path})
    else:
        page = with_keys("", {"promoted_from": review.source_path}) + body_of(entry).replace("\r\n", "\n")
    if _BREAKS_A_WIKILINK.search(review.source_path):
        return page
    newline = "\r\n" if "\r\n" in page else "\n"
    link = f"Promoted from [[{review.source_path.removesuffix('.md')}]]."
    return page.rstrip("\r\n") + newline * 2 + link + newline
