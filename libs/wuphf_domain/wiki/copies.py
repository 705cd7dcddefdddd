"""A folder that follows an outside vault. A hidden file in it says so, and lists what was copied."""

import shlex
from collections.abc import Callable
from typing import Self

from pydantic import ConfigDict, Field, ValidationError

from wuphf_domain.errors import Forbidden, Invalid
from wuphf_domain.limits import FILE_BYTES, FILES_PER_WRITE, check_size
from wuphf_domain.payloads import Value
from wuphf_domain.text import Text, one_line
from wuphf_domain.wiki.paths import check_team_path, folders_of
from wuphf_domain.wiki.writes import FileChange, Mode, WikiWrite

RECORD_NAME = ".followed.json"
# It travels in one request with a full batch of files.
_RECORD_BYTES = FILE_BYTES // 2


class CopyRecord(Value):
    model_config = ConfigDict(extra="forbid")

    vault: Text = Field(
        max_length=255, description="Its folder's name. Where it lies is private to a machine"
    )
    files: list[Text] = Field(description="What was copied, by path from the folder")

    @classmethod
    def read(cls, folder: str, content: str | bytes) -> Self:
        try:
            return cls.model_validate_json(content)
        except ValidationError:
            raise Invalid(f"'{record_path(folder)}' is damaged. {how_to_stop(folder)}") from None

    def as_file(self) -> bytes:
        content = f"{self.model_dump_json(indent=1)}\n".encode()
        check_size("The list of the vault's files", len(content), _RECORD_BYTES)
        return content


class Following(Value):
    """One step of keeping a copy current. The record changes in the same commit as the files."""

    model_config = ConfigDict(extra="forbid")

    folder: Text
    record: CopyRecord | None = Field(description="As it is after this step. Null stops following")
    record_version: str | None = Field(
        pattern="^[0-9a-f]{40}$", description="The one that was read. Null begins following"
    )
    removed: list[Text] = Field(default=[], max_length=FILES_PER_WRITE)

    def changes(self) -> list[FileChange]:
        path, version = record_path(check_team_path(self.folder)), self.record_version
        if self.record is None:
            own = FileChange(path=path, mode="delete", expected_version=version)
        else:
            content = self.record.as_file()
            mode: Mode = "replace" if version else "create"
            own = FileChange(path=path, content=content, mode=mode, expected_version=version)
        return [own, *(FileChange(path=self.check_inside(gone), mode="delete") for gone in self.removed)]

    def check_inside(self, path: str) -> str:
        if not check_team_path(path).startswith(f"{self.folder}/"):
            raise Invalid(f"The path '{path}' is not in the followed folder, {self.folder}.")
        return path


def record_path(folder: str) -> str:
    return f"{folder}/{RECORD_NAME}"


def how_to_stop(folder: str) -> str:
    return f"`wuphf import --unfollow {shlex.quote(folder)}` makes it a folder like any other."


def check_outside_copies(write: WikiWrite, content: Callable[[str], bytes | None]) -> None:
    """Only a follower's write names the record, since no caller may write a hidden file."""
    paths = {change.path for change in write.changes}
    for folder in {folder for path in paths for folder in folders_of(path)}:
        if (record := record_path(folder)) not in paths and (recorded := content(record)) is not None:
            vault = one_line(CopyRecord.read(folder, recorded).vault)
            raise Forbidden(
                f"{folder} is a read-only copy of the vault '{vault}', which lies outside the wiki. "
                f"Edit the file there, or write in another folder. {how_to_stop(folder)}",
                read_only=folder,
            )
