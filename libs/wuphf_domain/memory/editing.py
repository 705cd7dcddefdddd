"""A command on the memory, and the wiki as that command finds it and leaves it.

The wiki-writer plans a command against the very commit on which it will land. So no command decides on the
word of a lagging projection, and none has to be retried after a race.
"""

from collections import defaultdict
from datetime import datetime
from itertools import chain, count
from typing import NamedTuple, Protocol

from wuphf_domain.errors import Conflict, Invalid, NotFound
from wuphf_domain.memory.entities import Directory, Entity, entity_on, stub_page
from wuphf_domain.memory.facts import Fact, FactLog, Statement
from wuphf_domain.memory.names import Kind, Name, Ref, slugify
from wuphf_domain.memory.rows import ChangeRow, Moment, Row, as_line
from wuphf_domain.payloads import Value
from wuphf_domain.text import decode, is_garbled, one_line, with_lines
from wuphf_domain.wiki.writes import FileChange, WikiWork, WikiWrite

ARCHIVIST = "archivist"


class WikiView(Protocol):
    @property
    def directory(self) -> Directory: ...
    def version(self, path: str) -> str | None: ...
    def content(self, path: str) -> bytes | None: ...


class Memory:
    """Changes are gathered here. The wiki is not touched."""

    def __init__(self, wiki: WikiView, actor: str, now: datetime) -> None:
        self.actor, self.now = actor, now
        self.directory = wiki.directory
        self._wiki = wiki
        self._files: dict[str, bytes] = {}
        self._new_lines: dict[str, list[str]] = defaultdict(list)
        self._logs: dict[Ref, FactLog] = {}
        self._created = Directory()

    def has(self, path: str) -> bool:
        return path in self._files or path in self._new_lines or self._wiki.version(path) is not None

    def text(self, path: str) -> str:
        return decode(self._content(path))

    def page(self, entity: Entity) -> tuple[str, str]:
        """Its path and its text, for a change."""
        if entity.path is None:
            return entity.ref.page_path, stub_page(entity.ref, entity.name, self.actor, self.now)
        if is_garbled(self._content(entity.path)):
            raise Invalid(f"'{entity.path}' is not UTF-8, so an edit would garble it. Save it as UTF-8.")
        return entity.path, self.text(entity.path)

    def put(self, path: str, text: str) -> None:
        self._files[path] = text.encode()

    def append(self, path: str, *rows: Value) -> None:
        self._new_lines[path] += map(as_line, rows)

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

    def changes(self) -> tuple[FileChange, ...]:
        contents = {path: self._content(path) for path in (*self._files, *self._new_lines)}
        return tuple(
            FileChange(path=path, content=content, mode="replace", expected_version=self._wiki.version(path))
            for path, content in contents.items()
            if content != self._wiki.content(path)
        )

    def _content(self, path: str) -> bytes:
        content = self._files[path] if path in self._files else self._wiki.content(path) or b""
        return with_lines(content, self._new_lines[path]) if path in self._new_lines else content


class Outcome(NamedTuple):
    commit_message: str
    # For the sender. It goes into a trailer, so it holds ids and counts, and no text.
    result: dict[str, str]


class MemoryCommand(WikiWork):
    at: Moment

    def carry_out(self, memory: Memory) -> Outcome:
        raise NotImplementedError

    def plan(self, wiki: WikiView) -> tuple[WikiWrite, dict[str, str]]:
        memory = Memory(wiki, self.author, self.at)
        message, result = self.carry_out(memory)
        write = WikiWrite(
            author=self.author, message=message, changes=memory.changes(), request_digest=self.request_digest
        )
        return write, result


class EntityCommand(MemoryCommand):
    entity_kind: Kind
    entity_slug: Name

    def entity(self, memory: Memory) -> Entity:
        return memory.find(self.entity_kind, self.entity_slug)
