"""The base of everything that travels on the bus."""

import base64
from typing import Annotated, ClassVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, PlainSerializer, WithJsonSchema


def _from_base64(value: object) -> object:
    return base64.b64decode(value, validate=True) if isinstance(value, str) else value


# Bytes in Python, base64 in JSON.
Binary = Annotated[
    bytes,
    BeforeValidator(_from_base64),
    PlainSerializer(lambda data: base64.b64encode(data).decode(), when_used="json"),
    WithJsonSchema({"type": "string", "contentEncoding": "base64"}),
]


class Value(BaseModel):
    # A process imports hundreds of these and uses few, so each is compiled when it is first used.
    model_config = ConfigDict(frozen=True, json_schema_serialization_defaults_required=True, defer_build=True)


class Payload(Value):
    """An event, a command or a query.

    `TYPE` ends in a version. Stored events are read for good, so a type may gain optional fields and
    nothing else; any other change is a new type, and the old class stays.
    """

    TYPE: ClassVar[str]

    @property
    def subject(self) -> str:
        raise NotImplementedError

    def describe(self) -> str:
        """For a person who is watching the bus."""
        return self.TYPE
