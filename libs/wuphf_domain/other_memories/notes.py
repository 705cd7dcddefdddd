"""What goes to another memory, and what comes back from it."""

from collections.abc import Sequence
from typing import Literal

from wuphf_domain.errors import Invalid
from wuphf_domain.limits import check_size
from wuphf_domain.masking import mask
from wuphf_domain.memory.models import as_data
from wuphf_domain.memory.names import slugify
from wuphf_domain.payloads import Payload, Value
from wuphf_domain.text import lines_of, mend, one_line
from wuphf_domain.wiki.markdown import as_plain_text

Backend = Literal["nex", "gbrain"]
NAMES: dict[Backend, str] = {"nex": "Nex", "gbrain": "GBrain"}
NOTES_SUBJECT = "jobs.memory"
# GBrain takes a note as one argument of a command, and Linux allows an argument 128 KiB.
NOTE_BYTES = 100_000
# A tenth of the work queue, so that a memory that is down cannot stop the office.
MOST_WAITING = 1_000
_TITLE_CHARACTERS = 120
_RECALLED_CHARACTERS = 4_000


class Note(Value):
    key: str
    title: str
    content: str

    @property
    def page(self) -> str:
        return f"# {as_plain_text(self.title)}\n\n{self.content}\n" if self.title else f"{self.content}\n"

    @property
    def heading(self) -> str:
        return self.title or one_line(lines_of(self.content)[0].lstrip("# "), _TITLE_CHARACTERS) or self.key


class ShareNote(Payload):
    """It stays in the work queue until the other memory has taken it."""

    TYPE = "wuphf.memory.share.v1"

    backend: Backend
    author: str
    note: Note

    @property
    def subject(self) -> str:
        return NOTES_SUBJECT

    def describe(self) -> str:
        return f"share the note {self.note.key} with {NAMES[self.backend]}"


class Recalled(Value):
    source: str
    text: str


def other_memory(memory: str) -> Backend | None:
    return next((backend for backend in NAMES if backend == memory), None)


def key_of(typed: str) -> str:
    """Also from the name or the path of a notebook's entry."""
    return slugify(typed.rpartition("/")[2].removesuffix(".md"))


def note_of(content: str, key: str, title: str, unique: str) -> tuple[Note, str]:
    """With a notice, if a secret was masked. One with no key gets its own, and so replaces no other."""
    if not content.strip():
        raise Invalid("The note is empty.")
    check_size("The note", len(as_data(content).encode()), NOTE_BYTES)
    if mask(key).notice:
        raise Invalid("The key holds what looks like a secret. Choose another.")
    body, head = mask(content.strip()), mask(title)
    words = " ".join((head.text or body.text)[:200].split()[:5])[:40]
    note = Note(
        key=key_of(key) if key.strip() else slugify(f"{words} {unique[:8]}"),
        title=one_line(head.text, _TITLE_CHARACTERS),
        content=body.text,
    )
    return note, body.notice or head.notice or ""


def for_a_model(found: Sequence[Recalled]) -> list[str]:
    return [as_data({"from": each.source, "text": _bounded(each.text)}) for each in found]


def for_chat(found: Sequence[Recalled]) -> list[str]:
    return [f"{as_plain_text(each.source, 200)}: {as_plain_text(_bounded(each.text))}" for each in found]


def _bounded(text: str) -> str:
    return mask(mend(text[: 2 * _RECALLED_CHARACTERS])).text[:_RECALLED_CHARACTERS]
