"""Every failure that a user is meant to read. Each message names the cause and, if it can, the next step."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Self, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from wuphf_domain.payloads import Value
from wuphf_domain.text import SLUG_PATTERN, mend, one_line

_Model = TypeVar("_Model", bound=BaseModel)


class OfficeError(Exception):
    code: ClassVar[str] = "failed"

    def __init__(self, message: str, **details: str) -> None:
        super().__init__(message)
        self.message = message
        self.details = details


class Refusal(OfficeError):
    """The request itself is at fault, so sending it again will not help."""


class Invalid(Refusal):
    code = "invalid"


class Unauthenticated(Refusal):
    code = "unauthenticated"


class Forbidden(Refusal):
    code = "forbidden"


class NotFound(Refusal):
    code = "not_found"


class Conflict(Refusal):
    code = "conflict"


class KeyReused(Conflict):
    def __init__(self) -> None:
        super().__init__("This Idempotency-Key was first used for another request. Give this one its own.")


class TooLarge(Refusal):
    code = "too_large"


class Unavailable(OfficeError):
    """A passing fault: the same request may succeed later."""

    code = "unavailable"


class Overloaded(Unavailable):
    code = "overloaded"


def invalid(problems: Sequence[Mapping[str, Any]]) -> Invalid:
    """Pydantic's findings as a sentence. It does not repeat the input, which may be huge or not even text."""
    return Invalid("; ".join(map(_in_words, problems[:5])) + ".")


def validated(kind: type[_Model], given: object) -> _Model:
    try:
        return kind.model_validate(given)
    except ValidationError as error:
        raise invalid(error.errors()) from None


def _in_words(problem: Mapping[str, Any]) -> str:
    place, cause = ".".join(map(str, problem["loc"])), problem["msg"].removeprefix("Value error, ")
    match problem.get("ctx"):
        case {"field_type": "Value", "max_length": limit, "actual_length": length}:
            cause = f"is {length:,} characters long; the limit is {limit:,}"
        case {"field_type": "Value", "min_length": 1}:
            cause = "is empty"
        case {"pattern": pattern} if pattern == SLUG_PATTERN:
            cause = "may have only lower-case letters from a to z, digits and hyphens"
    return one_line(f"{place}: {cause}" if place else cause[:1].upper() + cause[1:], 300)


_BY_CODE = {
    kind.code: kind
    for kind in (Invalid, Unauthenticated, Forbidden, NotFound, Conflict, TooLarge, Unavailable, Overloaded)
}


class Failure(Value):
    """An error as it crosses to another process. Details such as `current_sha` stand beside the message."""

    model_config = ConfigDict(extra="allow")

    code: str
    message: str

    @classmethod
    def of(cls, error: OfficeError) -> Self:
        return cls(code=error.code, message=mend(error.message), **error.details)

    def as_error(self) -> OfficeError:
        return _BY_CODE.get(self.code, OfficeError)(self.message, **(self.model_extra or {}))
