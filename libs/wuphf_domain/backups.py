"""What a backup says about itself."""

import json
from datetime import datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, StringConstraints, ValidationError

from wuphf_domain.errors import Invalid, invalid
from wuphf_domain.payloads import Value
from wuphf_domain.text import one_line

FORMAT, VERSION = "wuphf-backup", 1


def _inside(path: str) -> str:
    if "\0" in path or {"", ".", ".."} & set(path.split("/")):
        raise ValueError("leads outside the home")
    return path


MemberName = Annotated[str, AfterValidator(_inside)]
Sha = Annotated[str, StringConstraints(pattern="^[0-9a-f]{40}$")]
RefName = Annotated[str, StringConstraints(pattern=r"^refs/[^\s\x00]+$")]


class WikiRefs(Value):
    """A repository at one moment. Objects never change, so they can be copied later."""

    branch: RefName
    refs: dict[RefName, Sha]
    # Where the history of a shallow clone ends.
    shallow: tuple[Sha, ...] = ()

    @property
    def head(self) -> str:
        return self.refs[self.branch]


class ConsumerPosition(Value):
    name: str
    subject: str | None
    # It has finished with all up to here.
    done_through: int


class StreamCopy(Value):
    messages: int
    last_sequence: int
    # When the server stored the last of them.
    newest_at: datetime | None = None
    consumers: tuple[ConsumerPosition, ...] = ()


class Manifest(Value):
    format: Literal["wuphf-backup"] = "wuphf-backup"
    version: int = VERSION
    made_at: datetime
    made_by: str
    wiki: WikiRefs
    streams: dict[str, StreamCopy]
    # Without its credentials.
    mirror: str | None = None
    # Of every other member of the archive.
    sha256: dict[MemberName, str]


def read_manifest(text: bytes) -> Manifest:
    """Each refusal's message goes after the name of the archive."""
    try:
        document = json.loads(text)
    except (ValueError, RecursionError):
        document = None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise Invalid("is not a backup of an office.")
    if (version := document.get("version")) != VERSION:
        raise Invalid(
            f"has format version {one_line(str(version), 20)}, and this wuphf reads version {VERSION}. "
            f"Restore it with {one_line(str(document.get('made_by')), 40)}, which made it."
        )
    try:
        return Manifest.model_validate(document)
    except ValidationError as error:
        raise Invalid(f"is damaged. In its manifest, {invalid(error.errors()).message}") from None
