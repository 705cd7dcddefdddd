"""Events and routes change only in ways that break no one."""

import json
from typing import Literal

import pytest
from fastapi import FastAPI
from pydantic import Field, create_model

from tests.support.contract import RECORD, breaks, contract_of, refresh, today
from wuphf_bus import asyncapi
from wuphf_domain.payloads import Payload, Value


def test_no_event_or_route_has_changed_incompatibly():
    assert breaks(json.loads(RECORD.read_text()), today()) == []


def note(**changes):
    """Nested, as most of the real fields are."""
    fields = {"text": (str, ...), "size": (int, 0), "mood": (Literal["glad", "sad"], "glad")} | changes
    return create_model(f"Note{len(changes)}", __base__=Value, **{k: v for k, v in fields.items() if v})


def as_event(shape, subject="office.note"):
    class Noted(Payload):
        TYPE = "wuphf.noted.v1"

        notes: tuple[shape, ...] | None

        @property
        def subject(self):
            return subject

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(asyncapi, "PAYLOAD_TYPES", {Noted.TYPE: Noted})
        return contract_of(asyncapi.document(), {})


def as_request(shape):
    def add(new: shape) -> None: ...

    return with_routes(add=add)


def as_response(shape):
    def read() -> list[shape]: ...

    return with_routes(read=read)


def with_routes(**routes):
    app = FastAPI()
    for name, route in routes.items():
        app.post(f"/{name}")(route)
    return contract_of({}, app.openapi())


EVERYWHERE = (as_event, as_request, as_response)
CHANGES = {
    "size: is gone": ({"size": None}, EVERYWHERE),
    "mood: can no longer be 'sad'": ({"mood": (Literal["glad"], "glad")}, EVERYWHERE),
    "size: is no longer integer": ({"size": (str, "")}, EVERYWHERE),
    "author: is now required": ({"author": (str, ...)}, (as_event, as_request)),
    "size: is now required": ({"size": (int, ...)}, (as_event, as_request)),
    "text: has a tighter maxLength": ({"text": (str, Field(max_length=9))}, (as_event, as_request)),
    "text: may now be null": ({"text": (str | None, ...)}, (as_event, as_response)),
    "text: may now be missing": ({"text": (str, "")}, (as_event,)),
    "an optional field": ({"author": (str, "")}, ()),
    "another value": ({"mood": (Literal["glad", "sad", "mad"], "glad")}, ()),
}


@pytest.mark.parametrize("use", EVERYWHERE)
@pytest.mark.parametrize("told", CHANGES)
def test_a_change_breaks_just_those_whom_it_would_break(use, told):
    changes, broken = CHANGES[told]

    found = breaks(use(note()), use(note(**changes)))

    assert any(each.endswith(told) for each in found) if use in broken else found == []


def test_a_route_an_event_or_a_parameter_may_come_but_not_go():
    def plain() -> None: ...
    def asks(limit: int = 5) -> None: ...
    def insists(limit: int) -> None: ...

    assert breaks(with_routes(a=plain), with_routes(a=asks, b=plain)) == []
    assert breaks(with_routes(a=plain, b=plain), with_routes(a=plain)) == ["POST /b: is gone"]
    assert "POST /a query:limit: is gone" in breaks(with_routes(a=asks), with_routes(a=plain))
    assert breaks(with_routes(a=asks), with_routes(a=insists)) == ["POST /a query:limit: is now required"]
    assert breaks(with_routes(), as_event(note())) == []
    assert "wuphf.noted.v1: is gone" in breaks(as_event(note()), with_routes())
    assert breaks(as_event(note()), as_event(note(), "office.memo")) == [
        "wuphf.noted.v1: has moved from office.note to office.memo"
    ]


def test_the_record_takes_an_addition_and_refuses_a_break(tmp_path):
    record, grown = tmp_path / "contract.json", as_event(note(author=(str, "")))

    assert refresh(record, as_event(note())) == refresh(record, grown) == []
    assert refresh(record, as_event(note())) == ["wuphf.noted.v1 notes[] author: is gone"]
    assert json.loads(record.read_text()) == grown
