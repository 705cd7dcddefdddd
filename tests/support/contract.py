"""The record of what others may rely on, and the changes that would break them.

Run as a module, it brings the record up to date, unless that would hide a break.
"""

import json
import re
import sys
from pathlib import Path

RECORD = Path(__file__).parents[1] / "contract.json"

_AT_LEAST = ("minimum", "exclusiveMinimum", "minLength", "minItems")
_AT_MOST = ("maximum", "exclusiveMaximum", "maxLength", "maxItems")
_KEPT = ("type", "format", "contentEncoding", "pattern", "enum", "required", *_AT_LEAST, *_AT_MOST)


def today():
    from wuphf_broker.api.app import create_app
    from wuphf_bus.asyncapi import document

    return contract_of(document(), create_app().openapi())


def contract_of(asyncapi, openapi):
    events = {}
    for channel in asyncapi.get("channels", {}).values():
        for name in channel["messages"]:
            envelope, own = asyncapi["components"]["messages"][name]["payload"]["allOf"]
            events["envelope"] = {"both": _bare(envelope)}
            subject = re.sub(r"\{\w+\}", "*", channel["address"])
            events[name] = {"subject": subject, "both": _bare(own["properties"]["data"])}
    routes = {
        f"{method.upper()} {path}": {"in": _request(operation), "out": _responses(operation)}
        for path, operations in openapi.get("paths", {}).items()
        for method, operation in operations.items()
    }
    return {
        "events": events,
        "routes": routes,
        "events' shapes": _shapes(asyncapi),
        "routes' shapes": _shapes(openapi),
    }


def breaks(old, new):
    """A class's name is no part of the contract: shapes are compared by what they hold."""
    found = []
    for part in ("events", "routes"):
        comparison = _Comparison(old[f"{part}' shapes"], new[f"{part}' shapes"])
        for name, before in old[part].items():
            if (after := new[part].get(name)) is None:
                found.append(f"{name}: is gone")
            elif before.get("subject") != after.get("subject"):
                found.append(f"{name}: has moved from {before['subject']} to {after['subject']}")
            else:
                for way in sorted(before.keys() - {"subject"}):
                    found += comparison.breaks(before[way], after[way], way, name)
    return found


def refresh(record, contract):
    """What stands in the way, if anything."""
    if record.exists() and (found := breaks(json.loads(record.read_text()), contract)):
        return found
    parts = (
        f"{json.dumps(part)}: {{\n" + ",\n".join(map(_line, sorted(entries.items()))) + "\n}"
        for part, entries in contract.items()
    )
    record.write_text("{\n" + ",\n".join(parts) + "\n}\n")
    return []


class _Comparison:
    """The way is `in` for what the office is sent, `out` for what it sends, and `both` for an event."""

    def __init__(self, old_shapes, new_shapes):
        self._old_shapes, self._new_shapes = old_shapes, new_shapes

    def breaks(self, old, new, way, place, within=()):
        # A shape may hold itself.
        if (old, new) in within:
            return
        within = (*within, (old, new))
        before, after = _choices(old, self._old_shapes), _choices(new, self._new_shapes)
        for choice in before:
            alike = [each for each in after if _kind(each) == _kind(choice)]
            if alike:
                yield from min((list(self._in(choice, each, way, place, within)) for each in alike), key=len)
            elif way == "out" and _kind(choice) == "null":
                continue
            elif way != "in" or "any" not in map(_kind, after):
                yield f"{place}: is no longer {_kind(choice)}"
        if way != "in" and "any" not in map(_kind, before):
            for kind in sorted(set(map(_kind, after)) - set(map(_kind, before))):
                yield f"{place}: may now be {kind}"

    def _in(self, old, new, way, place, within):
        if "enum" in new:
            for value in old.get("enum", [] if way == "out" else ["anything else"]):
                if value not in new["enum"]:
                    yield f"{place}: can no longer be {value!r}"
        for key in ("format", "contentEncoding"):
            if old.get(key) != new.get(key):
                yield f"{place}: its {key} has changed"
        if way != "out":
            yield from (f"{place}: has a tighter {key}" for key in _tightened(old, new))
        yield from self._in_fields(old, new, way, place, within)
        for key in ("items", "additionalProperties"):
            if key in old or key in new:
                yield from self.breaks(old.get(key, {}), new.get(key, {}), way, f"{place}[]", within)

    def _in_fields(self, old, new, way, place, within):
        fields, was, now = new.get("fields", {}), old.get("required", ()), new.get("required", ())
        for name, field in old.get("fields", {}).items():
            if name not in fields:
                yield f"{place} {name}: is gone"
                continue
            if way != "in" and name in was and name not in now:
                yield f"{place} {name}: may now be missing"
            yield from self.breaks(field, fields[name], way, f"{place} {name}", within)
        if way != "out":
            yield from (f"{place} {name}: is now required" for name in now if name not in was)


def _tightened(old, new):
    for key in new:
        if (
            (key in _AT_LEAST and (key not in old or new[key] > old[key]))
            or (key in _AT_MOST and (key not in old or new[key] < old[key]))
            or (key in ("pattern", "closed") and new[key] != old.get(key))
        ):
            yield key


def _kind(schema):
    return schema.get("type", "any")


def _choices(schema, shapes):
    if isinstance(schema, list):
        return [choice for each in schema for choice in _choices(each, shapes)]
    if isinstance(schema, str):
        return _choices(shapes[schema[1:]], shapes) if schema.startswith("#") else [{"type": schema}]
    return [schema]


def _bare(schema):
    """A JSON Schema with no prose. A list is a union, `#Name` a shape, and any other string a plain type."""
    if "$ref" in schema:
        return "#" + schema["$ref"].rpartition("/")[2]
    if choices := schema.get("anyOf") or schema.get("oneOf"):
        return list(map(_bare, choices))
    bare = {key: schema[key] for key in _KEPT if key in schema}
    if "const" in schema:
        bare["enum"] = [schema["const"]]
    if fields := schema.get("properties") or dict(enumerate(schema.get("prefixItems", ()))):
        bare["fields"] = {str(name): _bare(field) for name, field in fields.items()}
    for key in ("items", "additionalProperties"):
        if schema.get(key) is False:
            bare["closed"] = True
        elif isinstance(schema.get(key), dict):
            bare[key] = _bare(schema[key])
    return bare["type"] if list(bare) == ["type"] else bare


def _shapes(document):
    return {name: _bare(each) for name, each in document.get("components", {}).get("schemas", {}).items()}


def _request(operation):
    parts = {f"{each['in']}:{each['name']}": each for each in operation.get("parameters", ())}
    body = operation.get("requestBody", {})
    parts |= {kind: body | content for kind, content in body.get("content", {}).items()}
    required = [name for name, part in parts.items() if part.get("required")]
    fields = {name: _bare(part["schema"]) for name, part in parts.items()}
    return {key: value for key, value in {"fields": fields, "required": required}.items() if value}


def _responses(operation):
    fields = {
        f"{status} {kind}": _bare(content.get("schema", {}))
        for status, response in operation["responses"].items()
        for kind, content in response.get("content", {}).items()
    }
    return {"fields": fields}


def _line(entry):
    return f"  {json.dumps(entry[0])}: {json.dumps(entry[1], separators=(',', ':'))}"


if __name__ == "__main__":
    if found := refresh(RECORD, today()):
        sys.exit("\n".join(["These changes would break clients or stored events:", *found]))
