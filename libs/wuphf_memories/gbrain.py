"""GBrain as a memory: markdown pages under slugs, with a search of its own."""

import uuid
from collections.abc import AsyncIterator, Callable
from functools import partial
from typing import Any, TypeVar

from pydantic import BaseModel, TypeAdapter, ValidationError

from wuphf_domain.errors import NotFound
from wuphf_domain.memory.names import slugify
from wuphf_domain.other_memories.notes import Note, Recalled
from wuphf_domain.text import one_line
from wuphf_domain.wiki.front_matter import with_keys
from wuphf_memories import gbrain_program
from wuphf_memories.backend import ONCE, MemoryFault, Original, Patience

T = TypeVar("T")

_PAGE = 100


class _Listed(BaseModel):
    slug: str
    source_id: str | None = None
    updated_at: str = ""


class _Hit(BaseModel):
    slug: str
    chunk_text: str


class _Page(BaseModel):
    # Without it, any object would pass for a blank page, and replace the copy in the wiki.
    slug: str
    title: str = ""
    frontmatter: dict[str, Any] | None = None
    content: str | None = None
    # All that older releases give.
    compiled_truth: str = ""
    timeline: str | None = None

    @property
    def markdown(self) -> str:
        body = "\n\n".join(filter(None, (self.compiled_truth, self.timeline)))
        return self.content or f"{with_keys('', {'title': self.title or None})}{body}\n"


class GBrain:
    def __init__(self, command: str, patience: Patience = ONCE) -> None:
        self._command = command
        self._patience = patience

    async def check(self) -> None:
        await self._call("list_pages", list[_Listed], limit=1)

    async def recall(self, query: str, limit: int) -> list[Recalled]:
        hits = await self._call("query", list[_Hit], query=query, limit=limit)
        return [Recalled(source=hit.slug, text=hit.chunk_text) for hit in hits[:limit]]

    async def keep(self, author: str, note: Note, request_id: str) -> None:
        await self._call(
            "put_page",
            dict[str, Any],
            slug=f"wuphf/{slugify(author)}/{note.key}",
            content=f"{with_keys('', {'type': 'note', 'title': note.heading})}\n{note.content}\n",
            request_id=str(uuid.UUID(request_id, version=4)),
            # Without it, GBrain only creates. The slug is the author's own, and a key is there to be reused.
            force=True,
        )

    async def originals(self, remark: Callable[[str], None]) -> AsyncIterator[Original]:
        seen: set[str] = set()
        offset = 0
        while rows := await self._call("list_pages", list[_Listed], sort="slug", limit=_PAGE, offset=offset):
            offset += len(rows)
            if not (new := {_id_of(row): row for row in rows if _id_of(row) not in seen}):
                if len(rows) == _PAGE:
                    remark(f"This GBrain lists only its first {_PAGE} pages. Upgrade it, and run this again.")
                return
            seen |= new.keys()
            for own_id, row in new.items():
                yield Original(own_id, row.slug, row.updated_at, partial(self._read, row, remark))

    async def _read(self, row: _Listed, remark: Callable[[str], None]) -> str:
        source = {"source_id": row.source_id} if row.source_id else {}
        try:
            page = await self._call("get_page", _Page, slug=row.slug, include_content=True, **source)
        except NotFound:
            # It was deleted since the list was made.
            return ""
        if (page.frontmatter or {}).get("visibility") == "private":
            remark(f"{one_line(row.slug)} is private in GBrain, and was not copied.")
            return ""
        return page.markdown

    async def _call(self, operation: str, kind: type[T], **arguments: object) -> T:
        reply = await self._patience.tried(partial(gbrain_program.call, self._command, operation, arguments))
        try:
            return TypeAdapter(kind).validate_python(reply)
        except ValidationError:
            message = f"GBrain's reply to {operation} is not in the form that its manual describes."
            raise MemoryFault("refused", message) from None


def _id_of(row: _Listed) -> str:
    return f"{row.source_id or 'default'} {row.slug}"
