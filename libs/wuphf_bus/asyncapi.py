"""The bus as an AsyncAPI 3.0 document, generated from the payloads' models."""

import re
from collections import defaultdict
from importlib.metadata import version
from inspect import cleandoc, getattr_static
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from wuphf_bus.envelope import Attributes
from wuphf_bus.streams import STREAMS
from wuphf_domain.catalog import PAYLOAD_TYPES
from wuphf_domain.payloads import Payload

Json = dict[str, Any]

_ABOUT = (
    "Each message is a CloudEvents 1.0 envelope in JSON. A type may gain optional fields and more values of "
    "an enumeration; any other change is a new type. Only the office's own services should publish."
)
_PARAMETER = re.compile(r"\{(\w+)\}")


class _Parameter(str):
    """Stands in for a payload, so that its own rule for its subject yields the pattern."""

    def __getattr__(self, name: str) -> "_Parameter":
        return _Parameter(f"{{{name}}}")

    def __call__(self) -> str:
        return self


def address_of(kind: type[Payload]) -> str:
    subject: str = getattr_static(kind, "subject").fget(_Parameter())
    return re.sub("[0-9a-f]{32}", "{key}", subject)


def document() -> Json:
    kinds = dict(sorted(PAYLOAD_TYPES.items()))
    # As they are read, so that events from before a field was added conform too.
    models: list[type[BaseModel]] = [Attributes, *kinds.values()]
    references, schemas = models_json_schema(
        [(model, "validation") for model in models],
        ref_template="#/components/schemas/{model}",
    )
    envelope = references[Attributes, "validation"]
    types_at, spelled = defaultdict(list), dict[str, str]()
    for name, kind in kinds.items():
        # Two types may call the same token of one subject by different names.
        address = address_of(kind)
        types_at[spelled.setdefault(_PARAMETER.sub("*", address), address)].append(name)
    return {
        "asyncapi": "3.0.0",
        "info": {"title": "WUPHF", "version": version("wuphf"), "description": _ABOUT},
        "defaultContentType": "application/cloudevents+json",
        "channels": {_key(address): _channel(address, types) for address, types in sorted(types_at.items())},
        "operations": {
            _key(address): {"action": "send", "channel": {"$ref": f"#/channels/{_key(address)}"}}
            for address in sorted(types_at)
        },
        "components": {
            "messages": {
                name: _message(kind, envelope, references[kind, "validation"]) for name, kind in kinds.items()
            },
            "schemas": schemas["$defs"],
        },
    }


def _key(address: str) -> str:
    return _PARAMETER.sub(r"_\1", address)


def _channel(address: str, types: list[str]) -> Json:
    channel: Json = {
        "address": address,
        "description": "A question, by request and reply. No stream keeps it.",
        "parameters": {name: {} for name in _PARAMETER.findall(address)},
        "messages": {name: {"$ref": f"#/components/messages/{name}"} for name in types},
    }
    for stream in STREAMS:
        if any(address.startswith(subject.removesuffix(">")) for subject in stream.subjects or ()):
            channel |= {"description": f"Kept in the stream {stream.name}.", "x-stream": stream.name}
    return channel


def _message(kind: type[Payload], envelope: Json, data: Json) -> Json:
    own = {"type": "object", "properties": {"type": {"const": kind.TYPE}, "data": data}, "required": ["data"]}
    return {
        "name": kind.TYPE,
        "title": kind.__name__,
        **({"description": cleandoc(kind.__doc__)} if kind.__doc__ else {}),
        "correlationId": {"location": "$message.payload#/correlationid"},
        "payload": {"allOf": [envelope, own]},
    }
