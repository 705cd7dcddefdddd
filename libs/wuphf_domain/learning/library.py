"""The skills and playbooks, as a command or a question finds them. The wiki-writer plans such commands."""

from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from wuphf_domain.errors import Conflict, Invalid, NotFound, Refusal
from wuphf_domain.ids import derive_id
from wuphf_domain.learning import playbooks
from wuphf_domain.learning.guard import Finding, findings_in, verdict_of
from wuphf_domain.learning.lesson_section import authors_text
from wuphf_domain.learning.logs import rows_in
from wuphf_domain.learning.places import Records, Shelves, attachment_name, is_playbook, text_owner
from wuphf_domain.learning.skill_files import check_extent, header_of
from wuphf_domain.learning.standing import Edition, Standing, Step
from wuphf_domain.likeness import closest
from wuphf_domain.memory.editing import WikiView
from wuphf_domain.memory.rows import Moment
from wuphf_domain.text import composed, decode, lines_of
from wuphf_domain.wiki.edits import Edits, Outcome
from wuphf_domain.wiki.writes import WikiWork, WikiWrite, version_of


class LibraryView(WikiView, Protocol):
    @property
    def shelves(self) -> Shelves: ...
    def blob(self, version: str) -> bytes | None: ...


@dataclass
class Entry:
    name: str
    # What its files say now, if there are any.
    edition: Edition | None
    standing: Standing

    @property
    def records(self) -> Records:
        return Records(self.name)

    @property
    def shown(self) -> Edition | None:
        """A rejected skill has no files, but is still told of."""
        return self.edition or (self.standing.written if self.standing.status == "rejected" else None)

    @property
    def is_playbook(self) -> bool:
        edition = self.edition or self.standing.written
        return edition is not None and is_playbook(edition.path)

    @property
    def runs_path(self) -> str:
        return self.records.runs(of_playbook=self.is_playbook)

    @property
    def in_force(self) -> Edition | None:
        """What an agent is given."""
        return self.standing.approved if self.edition and self.standing.status == "active" else None


class Library(Edits):
    def __init__(self, wiki: LibraryView, actor: str, now: datetime) -> None:
        super().__init__(wiki, actor, now)
        self.view = wiki
        self._new_blobs: dict[str, bytes] = {}

    def entry(self, name: str) -> Entry:
        versions = {path: self.view.version(path) or "" for path in self.view.shelves.texts_of(name)}
        steps = (step for _, step in rows_in(Step, self.text(Records(name).log)))
        return Entry(name, self._edition(versions) if versions else None, Standing.after(steps))

    def find(self, name: str) -> Entry:
        if (entry := self.entry(name)).shown is None:
            guess = closest(
                name, (each for each in self.view.shelves.names if self.view.shelves.texts_of(each))
            )
            raise NotFound(f"There is no skill or playbook '{name}'.{f' Is it {guess}?' if guess else ''}")
        return entry

    def blob(self, version: str) -> bytes:
        content = self._new_blobs[version] if version in self._new_blobs else self.view.blob(version)
        if content is None:
            raise Conflict(
                f"The version {version[:7]} is not in this wiki's history. Approve the present text."
            )
        return content

    def contents(self, edition: Edition) -> dict[str, bytes]:
        return {path: self.blob(version) for path, version in edition.files.items()}

    def instructions(self, edition: Edition) -> bytes:
        return self.blob(edition.files[edition.path])

    def description(self, edition: Edition) -> str:
        """Raises a `Refusal` that says why this is no skill."""
        content = self.instructions(edition)
        if is_playbook(edition.path):
            if not (page := decode(content)).strip():
                raise Invalid(f"'{edition.path}' is empty.")
            return playbooks.description_of(edition.path, page)
        return header_of(content, edition.path).description

    def problem(self, edition: Edition) -> str:
        if (namesakes := self.view.shelves.entries_of(text_owner(edition.path) or ""))[1:]:
            return f"'{namesakes[0]}' and '{namesakes[1]}' have the same name. Rename or remove one."
        try:
            check_extent({path: len(content) for path, content in self.contents(edition).items()})
            self.description(edition)
        except Refusal as refusal:
            return refusal.message
        return ""

    def findings(self, edition: Edition) -> list[Finding]:
        return findings_in(self.contents(edition))

    def replace_files(self, entry: Entry, contents: dict[str, bytes]) -> None:
        """The instructions come first. With no contents, it has no files."""
        check_noted(entry)
        for path in entry.edition.files if entry.edition else ():
            self.put(path, None)
        for path, content in contents.items():
            self.put(path, content)
            self._new_blobs[version_of(content)] = content
        versions = {path: version_of(content) for path, content in contents.items()}
        entry.edition = self._edition(versions) if versions else None

    def note(self, entry: Entry, op: str, **fields: object) -> None:
        step = Step.model_validate({"op": op, "created_at": self.now, "created_by": self.actor} | fields)
        entry.standing.apply(step)
        self.append(entry.records.log, step)
        self.compile(entry)

    def note_write(self, entry: Entry, **fields: object) -> None:
        assert entry.edition, "Only files can have been written"
        self.note(
            entry, "write", edition=entry.edition, verdict=verdict_of(self.findings(entry.edition)), **fields
        )

    def compile(self, entry: Entry) -> None:
        compiled = None
        if entry.edition and entry.is_playbook:
            source = entry.in_force or entry.edition
            page = decode(self.view.blob(source.files[source.path]) or self.instructions(entry.edition))
            compiled = playbooks.compile_playbook(
                entry.name, entry.edition.path, page, source.digest, is_active=bool(entry.in_force)
            )
        self.put(entry.records.compiled, compiled)

    def _edition(self, versions: dict[str, str]) -> Edition:
        return edition_of(versions, decode(self.blob(next(iter(versions.values())))))


def edition_of(versions: dict[str, str], text: str) -> Edition:
    """Saving its instructions with other line ends, or under another spelling, makes no new edition."""
    (path, _), *attachments = versions.items()
    words = authors_text(text) if is_playbook(path) else "\n".join(lines_of(composed(text))).rstrip()
    digest = derive_id(words, sorted((attachment_name(each), blob) for each, blob in attachments))
    return Edition(digest=digest[:16], files=versions)


def check_noted(entry: Entry) -> None:
    """Who changed the files is read from the commits since the log's last row, so no row may come between."""
    if not entry.standing.knows(entry.edition):
        raise Conflict(f"{entry.name} has just been changed. Look at it again.")


class LibraryCommand(WikiWork):
    at: Moment

    def carry_out(self, library: Library) -> Outcome:
        raise NotImplementedError

    def plan(self, wiki: LibraryView) -> tuple[WikiWrite, dict[str, str]]:
        library = Library(wiki, self.author, self.at)
        return library.as_write(self, self.carry_out(library))
