"""An entity is its page and its fact log. The directory finds it by any of its names."""

import re
from collections import defaultdict
from collections.abc import Callable
from datetime import datetime

from wuphf_domain.limits import FILE_BYTES
from wuphf_domain.memory.names import (
    NAME_CHARACTERS,
    ORGANISATIONS,
    PLURAL,
    Ref,
    log_owner,
    name_key,
    page_owner,
    slugify,
    without_legal_form,
)
from wuphf_domain.payloads import Value
from wuphf_domain.text import decode, one_line
from wuphf_domain.wiki.front_matter import read_keys, read_text, with_keys
from wuphf_domain.wiki.markdown import as_plain_text
from wuphf_domain.wiki.passages import title_of

_MAIL_SIGNAL = re.compile(r"^- email: *(\S+@\S+)", re.MULTILINE)


class Entity(Value):
    kind: str
    slug: str
    name: str
    aliases: tuple[str, ...] = ()
    # None for one that has facts and no page.
    path: str | None = None
    merged_into: Ref | None = None

    @property
    def ref(self) -> Ref:
        return Ref(self.kind, self.slug)

    @property
    def names(self) -> tuple[str, ...]:
        return self.slug, self.name, *self.aliases

    def answers_to(self, name: str) -> bool:
        """The slug `c` does not make "C" a name of C#. "Acme" is Acme Inc., and "Acme GmbH" is not."""
        is_slug_lossy = slugify(self.name) == self.slug != name_key(self.name)
        own = {name_key(each) for each in (self.names[1:] if is_slug_lossy else self.names)}
        if self.kind in ORGANISATIONS and without_legal_form(name_key(name)) in own:
            return True
        return name == self.slug or name_key(name) in own | {_key(self.kind, each) for each in own}


def aliases_in(page: str) -> list[str]:
    listed = read_keys(page, "aliases").get("aliases", [])
    names = listed.split(",") if isinstance(listed, str) else listed
    return [one_line(name, NAME_CHARACTERS) for name in names if name.strip()]


def entity_on(page: str, path: str, ref: Ref) -> Entity:
    canonical = Ref(
        PLURAL.get(read_text(page, "canonical_kind"), ref.kind), read_text(page, "canonical_slug") or ref.slug
    )
    return Entity(
        kind=ref.kind,
        slug=ref.slug,
        name=one_line(read_text(page, "name"), NAME_CHARACTERS) or title_of(path, page),
        aliases=(*aliases_in(page), *_MAIL_SIGNAL.findall(page)),
        path=path,
        merged_into=None if canonical == ref else canonical,
    )


def stub_page(ref: Ref, name: str, author: str, now: datetime) -> str:
    heading = as_plain_text(name)
    keys = {
        "slug": ref.slug,
        "canonical_slug": ref.slug,
        "kind": ref.kind,
        "name": None if heading == name else name,
        "created_at": f"{now:%Y-%m-%dT%H:%M:%SZ}",
        "created_by": author,
    }
    return with_keys(f"# {heading}\n", keys)


def _key(kind: str, name: str) -> str:
    return without_legal_form(name_key(name)) if kind in ORGANISATIONS else name_key(name)


class Directory:
    """Told of each page and log as it comes and goes."""

    def __init__(self) -> None:
        # By path, what each of an entity's files says of it.
        self._files: dict[Ref, dict[str, Entity]] = defaultdict(dict)
        self._by_name: dict[tuple[str, str], set[Ref]] = defaultdict(set)
        self._merged: dict[Ref, set[Ref]] = defaultdict(set)

    def note_file(self, path: str, read: Callable[[], bytes | None] | None) -> None:
        """With no way to read it, the file is gone."""
        if ref := page_owner(path):
            self.note(ref, path, entity_on(decode((read() or b"")[:FILE_BYTES]), path, ref) if read else None)
        elif ref := log_owner(path):
            self.note(ref, path, Entity(kind=ref.kind, slug=ref.slug, name=ref.slug) if read else None)

    def note(self, ref: Ref, path: str, entity: Entity | None) -> None:
        for index in self._indexes_of(ref):
            index.discard(ref)
        if entity:
            self._files[ref][path] = entity
        else:
            self._files[ref].pop(path, None)
        for index in self._indexes_of(ref):
            index.add(ref)

    def get(self, ref: Ref) -> Entity | None:
        files = self._files.get(ref, {}).values()
        return min(files, key=lambda e: (e.path != ref.page_path, e.path is None, e.path or ""), default=None)

    def named(self, kind: str, name: str) -> list[Entity]:
        """All that answer to exactly that name. One that is only like it is another entity."""
        survivors = {self.survivor(entity.ref) for entity in self.bearers(kind, name)}
        return [entity for ref in sorted(survivors) if (entity := self.get(ref))]

    def bearers(self, kind: str, name: str) -> list[Entity]:
        """As `named`, without following redirects."""
        indexed = map(self.get, sorted(self._by_name.get((kind, _key(kind, name)), ())))
        found = [entity for entity in indexed if entity and entity.answers_to(name)]
        # A slug is given once, so it outranks another's alias or title.
        return [e for e in found if e.slug == name] or [e for e in found if e.slug == slugify(name)] or found

    def survivor(self, ref: Ref) -> Ref:
        """Where its redirects end. One that leads nowhere, or in a circle, is no redirect."""
        passed = [ref]
        while (entity := self.get(passed[-1])) and entity.merged_into and self.get(entity.merged_into):
            if entity.merged_into in passed:
                return ref
            passed.append(entity.merged_into)
        return passed[-1]

    def group(self, ref: Ref) -> list[Ref]:
        """The entity, and all that were merged into it."""
        members = [ref]
        for member in members:
            merged = self._merged.get(member, set()).difference(members)
            members += sorted(each for each in merged if self.survivor(each) != each)
        return members

    def _indexes_of(self, ref: Ref) -> list[set[Ref]]:
        if (entity := self.get(ref)) is None:
            return []
        by_name = [self._by_name[ref.kind, _key(ref.kind, name)] for name in entity.names]
        return [*by_name, *([self._merged[entity.merged_into]] if entity.merged_into else [])]
