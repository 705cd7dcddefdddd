"""What a new statement does to those that are there. Only rules retire a fact, and never a model."""

from collections.abc import Iterable

from wuphf_domain.memory.editing import Memory
from wuphf_domain.memory.facts import Statement
from wuphf_domain.memory.names import Ref
from wuphf_domain.memory.predicates import predicate_of, value_key
from wuphf_domain.memory.rows import FactRow


def admit(memory: Memory, ref: Ref, row: FactRow, *, is_single: bool | None) -> None:
    """With `is_single` None, another value may or may not replace this one, and a person is asked."""
    others = list(memory.statements(ref).values())
    memory.add(ref, row)
    new = memory.log(ref).statements[row.id]
    # One whose time is empty was never true, and so neither ends another nor is ended.
    standing = [old for old in others if old.holds_after(old.row.valid_from)]
    rivals = [old for old in standing if clash(memory, old, new, is_single=is_single is not False)]
    at_its_start = [
        old for old in rivals if old.row.valid_from <= row.valid_from and old.holds_after(row.valid_from)
    ]
    if is_single is None:
        # With the latest only, or a hundred values would make five thousand questions.
        for old in _by_start(old for old in rivals if old.holds_after(memory.now))[-1:]:
            dispute(memory, old, new)
        return
    for old in at_its_start:
        _supersede(memory, old, new)
    # A source may come in after a newer one.
    for later in _by_start(old for old in rivals if old.row.valid_from > row.valid_from)[:1]:
        _supersede(memory, new, later)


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


def _supersede(memory: Memory, earlier: Statement, later: Statement) -> None:
    if _is_clearly_outdated(earlier.row, later.row):
        until = later.row.valid_from
        memory.change(earlier.entity, "retire", earlier.row.id, other_id=later.row.id, valid_until=until)
    else:
        dispute(memory, earlier, later)


def _is_clearly_outdated(earlier: FactRow, later: FactRow) -> bool:
    if earlier.standing == "person" and later.standing != "person":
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
