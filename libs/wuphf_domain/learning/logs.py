"""Reading rows and marks. One that cannot be read is passed over: a log may have been edited by hand."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, TypeVar

from pydantic import BeforeValidator, ValidationError

from wuphf_domain.memory.rows import BadRow, fields_in, filled_lines
from wuphf_domain.payloads import Value

Row = TypeVar("Row", bound=Value)

# For one of a fixed set of words.
AnyCase = BeforeValidator(lambda given: given.strip().lower() if isinstance(given, str) else given)


def rows_in(kind: type[Row], text: str) -> Iterator[tuple[int, Row]]:
    """Each with its line."""
    return ((number, row) for number, line in filled_lines(text) if (row := row_in(kind, line)))


def row_in(kind: type[Row], text: str) -> Row | None:
    row: Row | None = _parsed(kind, text)
    return row


# A log is read again after each new row.
@lru_cache(maxsize=20_000)
def _parsed(kind: type[Value], text: str) -> Any:
    if isinstance(fields := fields_in(text), BadRow):
        return None
    try:
        return kind.model_validate(fields)
    except ValidationError:
        return None
