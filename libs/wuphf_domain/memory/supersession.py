"""What a new statement does to those that are there. Only rules retire a fact, and never a model."""

from collections.abc import Iterable, Sequence

from wuphf_domain.memory.editing import Memory
from wuphf_domain.memory.facts import Statement
from wuphf_domain.memory.names import Ref
from wuphf_domain.memory.predicates import predicate_of, value_key
from wuphf_domain.memory.rows import FactRow

# With every rival, a table of a hundred values would make five thousand questions.
_MOST_DISPUTES = 3
_STRUCK = "A person had retired this"


def admit(memory: Memory, ref: Ref, row: FactRow, *, is_single: bool | None) -> None:
    """With `is_single` None, another value may or may not replace this one, and a person is asked."""
    others = list(memory.statements(ref).values())
    memory.add(ref, row)
    new = memory.log(ref).statements[row.id]
    if struck := struck_out(row, (old for old in others if old.claim == new.claim)):
        until = struck.valid_until if struck.was_ever_true else row.valid_from
        memory.change(ref, "retire", row.id, valid_until=until, other_id=struck.superseded_by, reason=_STRUCK)
        return
    rivals = _rivals(memory, new, others, is_single=is_single is not False)
    if is_single is None:
        for old in _by_start(old for old in rivals if old.holds_after(memory.now))[-1:]:
            dispute(memory, old, new)
        return
    doubtful = []
    for old in rivals:
        if old.row.valid_from <= row.valid_from and old.holds_after(row.valid_from):
            if _is_clearly_outdated(old.row, row):
                _supersede(memory, old, new)
            else:
                doubtful.append(old)
    for old in one_for_each_claim(doubtful)[-_MOST_DISPUTES:]:
        dispute(memory, old, new)
    _end_at_the_next(memory, new, rivals)


def reinstate(memory: Memory, ref: Ref, displaced: Statement) -> None:
    """What superseded it was never true, so it holds until the value after that."""
    memory.change(displaced.entity, "restore", displaced.row.id)
    _end_at_the_next(memory, displaced, _rivals(memory, displaced, list(memory.statements(ref).values())))


def struck_out(row: FactRow, same: Iterable[Statement]) -> Statement | None:
    """One of the same claim that a person has retired, if the row is no news since then."""
    for old in same if row.standing != "person" else ():
        if old.is_retired_by_person and old.retired_at:
            is_news = not row.undated and (row.observed_at or row.valid_from) > old.retired_at
            if not is_news and (old.superseded_by is None or old.row.valid_from == row.valid_from):
                return old
    return None


def one_for_each_claim(statements: Iterable[Statement]) -> list[Statement]:
    """The weightiest of each, and the weightiest last: a person's, then the latest."""
    ranked = sorted(statements, key=lambda each: (each.row.standing == "person", each.row.valid_from))
    chosen = {each.claim: each for each in ranked}
    return [each for each in ranked if chosen[each.claim] is each]


def clash(memory: Memory, one: Statement, other: Statement, *, is_single: bool | None = None) -> bool:
    """Whether the two cannot hold at once."""
    if one.predicate is None or one.predicate != other.predicate:
        return False
    if _value(memory, one) == _value(memory, other):
        return one.row.negated != other.row.negated
    if is_single is None:
        is_single = predicate_of(one.predicate).is_single
    return bool(is_single) and not (one.row.negated or other.row.negated)


def dispute(memory: Memory, one: Statement, other: Statement, op: str = "dispute") -> None:
    """Each log is read by itself, so after a merge both need the row."""
    memory.change(one.entity, op, one.row.id, other_id=other.row.id)
    if other.entity != one.entity:
        memory.change(other.entity, op, other.row.id, other_id=one.row.id)


def _rivals(
    memory: Memory, new: Statement, others: Sequence[Statement], *, is_single: bool | None = None
) -> list[Statement]:
    """Not one that was never true, nor one that has been ruled to hold beside this claim."""
    alike = (old for old in others if old.settled and old.claim == new.claim and old.valid_until is None)
    beside = {fact_id for old in alike for fact_id in old.settled}
    allowed = {old.claim for old in others if old.row.id in beside}
    return [
        old
        for old in others
        if old.was_ever_true and clash(memory, old, new, is_single=is_single) and old.claim not in allowed
    ]


def _end_at_the_next(memory: Memory, statement: Statement, rivals: Iterable[Statement]) -> None:
    """A source may come in after a newer one."""
    later = _by_start(each for each in rivals if each.row.valid_from > statement.row.valid_from)
    if later and _is_clearly_outdated(statement.row, later[0].row):
        _supersede(memory, statement, later[0])
    elif later:
        dispute(memory, statement, later[0])


def _supersede(memory: Memory, earlier: Statement, later: Statement) -> None:
    until = later.row.valid_from
    memory.change(earlier.entity, "retire", earlier.row.id, other_id=later.row.id, valid_until=until)


def _is_clearly_outdated(earlier: FactRow, later: FactRow) -> bool:
    if later.undated or (earlier.standing == "person" and later.standing != "person"):
        return False
    # One recorded with no date, and then one with an earlier date: that may be history, or a correction.
    if later.valid_from == later.created_at < earlier.created_at and earlier.artifact_excerpt is None:
        return False
    if earlier.valid_from == later.valid_from:
        return later.standing == "person"
    # "In Lisbon since 2015", said this year, is not outdated by "in Porto", said last year.
    last_seen = earlier.observed_at or earlier.valid_from
    return last_seen <= later.valid_from or last_seen <= (later.observed_at or later.valid_from)


def _value(memory: Memory, statement: Statement) -> str:
    value = statement.row.triplet.object if statement.row.triplet else ""
    return value_key(memory.directory.survivor(ref).slug if (ref := Ref.parse(value)) else value)


def _by_start(statements: Iterable[Statement]) -> list[Statement]:
    return sorted(statements, key=lambda statement: statement.row.valid_from)
