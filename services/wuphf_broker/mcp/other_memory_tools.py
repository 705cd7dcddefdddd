"""The tools that stand in for the wiki's with Nex or GBrain. What is private is in the caller's notebook."""

from typing import Literal

from pydantic import Field

from wuphf_broker.mcp.search_tools import with_notices
from wuphf_broker.mcp.tool import Call, Result, Tool
from wuphf_broker.other_memories.outbox import share
from wuphf_broker.other_memories.recalling import recall
from wuphf_domain.answers.context import cited
from wuphf_domain.errors import Conflict, Forbidden, NotFound
from wuphf_domain.office import steps
from wuphf_domain.other_memories.notes import (
    NAMES,
    Backend,
    Note,
    ShareNote,
    for_a_model,
    key_of,
    note_of,
    other_memory,
)
from wuphf_domain.text import Text, one_line
from wuphf_domain.wiki.notebooks import MEMORY, own_entry_path, shelf_of, write_entry
from wuphf_domain.wiki.search import QueryText, SearchQuery
from wuphf_domain.wiki.writes import PageMode
from wuphf_memories.backend import MemoryFault

_NAME_CHARACTERS = 500


class MemoryQuery(Tool):
    """Ask the team's shared memory, and search your private notes."""

    NAME = steps.MEMORY_QUERY
    ONLY_READS = True

    query: QueryText
    scope: Literal["auto", "private", "shared"] = "auto"
    limit: int = Field(default=5, ge=1, le=20)

    async def run(self, call: Call) -> Result:
        backend = await _backend(call)
        shared, own, notices = [], [], []
        if self.scope != "shared" and call.is_private:
            query = SearchQuery(q=self.query, k=self.limit, type=["notebook"], under=shelf_of(call.actor))
            found = await call.parts.search.find_everything(query)
            own, notices = list(map(cited, found.hits)), list(found.notices)
        if self.scope != "private":
            try:
                shared = for_a_model(await recall(call.parts, backend, self.query, self.limit))
            except MemoryFault as fault:
                if not own:
                    raise
                notices.append(f"These are only your private notes. {fault.message}")
        return Result(
            with_notices("\n".join([*shared, *own]), notices),
            f'asked the memory for "{self.query}": {len(shared) + len(own)} hits',
            is_from_outside=bool(shared),
        )


class MemoryWrite(Tool):
    """Keep a note: private in your notebook, or shared in the team's memory."""

    NAME = steps.MEMORY_WRITE

    content: Text
    key: Text = Field(default="", max_length=_NAME_CHARACTERS, description="Reuse one to replace its note")
    title: Text = Field(default="", max_length=_NAME_CHARACTERS)
    visibility: Literal["private", "shared"] = "private"

    async def run(self, call: Call) -> Result:
        note, masked = note_of(self.content, self.key, self.title, self.effect_id(call))
        if self.visibility == "shared":
            return await _share(call, self.effect_id(call), note, masked)
        if not call.is_private:
            raise Forbidden(
                "Your notebook is closed to a turn that a teammate has caused. Make the note shared."
            )
        name = f"{note.key}.md"
        # A DM cannot read all of it, and so must not replace it.
        mode: PageMode = "append_section" if name == MEMORY else "replace"
        await call.write(self.effect_id(call), write_entry(call.actor, name, note.page, mode, "", None))
        path = own_entry_path(call.actor, name)
        return Result(
            f"Kept in your notebook, under the key {note.key}. {masked}".strip(), f"wrote {path}", path
        )


class MemoryPromote(Tool):
    """Share one of your private notes with the team's memory."""

    NAME = steps.MEMORY_PROMOTE

    key: Text = Field(min_length=1, max_length=_NAME_CHARACTERS)

    async def run(self, call: Call) -> Result:
        # One that was written as a notebook's entry may have a name that is no key.
        as_typed = self.key.rpartition("/")[2].removesuffix(".md")
        for name in dict.fromkeys((key_of(self.key), as_typed)):
            if text := await call.parts.wiki.text_if_any(own_entry_path(call.actor, f"{name}.md")):
                note, masked = note_of(text, name, "", self.effect_id(call))
                return await _share(call, self.effect_id(call, text), note, masked)
        raise NotFound(f"You have no private note with the key '{one_line(self.key, 80)}'.")


async def _backend(call: Call) -> Backend:
    if backend := other_memory((await call.parts.config.current()).memory):
        return backend
    raise Conflict("The owner has just changed the office's memory, and this tool no longer reaches it.")


async def _share(call: Call, request_id: str, note: Note, masked: str) -> Result:
    backend = await _backend(call)
    wanted = ShareNote(backend=backend, author=call.actor, note=note)
    told = await share(call.parts.bus, call.parts.connections, call.origin, request_id, wanted)
    return Result(
        f"{told} Its key is {note.key}. {masked}".strip(), f"shared {note.key} with {NAMES[backend]}"
    )


TOOLS: tuple[type[Tool], ...] = (MemoryQuery, MemoryWrite, MemoryPromote)
