"""Where skills and playbooks are. They share one set of names, since a playbook is offered as a skill."""

import re
from collections import defaultdict
from collections.abc import Collection
from functools import lru_cache
from typing import Annotated, NamedTuple

from pydantic import AfterValidator

from wuphf_domain.errors import Invalid
from wuphf_domain.memory.names import name_key, slugify
from wuphf_domain.text import Text, mend, one_line
from wuphf_domain.wiki.paths import is_hidden

SKILLS, PLAYBOOKS = "team/skills/", "team/playbooks/"
LEARNINGS, INSIGHTS = "team/learnings/", "team/insights/"
# Outside team/, so that no page write or import reaches it.
RECORDS = "wiki/skills/"
ENTRY_FILE = "SKILL.md"
NAME_CHARACTERS = 64

_TEXT = re.compile(r"team/(?:skills|playbooks)/([^/]+)\.(?i:md|markdown)|team/skills/([^/]+)/.+")
_RECORD = re.compile(r"wiki/skills/([^/]+)/[^/]+|team/playbooks/([^/]+)\.executions\.jsonl")
_ABOUT_THE_FOLDER = ("readme", "index")


def checked_name(typed: str) -> str:
    if re.search(r"[/\\]|\.\.", typed):
        raise ValueError(f"'{one_line(typed, 80)}' leaves its folder. A name has letters, digits and hyphens")
    if len(typed) > 4 * NAME_CHARACTERS or len(name := slugify(typed)) > NAME_CHARACTERS:
        raise ValueError(f"is longer than {NAME_CHARACTERS} characters")
    if not any(map(str.isalnum, name_key(typed))):
        raise ValueError("has no letter or digit")
    if name in _ABOUT_THE_FOLDER:
        raise ValueError(f"'{name}' is kept for the page about a folder")
    return name


SkillName = Annotated[Text, AfterValidator(checked_name)]


def skill_name(typed: str) -> str:
    try:
        return checked_name(typed)
    except ValueError as error:
        raise Invalid(f"The name {error}.") from None


class Records(NamedTuple):
    """What the office keeps about one skill."""

    name: str

    @property
    def log(self) -> str:
        return f"{RECORDS}{self.name}/log.jsonl"

    @property
    def uses(self) -> str:
        return f"{RECORDS}{self.name}/uses.json"

    @property
    def lessons(self) -> str:
        return f"{RECORDS}{self.name}/lessons.json"

    @property
    def compiled(self) -> str:
        return f"{PLAYBOOKS}.compiled/{self.name}/{ENTRY_FILE}"

    def runs(self, *, of_playbook: bool) -> str:
        return (
            f"{PLAYBOOKS}{self.name}.executions.jsonl" if of_playbook else f"{RECORDS}{self.name}/runs.jsonl"
        )


@lru_cache(maxsize=20_000)
def text_owner(path: str) -> str | None:
    """The skill that a file is part of. A person may have named it `Ship a Release.md`."""
    if not (found := _TEXT.fullmatch(path)) or is_hidden(path) or mend(path) != path:
        return None
    name = slugify(found[1] or found[2])[:NAME_CHARACTERS].rstrip("-")
    return None if name in _ABOUT_THE_FOLDER else name


def record_owner(path: str) -> str | None:
    name = (found[1] or found[2]) if (found := _RECORD.fullmatch(path)) else None
    return name if name and name == text_owner(f"{SKILLS}{name}.md") else None


def is_playbook(path: str) -> bool:
    return path.startswith(PLAYBOOKS)


def attachment_name(path: str) -> str:
    """Empty for a file that is not in a skill's folder."""
    return "/".join(path.split("/")[3:])


def is_entry(path: str) -> bool:
    return attachment_name(path).upper() in ("", ENTRY_FILE.upper())


class Shelves:
    """The files of each skill, so that finding them costs the same in any size of wiki."""

    def __init__(self) -> None:
        self._paths: dict[str, set[str]] = defaultdict(set)

    def note(self, path: str, *, is_there: bool) -> str | None:
        """The skill that the file concerns, if any."""
        if name := text_owner(path) or record_owner(path):
            (self._paths[name].add if is_there else self._paths[name].discard)(path)
        return name

    @property
    def names(self) -> Collection[str]:
        return sorted(name for name, paths in self._paths.items() if paths)

    @property
    def without_text(self) -> list[str]:
        """Those of which only records are left."""
        return [name for name, paths in self._paths.items() if paths and not any(map(text_owner, paths))]

    def entries_of(self, name: str) -> list[str]:
        """The files that could hold its instructions. More than one is a mistake."""
        return sorted(path for path in self._paths.get(name, ()) if text_owner(path) and is_entry(path))

    def texts_of(self, name: str) -> list[str]:
        """The file with its instructions, then its attachments. Of several such files, a playbook wins."""
        paths = sorted(filter(text_owner, self._paths.get(name, ())))
        if (entry := next(filter(is_entry, paths), None)) is None:
            return []
        return [entry] if is_playbook(entry) else [entry, *(path for path in paths if not is_entry(path))]
