"""A skill in the Agent Skills format: a SKILL.md with YAML front matter, and files beside it."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import yaml

from wuphf_domain.errors import Conflict, Invalid, TooLarge
from wuphf_domain.learning.places import ENTRY_FILE, SKILLS, checked_name, is_entry
from wuphf_domain.limits import SKILL_BYTES, SKILL_FILE_BYTES, SKILL_FILES, check_size
from wuphf_domain.text import decode, is_garbled, mend, one_line
from wuphf_domain.wiki.front_matter import block_of, body_of, with_keys
from wuphf_domain.wiki.paths import Names, check_path, is_hidden

DESCRIPTION_CHARACTERS = 1_024
# YAML's parser takes quadratic time on deep nesting.
_FRONT_MATTER_BYTES = 16_000


class Header(NamedTuple):
    name: str
    description: str
    # Under `metadata.wuphf`, where the Go program kept a skill's state.
    former_state: Mapping[str, Any]


def compose(name: str, description: str, instructions: str, **more: str) -> bytes:
    keys = {"name": name, "description": one_line(description, DESCRIPTION_CHARACTERS), **more}
    front_matter = yaml.safe_dump(keys, sort_keys=False, allow_unicode=True, width=2**20)
    return f"---\n{front_matter}---\n\n{instructions.strip()}\n".encode()


def header_of(content: bytes, path: str = ENTRY_FILE) -> Header:
    check_size(f"'{path}'", len(content), SKILL_FILE_BYTES)
    if is_garbled(content):
        raise Invalid(f"'{path}' is not UTF-8. Save it as UTF-8.")
    keys = _front_matter(text := decode(content), path)
    for key in ("name", "description"):
        if not isinstance(value := keys.get(key), str) or not value.strip():
            raise Invalid(f"The front matter of '{path}' needs a `{key}` that is text.")
    if not body_of(text).strip():
        raise Invalid(f"'{path}' has no instructions below its front matter.")
    try:
        name = checked_name(mend(keys["name"]))
    except ValueError as error:
        raise Invalid(f"The name in '{path}' {error}.") from None
    former = metadata.get("wuphf") if isinstance(metadata := keys.get("metadata"), dict) else None
    return Header(
        name,
        one_line(mend(keys["description"]), _FRONT_MATTER_BYTES),
        former if isinstance(former, dict) else {},
    )


def check_files(files: Mapping[str, bytes]) -> Header:
    """By their paths from the skill's folder."""
    if ENTRY_FILE not in files:
        raise Invalid(f"The skill has no {ENTRY_FILE}.")
    check_extent({path: len(content) for path, content in files.items()})
    names = Names()
    for path in files:
        try:
            names.check_free(check_attachment(path) if path != ENTRY_FILE else path)
        except Conflict as clash:
            raise Invalid(clash.message) from None
        names.add(path)
    return header_of(files[ENTRY_FILE])


def check_extent(sizes: Mapping[str, int]) -> None:
    if len(sizes) > SKILL_FILES:
        raise TooLarge(f"The skill has {len(sizes):,} files; the limit is {SKILL_FILES}.")
    for path, size in sizes.items():
        check_size(f"'{one_line(path, 80)}'", size, SKILL_FILE_BYTES)
    check_size("The skill", sum(sizes.values()), SKILL_BYTES)


def check_attachment(path: str) -> str:
    if re.match(r"[/\\~]|[A-Za-z]:", path) or ".." in re.split(r"[/\\]", path):
        raise Invalid(f"The attachment '{one_line(path, 80)}' leaves the skill's folder.")
    if is_hidden(check_path(path)):
        raise Invalid(f"The attachment '{path}' has a part that starts with a dot; those are not kept.")
    if is_entry(f"{SKILLS}any/{path}"):
        raise Invalid(f"An attachment cannot be named {path}.")
    return path


def portable(content: bytes, name: str) -> bytes:
    """As it is, unless its encoding, its keys' spelling or its name would keep another program from it."""
    text, description = decode(content), header_of(content).description
    as_written = yaml.load(block_of(text) or "", yaml.BaseLoader)
    wanted = {} if as_written.get("name") == name else {"name": name}
    wanted |= {} if "description" in as_written else {"description": description}
    return (with_keys(text, wanted) if wanted else text).encode()


def _front_matter(text: str, path: str) -> dict[str, Any]:
    if (block := block_of(text)) is None:
        raise Invalid(f"'{path}' must start with front matter, opened and closed by a line of ---.")
    check_size(f"The front matter of '{path}'", len(block.encode()), _FRONT_MATTER_BYTES)
    return _keys_in(block, path)


# A proposal is compared with every skill's description.
@lru_cache(maxsize=2_000)
def _keys_in(block: str, path: str) -> dict[str, Any]:
    try:
        keys = yaml.load(block, yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 2 if error.problem_mark else 1
        raise Invalid(
            f"{path}:{line}: The front matter is not YAML: {error.problem}. Quote a value with a colon."
        ) from None
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError):
        raise Invalid(
            f"The front matter of '{path}' nests too deep, or holds a control character or a bad escape."
        ) from None
    return {str(key).lower(): value for key, value in keys.items()} if isinstance(keys, dict) else {}
