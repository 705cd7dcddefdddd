"""The original's `broker-state.json`. No one can be asked to send it again, so nothing in it is refused."""

import json
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, Field, TypeAdapter, ValidationError
from pydantic_core import from_json

from wuphf_domain.text import decode, mend

_TIME = TypeAdapter(datetime)
# The original writes the year 1 for a time that is not set.
_YEARS = range(2000, 3000)
# What a power cut leaves of a block that was not written. Inside a string, it would pass for text.
_HOLE = b"\0" * 8


def _text(given: object) -> str:
    return mend(str(given)) if isinstance(given, str | int) and not isinstance(given, bool) else ""


def _texts(given: object) -> list[str]:
    return [text for each in (given if isinstance(given, list) else [given]) if (text := _text(each).strip())]


def _time(given: object) -> datetime | None:
    with suppress(ValidationError):
        if (time := _TIME.validate_python(_text(given))).year in _YEARS:
            return time if time.tzinfo else time.replace(tzinfo=UTC)
    return None


def _rows(given: object) -> list[dict[str, Any]]:
    return [_row(each) for each in given if isinstance(each, dict)] if isinstance(given, list) else []


def _row(given: object) -> dict[str, Any]:
    items = given.items() if isinstance(given, dict) else ()
    return {mend(key): value for key, value in items if value is not None}


def _options(given: object) -> list[dict[str, Any]]:
    listed = given if isinstance(given, list) else []
    return _rows([{"label": each} if isinstance(each, str) else each for each in listed])


Row = TypeVar("Row", bound=BaseModel)
Rows = Annotated[list[Row], BeforeValidator(_rows)]
Prose = Annotated[str, BeforeValidator(_text)]
Id = Annotated[str, BeforeValidator(lambda given: _text(given).strip())]
Word = Annotated[str, BeforeValidator(lambda given: _text(given).strip().lower())]
Texts = Annotated[list[str], BeforeValidator(_texts)]
Flag = Annotated[bool, BeforeValidator(lambda given: given in (True, "true"))]
Time = Annotated[datetime | None, BeforeValidator(_time)]


class OldProvider(BaseModel):
    kind: Word = ""
    model: Id = ""


class OldMember(BaseModel):
    slug: Word = ""
    name: Prose = ""
    role: Prose = ""
    expertise: Texts = []
    personality: Prose = ""
    provider: Annotated[
        OldProvider, BeforeValidator(lambda given: {"kind": given} if isinstance(given, str) else _row(given))
    ] = OldProvider()


class OldChannel(BaseModel):
    slug: Word = ""
    name: Prose = ""
    type: Word = ""
    description: Prose = ""
    members: Texts = []
    disabled: Texts = []


class OldReaction(BaseModel):
    emoji: Id = ""
    sender: Id = Field(default="", alias="from")


class OldMessage(BaseModel):
    id: Id = ""
    sender: Id = Field(default="", alias="from")
    channel: Word = ""
    kind: Word = ""
    title: Prose = ""
    content: Prose = ""
    tagged: Texts = []
    reply_to: Id = ""
    timestamp: Time = None
    reactions: Rows[OldReaction] = []


class OldTask(BaseModel):
    id: Id = ""
    channel: Word = ""
    title: Prose = ""
    details: Prose = ""
    owner: Word = ""
    status: Word = ""
    created_by: Id = ""
    thread_id: Id = ""
    depends_on: Texts = []
    worktree_path: Id = ""
    worktree_branch: Id = ""
    created_at: Time = None
    completed_at: Time = None


class OldOption(BaseModel):
    id: Id = ""
    label: Prose = ""


class OldRequest(BaseModel):
    id: Id = ""
    kind: Word = ""
    status: Word = ""
    sender: Word = Field(default="", alias="from")
    channel: Word = ""
    title: Prose = ""
    question: Prose = ""
    options: Annotated[list[OldOption], BeforeValidator(_options)] = []
    recommended_id: Id = ""
    blocking: Flag = False
    secret: Flag = False
    created_at: Time = None
    answered: Any = None
    answer: Any = None
    custom_text: Any = None

    @property
    def is_open(self) -> bool:
        return self.status in ("", "open", "pending") and not self.answered

    @property
    def is_secret(self) -> bool:
        return self.secret or self.kind == "secret"

    def typed_answers(self) -> Iterator[str]:
        for each in (self.answered, self.answer, self.custom_text):
            yield from _texts(each.get("custom_text") if isinstance(each, dict) else each)


class OldPolicy(BaseModel):
    id: Id = ""
    rule: Prose = ""
    active: Flag = True


class OldState(BaseModel):
    members: Rows[OldMember] = []
    channels: Rows[OldChannel] = []
    messages: Rows[OldMessage] = []
    tasks: Rows[OldTask] = []
    requests: Rows[OldRequest] = []
    policies: Rows[OldPolicy] = []
    # The other lists that the file holds.
    others: list[str] = []
    unreadable_rows: int = 0

    @property
    def rows(self) -> int:
        return sum(len(getattr(self, name)) for name in _LISTS)


_LISTS = ("members", "channels", "messages", "tasks", "requests", "policies")


def read_state(content: bytes) -> OldState | None:
    """None unless it is one whole JSON object."""
    with suppress(ValueError, RecursionError):
        return None if _HOLE in content else _state_in(json.loads(decode(content), strict=False))
    return None


def salvage_state(content: bytes) -> OldState | None:
    """What a file holds up to where it was cut off or damaged."""
    text = decode(content.partition(_HOLE)[0].rstrip(b"\0"))
    for sound in (text, text[: _first_fault(text)]):
        with suppress(ValueError):
            state = _state_in(from_json(sound, allow_partial="trailing-strings"))
            return state if state and state.rows else None
    return None


def _first_fault(text: str) -> int:
    try:
        json.loads(text)
    except json.JSONDecodeError as fault:
        return fault.pos
    except (ValueError, RecursionError):
        return 0
    return len(text)


def _state_in(document: object) -> OldState | None:
    if not isinstance(document, dict):
        return None
    known = {name: document.get(name) or [] for name in _LISTS}
    others = [mend(key) for key, rows in document.items() if key not in known and _rows(rows)]
    listed = sum(len(rows) if isinstance(rows, list) else 1 for rows in known.values())
    state = OldState.model_validate(known | {"others": others})
    return state.model_copy(update={"unreadable_rows": listed - state.rows})
