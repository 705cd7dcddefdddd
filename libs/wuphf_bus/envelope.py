"""The CloudEvents JSON envelope in which every payload travels."""

import uuid
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any, Generic, Literal, TypeVar

from pydantic import AwareDatetime, BaseModel, SerializeAsAny, ValidationError

from wuphf_domain.catalog import PAYLOAD_TYPES
from wuphf_domain.errors import Invalid, invalid
from wuphf_domain.office.trust import Trust, least, trust_in
from wuphf_domain.payloads import Payload
from wuphf_domain.text import one_line

_WORK = ("turns.", "jobs.", "wiki.write.")


@dataclass(frozen=True)
class Origin:
    """Who acts, and why. With no correlation id, the message starts a chain of its own."""

    actor: str
    correlation_id: str | None = None
    causation_id: str | None = None
    trust: Trust = "owner"

    def within(self, trust: Trust) -> "Origin":
        return replace(self, trust=least(self.trust, trust))


class Attributes(BaseModel):
    specversion: Literal["1.0"] = "1.0"
    id: str
    source: str
    type: str
    time: AwareDatetime
    # CloudEvents allows only lower-case letters and digits in an attribute's name.
    actor: str
    correlationid: str
    causationid: str | None = None
    trust: Trust = "owner"


class _Unopened(Attributes):
    data: dict[str, Any]


class Envelope(Attributes):
    data: SerializeAsAny[Payload]

    def effect_by(self, actor: str) -> Origin:
        """An item of work is gone once it is done, so its effects name what caused it."""
        is_work = self.data.subject.startswith(_WORK)
        return Origin(actor, self.correlationid, self.causationid if is_work else self.id, self.trust)

    def sealed(self) -> bytes:
        return self.model_dump_json().encode()


P = TypeVar("P", bound=Payload, covariant=True)


@dataclass(frozen=True)
class Recorded(Generic[P]):
    """A payload as a stream holds it."""

    sequence: int
    envelope: Envelope
    payload: P


def seal(payload: Payload, origin: Origin, source: str, event_id: str | None = None) -> bytes:
    return enclose(payload, origin, source, event_id).sealed()


def enclose(payload: Payload, origin: Origin, source: str, event_id: str | None = None) -> Envelope:
    event_id = event_id or uuid.uuid4().hex
    return Envelope(
        id=event_id,
        source=f"/wuphf/{source}",
        type=payload.TYPE,
        time=datetime.now(UTC),
        actor=origin.actor,
        correlationid=origin.correlation_id or event_id,
        causationid=origin.causation_id,
        trust=least(origin.trust, trust_in(origin.actor)),
        data=payload,
    )


def unseal(body: bytes, kind: type[P], sequence: int = 0) -> Recorded[P]:
    try:
        unopened = _Unopened.model_validate_json(body)
        if (payload_type := PAYLOAD_TYPES.get(unopened.type)) is None:
            raise Invalid(f"The type '{one_line(unopened.type, 80)}' is unknown to this version.")
        payload = payload_type.model_validate(unopened.data)
    except ValidationError as error:
        raise Invalid(f"The message is malformed. {invalid(error.errors()).message.lstrip(': ')}") from None
    if not isinstance(payload, kind):
        raise Invalid(f"A message of type '{payload.TYPE}' does not belong on this subject.")
    return Recorded(sequence, Envelope(**dict(unopened) | {"data": payload}), payload)
