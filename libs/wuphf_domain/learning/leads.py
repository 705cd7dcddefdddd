"""What the scanner asks about: a page, notes that agree, or failures that repeat."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from wuphf_domain.ids import derive_id
from wuphf_domain.learning.runs import Run
from wuphf_domain.learning.skills import Skill
from wuphf_domain.learning.twins import groups, subject_of
from wuphf_domain.office.roster import DM_PREFIX
from wuphf_domain.wiki.notebooks import owner_of
from wuphf_domain.work.tasks import Task

_FEWEST_ALIKE, _MOST_ALIKE = 3, 8
_FORMER_REJECTION = re.compile(r"^[\s-]*(?:slug|source_article): *[\"']?([^\r\n\"']+)", re.MULTILINE)

Kind = Literal["page", "notes", "failures"]


class Piece(NamedTuple):
    """A page, a note or a failure."""

    source: str
    key: str
    terms: frozenset[str] = frozenset()
    # Empty for a file, which is read only when its turn has come.
    text: str = ""
    is_from_outside: bool = False


class Lead(NamedTuple):
    """What one question is about."""

    kind: Kind
    pieces: tuple[Piece, ...]

    @property
    def key(self) -> str:
        keys = sorted(piece.key for piece in self.pieces)
        return keys[0] if self.kind == "page" else derive_id(keys)[:16]

    @property
    def sources(self) -> tuple[str, ...]:
        return tuple(piece.source for piece in self.pieces)


def note_leads(notes: Iterable[Piece]) -> Iterator[Lead]:
    """Two agents who note the same are as telling as one who notes it three times."""
    for group in groups(notes, lambda note: note.terms):
        if len(group) >= _FEWEST_ALIKE or len({owner_of(note.source) for note in group}) > 1:
            yield Lead("notes", tuple(group[:_MOST_ALIKE]))


def failure_leads(failures: Iterable[Piece]) -> Iterator[Lead]:
    """Oldest first. A failure that goes on recurring is asked about once."""
    for group in groups(failures, lambda failure: failure.terms):
        if len(group) >= _FEWEST_ALIKE:
            yield Lead("failures", tuple(group[:_FEWEST_ALIKE]))


def failures_among(runs: Iterable[Run], tasks: Iterable[Task]) -> list[Piece]:
    """Not a task that a budget or an outage stopped, from which no skill would save it; nor one in a DM."""
    dated = [
        (
            run.created_at,
            _failure(f"{run.path}#L{run.line}", run.id, run.slug, run.words, run.is_from_outside),
        )
        for run in runs
    ]
    # What its turns have read is not known.
    dated += [
        (task.created_at, _failure(task.id, task.id, task.title, task.note, is_from_outside=True))
        for task in tasks
        if task.blocked_by == "agent" and not task.channel.startswith(DM_PREFIX)
    ]
    return [piece for _, piece in sorted(dated, key=lambda each: each[0])]


def _failure(source: str, key: str, job: str, words: str, is_from_outside: bool) -> Piece:
    return Piece(source, key, subject_of(words[:1_000]), f"{job}: {words}", is_from_outside)


def rejected_formerly(listing: str) -> set[str]:
    return {found.strip() for found in _FORMER_REJECTION.findall(listing)}


def is_settled(lead: Lead, skills: Iterable[Skill], former: set[str]) -> bool:
    """Whether a skill from these sources was turned down, so that a change to them is worth no call."""
    refused = {
        source for skill in skills if skill.status in ("rejected", "archived") for source in skill.sources
    }
    return 2 * len((refused | former).intersection(lead.sources)) > len(lead.sources)
