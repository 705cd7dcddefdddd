"""Nex's records, notes and insights, and the wiki pages that they make."""

from collections.abc import Iterable
from typing import Any

from pydantic import BaseModel, ConfigDict, model_validator

from wuphf_domain.wiki.markdown import as_plain_text

_WIDEST = 100_000


class Sent(BaseModel):
    """Nex sends an id as a string or as a number, and an empty list may be null."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, sent: object) -> object:
        return (
            {key: each for key, each in sent.items() if each is not None} if isinstance(sent, dict) else sent
        )


class Kind(Sent):
    slug: str
    name_plural: str = ""


class Record(Sent):
    id: str
    attributes: dict[str, Any] = {}

    @property
    def name(self) -> str:
        name = self.attributes.get("name")
        if isinstance(name, dict):
            whole = " ".join(_in_words(name.get(part)) for part in ("first_name", "last_name")).strip()
            name = whole or name
        return _in_words(name).strip() or self.id


class NexNote(Sent):
    id: str
    title: str = ""
    content: str = ""
    entity_id: str = ""
    archived_at: str = ""


class Subject(Sent):
    id: str = ""
    name: str = ""


class Target(Sent):
    hint: str = ""


class Insight(Sent):
    """Nex describes two forms: with an id, a date and entities, or with only a target."""

    id: str = ""
    content: str = ""
    created_at: str = ""
    entities: list[Subject] = []
    target: Target = Target()

    @property
    def day(self) -> str:
        return self.created_at[:10]

    @property
    def words(self) -> str:
        return ": ".join(filter(None, (self.day, self.target.hint, self.content)))


def record_page(record: Record, insights: Iterable[Insight]) -> str:
    attributes = [
        f"- {as_plain_text(name.replace('_', ' ').capitalize())}: {as_plain_text(words, _WIDEST)}"
        for name, value in sorted(record.attributes.items())
        if name != "name" and (words := _in_words(value))
    ]
    learned = _listed(insights)
    return _page(record.name, "\n".join(attributes), learned and f"## Insights\n\n{learned}")


def note_page(note: NexNote, about: Record | None) -> str:
    return _page(note.title or note.id, f"About {as_plain_text(about.name)}." if about else "", note.content)


def insights_page(month: str, insights: Iterable[Insight]) -> str:
    return _page(f"Insights, {month}", _listed(insights))


def _listed(insights: Iterable[Insight]) -> str:
    return "\n".join(sorted(f"- {as_plain_text(each.words, _WIDEST)}" for each in insights))


def _page(title: str, *sections: str) -> str:
    return "\n\n".join(filter(None, (f"# {as_plain_text(title)}", *map(str.strip, sections)))) + "\n"


def _in_words(value: object) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case list():
            return "; ".join(filter(None, map(_in_words, value)))
        case dict():
            parts = ((name, _in_words(each)) for name, each in sorted(value.items()))
            return ", ".join(f"{name.replace('_', ' ')} {words}" for name, words in parts if words)
    return str(value)
