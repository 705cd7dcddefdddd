"""A command on the memory, and the wiki as that command finds it and leaves it.

The wiki-writer plans a command against the very commit on which it will land. So no command decides on the
word of a lagging projection, and none has to be retried after a race.
"""

from datetime import datetime
from itertools import chain, count
from typing import Protocol

from wuphf_domain.errors import Conflict, Invalid, NotFound
from wuphf_domain.memory.entities import Directory, Entity, entity_on, stub_page
from wuphf_domain.memory.facts import Fact, FactLog, Statement
from wuphf_domain.memory.names import Kind, Name, Ref, slugify
from wuphf_domain.memory.rows import ChangeRow, Moment, Row
from wuphf_domain.text import is_garbled, one_line
from wuphf_domain.wiki.edits import Edits, Files, Outcome
from wuphf_domain.wiki.writes import WikiWork, WikiWrite

ARCHIVIST = "archivist"


class WikiView(Files, Protocol):
    @property
    def directory(self) -> Directory: ...


class Memory(Edits):
    def __init__(self, wiki: WikiView, actor: str, now: datetime) -> None:
        super().__init__(wiki, actor, now)
        self.directory = wiki.directory
        self._logs: dict[Ref, FactLog] = {}
        self._created = Directory()

    def page(self, entity: Entity) -> tuple[str, str]:
        """Its path and its text, for a change."""
        if entity.path is None:
            return entity.ref.page_path, stub_page(entity.ref, entity.name, self.actor, self.now)
        if is_garbled(self.content(entity.path) or b""):
            raise Invalid(f"'{entity.path}' is not UTF-8, so an edit would garble it. Save it as UTF-8.")
        return entity.path, self.text(entity.path)

    def named(self, kind: str, name: str) -> list[Entity]:
        return self.directory.named(kind, name) or self._created.named(kind, name)

    def find(self, kind: str, name: str) -> Entity:
        match self.named(kind, name):
            case [entity]:
                return entity
            case []:
                raise NotFound(f"There is no '{one_line(name, 80)}' among the {kind}.")
            case several:
                slugs = ", ".join(entity.slug for entity in several)
                raise Conflict(f"'{one_line(name, 80)}' could be any of {slugs}. Give the slug.")

    def create(self, kind: str, name: str) -> Entity:
        base = slugify(name)
        refs = (Ref(kind, slug) for slug in chain([base], (f"{base}-{number}" for number in count(2))))
        ref = next(ref for ref in refs if not (self.directory.get(ref) or self._created.get(ref)))
        self.put(ref.page_path, page := stub_page(ref, name, self.actor, self.now))
        self._created.note(ref, ref.page_path, entity := entity_on(page, ref.page_path, ref))
        return entity

    def log(self, ref: Ref) -> FactLog:
        if ref not in self._logs:
            self._logs[ref] = FactLog(ref, ((path, self.text(path)) for path in ref.log_paths))
        return self._logs[ref]

    def statements(self, ref: Ref) -> dict[str, Statement]:
        """With those of the entities that were merged into it, as in `facts`."""
        logs = map(self.log, self.directory.group(ref))
        return {fact_id: each for log in logs for fact_id, each in log.statements.items()}

    def facts(self, ref: Ref) -> list[Fact]:
        found = (fact for member in self.directory.group(ref) for fact in self.log(member).facts())
        return sorted(found, key=lambda fact: fact.valid_from)

    def fact(self, ref: Ref, fact_id: str) -> Fact:
        for fact in self.facts(ref):
            if any(source.id == fact_id for source in fact.sources):
                return fact
        raise NotFound(f"{ref} has no fact {fact_id}.")

    def add(self, ref: Ref, row: Row) -> None:
        self.log(ref).apply(row)
        self.append(ref.log_paths[-1], row)

    def change(self, ref: Ref, op: str, fact_id: str, **fields: object) -> None:
        signed = {"op": op, "fact_id": fact_id, "created_at": self.now, "created_by": self.actor}
        self.add(ref, ChangeRow.model_validate(signed | fields))


class MemoryCommand(WikiWork):
    at: Moment

    def carry_out(self, memory: Memory) -> Outcome:
        raise NotImplementedError

    def plan(self, wiki: WikiView) -> tuple[WikiWrite, dict[str, str]]:
        memory = Memory(wiki, self.author, self.at)
        return memory.as_write(self, self.carry_out(memory))


class EntityCommand(MemoryCommand):
    entity_kind: Kind
    entity_slug: Name

    def entity(self, memory: Memory) -> Entity:
        return memory.find(self.entity_kind, self.entity_slug)
