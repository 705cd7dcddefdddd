"""Ranked candidates as the hits that a caller gets."""

from collections.abc import Iterable

from wuphf_domain.memory.facts import Fact
from wuphf_domain.retrieval.entries import fact_entries
from wuphf_domain.retrieval.ranking import Candidate
from wuphf_domain.wiki.search import Explanation, Hit, SearchQuery

_DIGITS, _SLIGHT = 4, 0.0001


def first_hits(ranked: Iterable[Candidate], query: SearchQuery) -> list[Hit]:
    firsts: dict[object, Candidate] = {}
    for each in ranked:
        firsts.setdefault(each.entry.path if query.group else each.entry.id, each)
        if len(firsts) == query.k:
            break
    return [_hit(each, explained=query.explain) for each in firsts.values()]


def fact_hit(fact: Fact) -> Hit:
    """For one that no search has ranked, as it is believed now."""
    return _hit(Candidate(fact_entries([fact])[-1]), explained=False)


def _hit(candidate: Candidate, *, explained: bool) -> Hit:
    entry = candidate.entry
    is_fact = entry.type == "fact"
    _, channel, message_id = entry.path.split("/") if entry.type == "message" else (None, None, None)
    return Hit(
        type=entry.type,
        path=entry.path,
        title=entry.title,
        line=entry.line,
        end_line=entry.end_line,
        text=entry.text,
        score=round(candidate.score, _DIGITS),
        channel=channel,
        message_id=int(message_id) if message_id else None,
        fact_id=entry.fact_id,
        date=entry.date,
        valid_from=entry.valid_from if is_fact else None,
        valid_until=entry.valid_until,
        before=entry.before or None,
        after=entry.after or None,
        explain=_explanation(candidate) if explained else None,
    )


def _explanation(candidate: Candidate) -> Explanation:
    via, similarity = candidate.via, candidate.similarity
    return Explanation(
        parts={
            signal: round(part, _DIGITS) for signal, part in candidate.parts.items() if abs(part) >= _SLIGHT
        },
        similarity=similarity and round(similarity, _DIGITS),
        via=via and f"{via.path}:{via.line}",
    )
