"""Keeping a read-only copy of an outside vault current.

Each sync compares the vault with the wiki, so it does not matter what was missed or cut short before it.
"""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from wuphf_cli import vault
from wuphf_cli.home import Home
from wuphf_cli.patience import persistently
from wuphf_cli.vault import Report
from wuphf_client import OfficeClient
from wuphf_domain.errors import Conflict, Invalid, NotFound, Refusal, Unavailable
from wuphf_domain.limits import FILES_PER_WRITE
from wuphf_domain.text import mend, one_line
from wuphf_domain.wiki.copies import RECORD_NAME, CopyRecord, Following, how_to_stop, record_path
from wuphf_domain.wiki.hand_edits import is_editors_own
from wuphf_domain.wiki.imports import Import, ImportedFile, distinct_names
from wuphf_domain.wiki.paths import check_team_path, is_hidden
from wuphf_domain.wiki.writes import version_of
from wuphf_git.watching import Watch
from wuphf_git.work_tree import Stamp, stamp_of


class _Overtaken(Exception):
    """The copy changed during a sync, which therefore starts again."""


def follow(home: Home, source: Path, to: str | None, say: Callable[[str], None], *, overwrite: bool) -> None:
    """Until interrupted."""
    source = vault.locate(source)
    if not source.is_dir():
        raise Invalid(f"Only a folder can be followed, and {source} is a file.")
    if home.path.is_relative_to(source) or source.is_relative_to(home.path / "wiki"):
        raise Invalid(f"{source} holds the wiki or lies in it, so the copy would copy itself.")
    if (folder := vault.destination_of(source, to)) == "team":
        raise Invalid("A copy is read-only, so it needs a folder of its own: give --to team/NAME.")
    follower = Follower(home, source, folder, say)
    persistently(partial(follower.begin, overwrite=overwrite))
    say(f"Following {source} into {folder}, until Ctrl-C.")
    Watch(source, lambda path: not is_hidden(path) and not is_editors_own(path), say).run(follower.sync)


def stop_following(client: OfficeClient, folder: str) -> None:
    try:
        _, version = client.read(record_path(check_team_path(folder)))
    except NotFound:
        raise NotFound(f"{folder} follows no vault.") from None
    stop = Following(folder=folder, record=None, record_version=version)
    client.import_files(Import(follow=stop, commit_message=f"Stop following into {folder}"))


class Follower:
    def __init__(self, home: Home, source: Path, folder: str, say: Callable[[str], None]) -> None:
        self._home = home
        self._source = source
        self._folder = folder
        self._say = say
        self._vault_name = mend(source.name)
        # By name in the vault, so that a file is read again only when it has changed.
        self._versions: dict[str, tuple[Stamp | None, str]] = {}
        self._last_said: set[str] = set()

    def begin(self, *, overwrite: bool) -> None:
        """Make the folder a copy, unless it is one."""
        with self._home.client() as client:
            in_wiki = client.file_versions(self._folder)
            if RECORD_NAME in in_wiki:
                self._open(client, Report(self._folder))
                return
            names = self._names(Report(self._folder), set(in_wiki))
            if not names:
                raise Invalid(f"{self._source} holds no files, other than hidden ones.")
            if not overwrite:
                self._check_nothing_is_replaced(names, in_wiki)
            CopyRecord(vault=self._vault_name, files=list(map(mend, names.values()))).as_file()
            record = CopyRecord(vault=self._vault_name, files=[])
            start = Following(folder=self._folder, record=record, record_version=None)
            client.import_files(Import(follow=start, commit_message=f"Follow {self._vault_name}"))

    def sync(self) -> bool:
        """False if it has to be tried again."""
        report, is_done = Report(self._folder), False
        try:
            # The office may have come back on another port.
            with self._home.client() as client:
                self._sync(client, report)
            is_done = True
        except Unavailable as fault:
            report.notes.append(f"Waiting for the office: {fault.message}")
        except _Overtaken:
            pass
        said = dict.fromkeys((*report.notes, *report.left_out))
        for remark in (remark for remark in said if remark not in self._last_said):
            self._say(remark)
        self._last_said = set(said) if is_done else self._last_said | set(said)
        if report.copied or report.removed:
            self._say(f"{self._folder}: {report.copied:,} copied, {report.removed:,} deleted.")
        return is_done

    def _sync(self, client: OfficeClient, report: Report) -> None:
        copy, in_wiki = self._open(client, report), client.file_versions(self._folder)
        device = self._device()
        names = self._names(report, copy.files)
        # A drive that is not mounted leaves nothing, or an empty folder. It may also go while it is read.
        if not names or device != self._device():
            report.notes.append(f"{self._source} is gone or empty. The copy stays as it is until it is back.")
            return
        unread = tuple(f"{each.relative_to(self._source).as_posix()}/" for each in report.unreadable_folders)
        gone = sorted(name for name in copy.files - set(names.values()) if not name.startswith(unread))
        # Removals go first, since a new name may differ from an old one only in case. The last of them share
        # a commit with the new files, so that history can follow a rename.
        while len(gone) > FILES_PER_WRITE:
            copy.send(gone[:FILES_PER_WRITE], [])
            gone = gone[FILES_PER_WRITE:]
        for batch in vault.batches(self._changed(names, in_wiki, copy, report)):
            copy.send(gone, batch)
            gone = []
        copy.send(gone, [])

    def _open(self, client: OfficeClient, report: Report) -> "_Copy":
        try:
            text, version = client.read(record_path(self._folder))
        except NotFound:
            raise NotFound(f"{self._folder} no longer follows {self._source}.") from None
        record = CopyRecord.read(self._folder, text)
        if record.vault != self._vault_name:
            other = one_line(record.vault)
            raise Conflict(f"{self._folder} follows another vault, '{other}'. {how_to_stop(self._folder)}")
        return _Copy(client, record, version, report)

    def _names(self, report: Report, present: set[str]) -> dict[str, str]:
        """For each file's name in the vault, its name in the copy."""
        found = (file.relative_to(self._source).as_posix() for file in vault.walk(self._source, report))
        return distinct_names((name for name in found if not is_editors_own(name)), present)

    def _changed(
        self, names: dict[str, str], in_wiki: dict[str, str], copy: "_Copy", report: Report
    ) -> Iterator[ImportedFile]:
        for own_name, name in names.items():
            stamp = stamp_of(self._source / own_name)
            if self._versions.get(own_name) != (stamp, in_wiki.get(name)):
                if (file := vault.read(self._source / own_name, name, report)) is None:
                    continue
                self._versions[own_name] = stamp, (version := version_of(file.content))
                if version != in_wiki.get(name):
                    report.notes.extend(vault.remarks(own_name, name, file.content))
                    yield file
                    continue
            # It may be there from a plain import.
            copy.files.add(name)

    def _check_nothing_is_replaced(self, names: dict[str, str], in_wiki: dict[str, str]) -> None:
        for own_name, name in names.items():
            file = (
                vault.read(self._source / own_name, name, Report(self._folder)) if name in in_wiki else None
            )
            if file and version_of(file.content) != in_wiki[name]:
                raise Conflict(f"The wiki has another version of {file.path}. --overwrite replaces all such.")

    def _device(self) -> int | None:
        try:
            return self._source.stat().st_dev
        except OSError:
            return None


class _Copy:
    """The wiki's side of one sync. One file that cannot go in holds back no other."""

    def __init__(self, client: OfficeClient, record: CopyRecord, version: str, report: Report) -> None:
        self.files = set(record.files)
        self._client = client
        self._record = record
        self._version = version
        self._report = report

    def send(self, gone: list[str], files: list[ImportedFile]) -> None:
        try:
            self._commit(gone, files)
        except Refusal as refusal:
            count = len(gone) + len(files)
            if "current_sha" in refusal.details:
                raise _Overtaken from None
            if count == 0:
                raise
            if count == 1:
                self._report.leave_out(gone[0] if gone else files[0].path, refusal.message)
                return
            middle = len(gone) if gone and files else count // 2
            first_files = max(middle - len(gone), 0)
            self.send(gone[:middle], files[:first_files])
            self.send(gone[middle:], files[first_files:])

    def _commit(self, gone: list[str], files: list[ImportedFile]) -> None:
        folder = self._report.destination
        names = self.files - set(gone) | {file.path.removeprefix(f"{folder}/") for file in files}
        record = CopyRecord(vault=self._record.vault, files=sorted(names))
        if not gone and not files and record == self._record:
            return
        removed = [f"{folder}/{name}" for name in gone]
        step = Following(folder=folder, record=record, record_version=self._version, removed=removed)
        message = f"Sync {folder} with {record.vault}"
        self._client.import_files(Import(files=files, overwrite=True, commit_message=message, follow=step))
        self.files, self._record, self._version = names, record, version_of(record.as_file())
        self._report.copied += len(files)
        self._report.removed += len(gone)
