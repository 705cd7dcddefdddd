"""One hop from the best passages: along links, names of pages, and the objects of facts."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from wuphf_domain.retrieval.mentions import longest
from wuphf_domain.retrieval.ranking import Candidate, Ranking, best_first

SEEDS = 20
# The share of its score that a passage hands on. Asked for pages, it is twice this: a passage shows the names
# that it holds, and a list of pages does not.
_FROM_NAMED_PAGE, _FROM_ANY = 0.4, 0.2
# To a page whose name the question holds as part of a longer one. Whoever asks knows of it already.
_TO_KNOWN = 0.4


class Lead(NamedTuple):
    """An entry's mention of a name that a page, or an entity with facts, does bear."""

    entry_id: int
    key: str
    path: str


def follow(
    ranking: Ranking, seeds: Sequence[int], leads: Sequence[Lead], ranked: Sequence[Candidate]
) -> list[Candidate]:
    """The best passage of each file that the seeds lead to moves up, but never past the first hit."""
    question = ranking.question
    by_id = {each.entry.id: each for each in ranked}
    best_of = {each.entry.path: each for each in reversed(ranked)}
    known = {lead.path for lead in leads if lead.key in question.spans}
    destinations, gains = _destinations(leads), dict[str, float]()
    for seed in map(by_id.__getitem__, seeds):
        share = _FROM_NAMED_PAGE if seed.entry.path in ranking.named else _FROM_ANY
        # Exactness belongs to the passage that holds the very words.
        offer = share * (2 if question.query.group else 1) * (seed.score - seed.parts.get("exact", 0))
        for path in destinations[seed.entry.id] - ranking.named - {seed.entry.path}:
            gain = offer * (_TO_KNOWN if path in known else 1)
            if path in best_of and gain > gains.get(path, 0):
                gains[path], best_of[path].via = gain, seed.entry
    if gains:
        named = ranking.named if question.query.group else frozenset()
        beginnings = (named | {ranked[0].entry.path}) & best_of.keys()
        gains |= dict.fromkeys(beginnings, max(gains.values()))
    for path, gain in gains.items():
        best_of[path].parts["links"] = gain
    return best_first(ranked)


def _destinations(leads: Iterable[Lead]) -> Mapping[int, set[str]]:
    paths: dict[int, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for lead in leads:
        paths[lead.entry_id][lead.key].add(lead.path)
    reached = {seed: {path for key in longest(keys) for path in keys[key]} for seed, keys in paths.items()}
    return defaultdict(set, reached)
