"""The block of `key: value` lines that a markdown file may start with.

Much of it in the wild is not valid YAML, such as an unquoted value with a colon. So it is read a key at a
time, and changed a key at a time: what is not understood keeps its bytes.
"""

import json
import re
from collections.abc import Container, Mapping
from contextlib import suppress

import yaml

Entry = str | list[str]

_BLOCK = re.compile(r"\A---[ \t]*\r?\n(.*?)^---[ \t]*(?:\r?\n|\Z)", re.DOTALL | re.MULTILINE)
# A key at the margin, with the lines that belong to it.
_KEY = re.compile(r"^([^\s#:-][^:\n]*):(?=\s)(.*\n(?:[ \t-].*\n)*)", re.MULTILINE)
_PLAIN = re.compile(r"\w[\w./-]*(?: [\w./-]+)*|\d{4}-\d\d-\d\dT[\d:.]+Z")
_YAML_WORD = re.compile("true|false|yes|no|on|off|null", re.IGNORECASE)
# YAML's parser takes quadratic time on deep nesting, and no list of names is this long.
_LONGEST_VALUE = 4_000


def block_of(text: str) -> str | None:
    return block[1] if (block := _BLOCK.match(text)) else None


def body_of(text: str) -> str:
    return text[block.end() :] if (block := _BLOCK.match(text)) else text


def read_keys(text: str, *keys: str) -> dict[str, Entry]:
    """Those of the keys that are there, in any letter case. Every value is text, or a list of texts."""
    block = _BLOCK.match(text)
    found = {key.strip().lower(): value for key, value in _KEY.findall(block[1])} if block else {}
    return {key: _value(found[key]) for key in keys if key in found}


def read_text(text: str, key: str) -> str:
    value = read_keys(text, key).get(key, "")
    return value if isinstance(value, str) else ""


def with_keys(text: str, changes: Mapping[str, Entry | int | bool | None]) -> str:
    """The text with these keys set or, for None, removed."""
    newline = "\r\n" if "\r\n" in text else "\n"
    block = _BLOCK.match(text)
    lines = {
        key: "" if value is None else f"{key}: {_spelt(value)}{newline}" for key, value in changes.items()
    }
    kept = _KEY.sub(lambda old: lines.pop(old[1].strip().lower(), old[0]), block[1] if block else "")
    entries = kept + "".join(lines.values())
    return f"---{newline}{entries}---{newline}{body_of(text)}" if entries else body_of(text)


def with_keys_blank(text: str, keys: Container[str]) -> str:
    """The text without these keys, and with every other line where it was."""
    if not (block := _BLOCK.match(text)):
        return text
    kept = _KEY.sub(lambda old: "\n" * old[0].count("\n") if old[1].lower() in keys else old[0], block[1])
    return text[: block.start(1)] + kept + text[block.end(1) :]


def _value(written: str) -> Entry:
    if len(written) <= _LONGEST_VALUE:
        with suppress(yaml.YAMLError, RecursionError):
            match yaml.load(written, yaml.CBaseLoader):
                case str(text):
                    return text
                case list(items):
                    return [item for item in items if isinstance(item, str)]
    return written.strip()


def _spelt(value: Entry | int | bool) -> str:
    if isinstance(value, str) and _PLAIN.fullmatch(value) and not _YAML_WORD.fullmatch(value):
        return value
    return json.dumps(value, ensure_ascii=False)
