"""Conditions on an entity's facts, such as `stage=prospect`, `!replied`, `budget>10k`."""

import operator
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple, Self

import regex

from wuphf_domain.memory.names import name_key
from wuphf_domain.memory.predicates import predicate_of, value_key
from wuphf_domain.memory.rows import in_utc
from wuphf_domain.retrieval.periods import MONTHS
from wuphf_domain.wiki.words import comparable

# Stand in the place of a predicate: the entity's name, and the wording of its facts.
NAME, TEXT = "name", "text"

_CONDITION = re.compile(r"\s*+(!)?([^!=<>~]++)(?:(!=|!~|<=|>=|[=<>~])\s*+([^=<>~].*))?", re.DOTALL)
_AMOUNT = regex.compile(
    r"""
    (?P<minus> [-−] )? (?: [A-Z]{0,3} \p{Sc} [ ]? | [A-Z]{3} [ ]? )?
    (?P<digits> (?: \d{1,3} (?: ,\d{3} )+ | \d+ ) (?: \.\d+ )? | \.\d+ ) [ ]?
    (?P<multiple> (?i: k | m | bn? | thousand | million | billion ) \b )?
    (?P<unit> (?: (?<=[ ]) | [ ] | (?!\p{L}) ) [^\d\s.,/:-] \D* )?
    """,
    regex.VERBOSE,
)
_THOUSANDS_OR_DECIMALS = re.compile(r"[1-9]\d{0,2}\.\d{3}")
_NO = ("no", "false", "none", "never")
_MULTIPLES = {"": 1, "k": 1e3, "t": 1e3, "m": 1e6, "b": 1e9}
_ORDERS: dict[str, Callable[[float, float], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class Cell(NamedTuple):
    """One value of an attribute."""

    shown: str
    # As the fact has it, such as `company:acme`.
    stored: str


class Magnitude(NamedTuple):
    is_date: bool
    size: float


def attribute(spelling: str) -> str:
    if not name_key(spelling):
        raise ValueError("names no attribute")
    return predicate_of(spelling).name


def magnitude(value: str) -> Magnitude | None:
    """None for what is neither an amount nor a date, or could be read in two ways."""
    if not re.fullmatch(r"\d+", value):
        with suppress(ValueError):
            return Magnitude(True, in_utc(value).timestamp())
    # "9 March" is not nine of something.
    if (found := _AMOUNT.fullmatch(value.strip())) and MONTHS.keys().isdisjoint(value.lower().split()):
        if _THOUSANDS_OR_DECIMALS.fullmatch(found["digits"]) and not found["multiple"]:
            return None
        size = float(found["digits"].replace(",", "")) * _MULTIPLES[(found["multiple"] or "")[:1].lower()]
        return Magnitude(False, -size if found["minus"] else size)
    return None


class Condition(NamedTuple):
    attribute: str
    sign: str
    value: str
    is_denied: bool
    bound: Magnitude | None

    @classmethod
    def parse(cls, text: str) -> Self:
        if not (found := _CONDITION.fullmatch(text)):
            raise ValueError(
                "must be like stage=prospect, stage!=lost, replied, !replied, budget>10k or text~pilot"
            )
        sign, value = found[3] or "", (found[4] or "").strip()
        bound = magnitude(value) if sign in _ORDERS else None
        if sign in _ORDERS and bound is None:
            raise ValueError(f"{sign} needs a number, as in 1,200.50 or 10k, or a date, as in 2025-03-04")
        return cls(
            attribute(found[2]), sign.lstrip("!"), value, bool(found[1]) != sign.startswith("!"), bound
        )

    def holds(self, cells: Sequence[Cell]) -> bool:
        """Denied, it holds if no value fits, and so also for an entity with none."""
        return any(map(self._fits, cells)) != self.is_denied

    def cannot_compare(self, cell: Cell) -> bool:
        size = magnitude(cell.shown) if self.bound else None
        return self.bound is not None and (size is None or size.is_date != self.bound.is_date)

    def _fits(self, cell: Cell) -> bool:
        if self.bound:
            size = magnitude(cell.shown)
            return bool(
                size and size.is_date == self.bound.is_date and _ORDERS[self.sign](size.size, self.bound.size)
            )
        if self.sign == "=":
            return value_key(self.value) in map(value_key, cell) or _is_same_size(self.value, cell.shown)
        return (
            comparable(self.value) in comparable(cell.shown) if self.sign else cell.shown.lower() not in _NO
        )


def _is_same_size(wanted: str, value: str) -> bool:
    """40k is $40,000, but 10 Main Street is not 10 Downing Street, nor version 1.1 version 1.10."""
    amount = _AMOUNT.fullmatch(wanted)
    if amount and (amount["unit"] or ("." in wanted and wanted == amount["digits"])):
        return False
    return (size := magnitude(wanted)) is not None and size == magnitude(value)
