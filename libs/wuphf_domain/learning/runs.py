"""Uses of a skill, and how they went."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from wuphf_domain.errors import Conflict
from wuphf_domain.learning.library import Entry, Library, LibraryCommand
from wuphf_domain.learning.logs import AnyCase, row_in, rows_in
from wuphf_domain.learning.places import Records, SkillName
from wuphf_domain.masking import mask
from wuphf_domain.memory.rows import FactId, Moment, as_line
from wuphf_domain.payloads import Value
from wuphf_domain.text import Text
from wuphf_domain.wiki.edits import Outcome

TEXT_CHARACTERS = 4_000
_JUDGED_RUNS, _FEWEST_JUDGED = 10, 3

RunOutcome = Annotated[Literal["success", "partial", "aborted"], AnyCase]
Told = Annotated[
    Text,
    Field(max_length=TEXT_CHARACTERS),
    AfterValidator(lambda text: mask(text).text.strip()),
    # Again, since a mask may be longer than its secret.
    Field(max_length=TEXT_CHARACTERS),
]


class RunReport(Value):
    slug: SkillName
    outcome: RunOutcome
    summary: Told = Field(description="What happened; if it went wrong, at which step and why")
    notes: Told = ""


class RunRow(Value):
    id: FactId
    slug: Text = ""
    outcome: RunOutcome
    summary: Text = ""
    notes: Text = ""
    recorded_by: Text = ""
    created_at: Moment
    # Of the text that was in force.
    digest: Text = ""
    task_id: Text = ""
    is_from_outside: bool = False


class Run(RunRow):
    # Where its row stands.
    path: str
    line: int

    @property
    def words(self) -> str:
        return f"{self.summary} {self.notes}".strip()

    @property
    def is_failure(self) -> bool:
        return self.outcome != "success"


class Uses(Value):
    count: int = 0
    last_used_at: Moment | None = None


def runs_of(library: Library, entry: Entry) -> list[Run]:
    runs: dict[str, Run] = {}
    for line, row in rows_in(RunRow, library.text(entry.runs_path)):
        runs.setdefault(row.id, Run(**dict(row) | {"slug": entry.name}, path=entry.runs_path, line=line))
    return list(runs.values())


def uses_of(library: Library, name: str) -> Uses:
    return row_in(Uses, library.text(Records(name).uses)) or Uses()


def is_failing(runs: Sequence[Run], digest: str) -> bool:
    """A new text starts with a clean slate."""
    judged = [run for run in runs if run.digest in ("", digest)][-_JUDGED_RUNS:]
    return len(judged) >= _FEWEST_JUDGED and 2 * sum(run.is_failure for run in judged) > len(judged)


class RecordRun(LibraryCommand):
    TYPE = "wuphf.skill.record-run.v1"

    id: FactId
    report: RunReport
    task_id: str = ""

    def carry_out(self, library: Library) -> Outcome:
        entry = library.find(self.report.slug)
        if entry.edition is None:
            raise Conflict(f"{entry.name} was rejected, so it has no runs.")
        row = RunRow(
            **dict(self.report),
            id=self.id,
            recorded_by=self.author,
            created_at=self.at,
            digest=(entry.standing.approved or entry.edition).digest,
            task_id=self.task_id,
            is_from_outside=self.is_from_outside,
        )
        library.append(entry.runs_path, row)
        return Outcome(f"run: {entry.name} ({row.outcome})", {})


class NoteUse(LibraryCommand):
    """Its commit says who and when."""

    TYPE = "wuphf.skill.note-use.v1"

    name: SkillName

    def carry_out(self, library: Library) -> Outcome:
        uses = Uses(count=uses_of(library, self.name).count + 1, last_used_at=self.at)
        library.put(Records(self.name).uses, f"{as_line(uses)}\n")
        return Outcome(f"skill: use {self.name}", {})
