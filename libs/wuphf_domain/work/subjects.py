"""Each piece of work is an aggregate of its own, and each of its events holds all of it."""

import re

WORK_SUBJECTS = "office.work.*"
# So many of the latest commands are known again when they are repeated.
REMEMBERED_COMMANDS = 20


def work_subject(name: str) -> str:
    return f"office.work.{name}"


def numbered(kind: str, typed: str) -> str | None:
    """`task-12`, also from `12` or `Task-12`. The number is that of the message which announced it."""
    found = re.fullmatch(rf"(?:{kind}-?|#)?([0-9]{{1,18}})", typed.strip().lower())
    return f"{kind}-{int(found[1])}" if found else None
