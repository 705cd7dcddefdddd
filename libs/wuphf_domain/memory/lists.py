"""Every entity of a kind, filtered, sorted and counted by its facts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Annotated, NamedTuple

from pydantic import AfterValidator, ConfigDict, Field

from wuphf_domain.likeness import likeness
from wuphf_domain.memory.conditions import NAME, TEXT, Cell, Condition, attribute, magnitude
from wuphf_domain.memory.names import NAME_CHARACTERS, Kind, Ref
from wuphf_domain.memory.predicates import value_key
from wuphf_domain.memory.rows import Moment
from wuphf_domain.payloads import Value
from wuphf_domain.text import Text
from wuphf_domain.wiki.words import comparable

MOST_ROWS = 100_000
_USUAL_COLUMNS = 6
_MOST_SUGGESTED = 12


def _parses(text: str) -> str:
    Condition.parse(text)
    return text


def _is_attribute(text: str) -> str:
    attribute(text)
    return text


_Short = Annotated[Text, Field(max_length=2 * NAME_CHARACTERS)]
_Attribute = Annotated[_Short, AfterValidator(_is_attribute)]


class Selection(Value):
    kind: Kind
    where: list[Annotated[_Short, AfterValidator(_parses)]] = Field(
        default=[],
        max_length=20,
        description="All must hold: stage=prospect, !replied, budget>10k, text~pilot",
    )
    columns: list[_Attribute] = Field(default=[], max_length=50, description="Predicates to show")
    sort: _Attribute = Field(default=NAME, description="A predicate; -budget for descending")
    count_by: _Attribute | None = None
    as_of: Moment | None = None
    offset: int = Field(default=0, ge=0)

    @property
    def conditions(self) -> list[Condition]:
        return list(map(Condition.parse, self.where))

    @property
    def predicates(self) -> list[str]:
        """All that it names."""
        spelt = filter(None, (*self.columns, self.sort, self.count_by))
        names = dict.fromkeys([*map(attribute, spelt), *(each.attribute for each in self.conditions)])
        return [name for name in names if name not in (NAME, TEXT)]


class ListQuery(Selection):
    model_config = ConfigDict(extra="forbid")

    limit: int = Field(default=200, ge=0, le=MOST_ROWS)


class Member(NamedTuple):
    entity: str
    name: str
    path: str | None


class Held(NamedTuple):
    """A fact that holds. A denial has no predicate here: "has not replied" is no reply."""

    entity: str
    predicate: str | None
    object: str
    # The name of the entity that the object is, if it is one.
    object_name: str | None
    text: str


class ListRow(Value):
    slug: str
    name: str
    path: str | None
    values: dict[str, list[str]]


class EntityList(Value):
    total: int = Field(description="How many fit, whatever the limit")
    columns: list[str]
    rows: list[ListRow]
    counts: dict[str, int] | None = Field(
        description="By each value of `count_by`; under '', those with none"
    )
    predicates: dict[str, int] = Field(description="Those that this kind has, each with how many entities")
    notices: list[str]


Cells = Mapping[str, Sequence[Cell]]


def make_list(query: ListQuery, members: Sequence[Member], facts: Iterable[Held]) -> EntityList:
    cells = _cells(members, facts)
    conditions = query.conditions
    used = Counter(name for each in members for name in cells[each.entity] if name not in (NAME, TEXT))
    predicates = dict(sorted(used.items(), key=lambda each: (-each[1], each[0])))
    notices = [*_unknown(query, predicates), *_unreadable(conditions, members, cells)]
    fitting = [m for m in members if all(c.holds(cells[m.entity].get(c.attribute, ())) for c in conditions)]
    usual = [*query.predicates, *list(predicates)[:_USUAL_COLUMNS]]
    columns = list(dict.fromkeys(map(attribute, query.columns) if query.columns else usual))
    page = _sorted(fitting, cells, query.sort)[query.offset : query.offset + query.limit]
    return EntityList(
        total=len(fitting),
        columns=columns,
        rows=[_row(member, cells[member.entity], columns) for member in page],
        counts=_counts(fitting, cells, attribute(query.count_by)) if query.count_by else None,
        predicates=predicates,
        notices=notices,
    )


def _cells(members: Iterable[Member], facts: Iterable[Held]) -> dict[str, Cells]:
    cells: dict[str, dict[str, dict[str, Cell]]] = defaultdict(lambda: defaultdict(dict))
    for member in members:
        cells[member.entity][NAME][""] = Cell(member.name, member.entity)
    for fact in facts:
        cells[fact.entity][TEXT][fact.text] = Cell(fact.text, fact.text)
        if fact.predicate:
            shown = fact.object_name or (ref.slug if (ref := Ref.parse(fact.object)) else fact.object)
            cells[fact.entity][fact.predicate][value_key(shown)] = Cell(shown, fact.object)
    return {
        entity: {name: list(c.values()) for name, c in of_entity.items()}
        for entity, of_entity in cells.items()
    }


def _row(member: Member, cells: Cells, columns: Sequence[str]) -> ListRow:
    values = {name: [cell.shown for cell in cells.get(name, ())] for name in columns}
    return ListRow(slug=member.entity.partition("/")[2], name=member.name, path=member.path, values=values)


def _sorted(members: Sequence[Member], cells: Mapping[str, Cells], order: str) -> list[Member]:
    """Amounts and dates by size, then words, and last, in either direction, those with no value."""
    by, is_descending = attribute(order), order.lstrip().startswith("-")
    pick = max if is_descending else min
    by_name = sorted(members, key=lambda each: (comparable(each.name), each.entity))
    shown = {each: [cell.shown for cell in cells[each.entity].get(by, ())] for each in by_name}
    sizes = {
        m: pick(found)
        for m in by_name
        if by != NAME and (found := list(filter(None, map(magnitude, shown[m]))))
    }
    words = {m: pick(map(comparable, shown[m])) for m in by_name if shown[m] and m not in sizes}
    return [
        *sorted(sizes, key=sizes.__getitem__, reverse=is_descending),
        *sorted(words, key=words.__getitem__, reverse=is_descending),
        *(each for each in by_name if not shown[each]),
    ]


def _counts(members: Iterable[Member], cells: Mapping[str, Cells], by: str) -> dict[str, int]:
    spellings: dict[str, str] = {}
    values = (cell.shown for each in members for cell in cells[each.entity].get(by) or [Cell("", "")])
    return dict(Counter(spellings.setdefault(value_key(value), value) for value in values).most_common())


def _unknown(query: Selection, predicates: Mapping[str, int]) -> Iterator[str]:
    """A misspelt `!replied` would otherwise list everyone, and look right."""
    for name in query.predicates:
        if name not in predicates:
            known = sorted(predicates, key=lambda each: -likeness(name, each))[:_MOST_SUGGESTED]
            others = f" Those in use: {', '.join(known)}." if known else ""
            yield f"No fact that holds of {query.kind} has the predicate '{name}'.{others}"


def _unreadable(
    conditions: Iterable[Condition], members: Sequence[Member], cells: Mapping[str, Cells]
) -> Iterator[str]:
    for each in conditions:
        values = (cell for member in members for cell in cells[member.entity].get(each.attribute, ()))
        if odd := list(filter(each.cannot_compare, values)):
            yield f"Values of {each.attribute} that cannot be compared: {len(odd):,}, as '{odd[0].shown}'."
