"""What one question of a consolidation is about: new facts and failures, and older ones like them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import chain, zip_longest

from wuphf_domain.answers.context import ContextQuery
from wuphf_domain.learning.insights import MOST_EVIDENCE, Item, Progress
from wuphf_domain.learning.runs import Run
from wuphf_domain.learning.twins import overlap, subject_of
from wuphf_domain.wiki.search import Hit
from wuphf_domain.wiki.words import words_of

FACTS_A_CALL, _FAILURES_A_CALL = 30, 10
# What starts a round unasked.
_ENOUGH_FACTS, _ENOUGH_FAILURES = 10, 3
_ALIKE_EACH = 4


@dataclass(frozen=True)
class Material:
    progress: Progress
    # Oldest first, each with when it was learned.
    facts: Sequence[tuple[datetime, Item]]
    # Read or not, oldest first.
    failures: Sequence[Run]

    @property
    def items(self) -> list[Item]:
        return [*(fact for _, fact in self.facts), *map(Item.of, self._new_failures)]

    @property
    def is_enough(self) -> bool:
        return len(self.facts) >= _ENOUGH_FACTS or len(self._new_failures) >= _ENOUGH_FAILURES

    @property
    def read(self) -> Progress:
        facts = [self.progress.facts_through, *((at, fact.id) for at, fact in self.facts)]
        failures = [self.progress.failures_through, *((run.created_at, run.id) for run in self._new_failures)]
        return Progress(facts_through=facts[-1], failures_through=failures[-1])

    def searches(self) -> Iterator[ContextQuery]:
        """For what is said of each fact's entity, without its name, so that others are found."""
        for _, fact in self.facts:
            name = words_of(fact.about.partition("/")[2])
            if said := " ".join(word for word in words_of(fact.text) if word not in name)[:200]:
                yield ContextQuery(q=said, under="wiki/facts/")

    def beside(self, related: Iterable[Sequence[Item]]) -> list[Item]:
        """The closest of each comes before the second closest of any."""
        older = [*related, *map(self._failed_alike, self._new_failures)]
        in_turn = filter(None, chain.from_iterable(zip_longest(*older)))
        return list({item.id: item for item in (*self.items, *in_turn)}.values())[:MOST_EVIDENCE]

    @property
    def _new_failures(self) -> list[Run]:
        unread = (run for run in self.failures if (run.created_at, run.id) > self.progress.failures_through)
        return list(unread)[:_FAILURES_A_CALL]

    def _failed_alike(self, failure: Run) -> list[Item]:
        own = subject_of(failure.words)
        likeness = {run.id: overlap(own, subject_of(run.words)) for run in self.failures}
        alike = sorted((run for run in self.failures if likeness[run.id]), key=lambda run: -likeness[run.id])
        return list(map(Item.of, alike[: _ALIKE_EACH + 1]))


def facts_among(hits: Iterable[Hit]) -> list[Item]:
    return [
        Item(kind="fact", id=hit.fact_id, about=hit.title, path=hit.path, line=hit.line, text=hit.text)
        for hit in hits
        if hit.fact_id
    ][: _ALIKE_EACH + 1]
