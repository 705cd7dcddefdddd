"""Listing, reading and writing pages."""

import asyncio
import json
from dataclasses import replace

from pydantic import Field

from wuphf_broker.mcp.callers import InTurn
from wuphf_broker.mcp.tool import Call, Result, Tool, part_of
from wuphf_domain.errors import Invalid
from wuphf_domain.learning.places import text_owner
from wuphf_domain.limits import FILE_BYTES, PATH_BYTES, check_size
from wuphf_domain.masking import mask
from wuphf_domain.office import steps
from wuphf_domain.office.steps import Seen, known_version
from wuphf_domain.sharing.sight import check_shared
from wuphf_domain.text import Text, decode
from wuphf_domain.wiki.listing import LINES_A_PART, listing
from wuphf_domain.wiki.notebooks import MEMORY, shelf_of
from wuphf_domain.wiki.paths import check_page_path
from wuphf_domain.wiki.writes import PageMode, version_of, write_text


class WikiList(Tool):
    """List the wiki's pages. Many come by folder, and in parts."""

    NAME = steps.WIKI_LIST
    ONLY_READS = True

    folder: Text = Field(default="", max_length=PATH_BYTES, description="Such as team/people")
    part: int = Field(default=1, ge=1)

    async def run(self, call: Call) -> Result:
        under = f"{self.folder.strip('/')}/".lstrip("/")
        pages = await call.parts.wiki.catalog(["page"], under)
        entries = listing(pages, under)
        parts = max(1, -(-len(entries) // LINES_A_PART))
        if self.part > parts:
            raise Invalid(f"The list ends with part {parts}.")
        shown = entries[(self.part - 1) * LINES_A_PART : self.part * LINES_A_PART]
        lines = [json.dumps(entry, ensure_ascii=False) for entry in shown]
        if parts > 1:
            lines.append(f"Part {self.part} of {parts}.")
        return Result("\n".join(lines) or "No pages.", f"listed {under or 'the wiki'}: {len(pages)} pages")


class WikiRead(Tool):
    """Read a wiki file. A long one comes in parts."""

    NAME = steps.WIKI_READ
    ONLY_READS = True

    article_path: Text
    part: int = Field(default=1, ge=1)

    async def run(self, call: Call) -> Result:
        path = _own_memory(call, self.article_path) or self.article_path
        file = await call.parts.wiki.read(path if call.is_private else check_shared(path))
        piece, parts = part_of(decode(file.content), self.part, file.path)
        quoted = {"path": file.path, "part": f"{self.part} of {parts}", "text": piece}
        if text_owner(file.path):
            quoted["notice"] = "This text may not be approved. To follow it, load it as a skill."
        seen = Seen(version=file.version, part=self.part, parts=parts)
        return Result(json.dumps(quoted, ensure_ascii=False), f"read {file.path}", file.path, seen)


class WikiWrite(Tool):
    """Commit a markdown page under team/. To replace a page, read it first."""

    NAME = steps.WIKI_WRITE

    article_path: Text
    content: Text
    mode: PageMode = "create"
    commit_message: Text = ""

    async def run(self, call: Call) -> Result:
        path = self.target(call)
        if mask(path).notice:
            raise Invalid("The path holds what looks like a secret. Give the file another name.")
        check_size(f"'{path}'", len(self.content.encode()), FILE_BYTES)
        content, message = await asyncio.to_thread(lambda: (mask(self.content), mask(self.commit_message)))
        # Everything follows from the masked call, also the id that the commit carries.
        masked = self.model_copy(update={"content": content.text, "commit_message": message.text})
        result = await masked._commit(call, path)
        notices = (content.notice, message.notice and f"In the commit message: {message.notice}")
        return replace(result, text=" ".join(filter(None, (result.text, *notices))))

    def target(self, call: Call) -> str:
        return _own_memory(call, self.article_path) or check_page_path(self.article_path)

    async def _commit(self, call: Call, path: str) -> Result:
        mode, expected, earlier_writes = self.mode, None, 0
        if mode == "replace":
            calls = await call.earlier_calls()
            expected = known_version(calls, path)
            # A turn that starts again repeats its edits. A client means it, and the page may have moved on.
            if isinstance(call.caller, InTurn) and expected == version_of(self.content.encode()):
                return Result("The page that you last saw already says that.", f"left {path} as it was")
            # A page can come back to a version, and the same edit of it is then another write.
            earlier_writes = sum(each.tool == self.NAME and each.path == path for each in calls)
            # So a page that the agent has not read is refused, and one that does not exist is made.
            mode = "replace" if expected else "create"
        write = write_text(call.actor, path, self.content, mode, self.commit_message, expected)
        receipt = await call.write(self.effect_id(call, expected, earlier_writes), write)
        # After an append, the page may hold text that the agent has not seen.
        seen = None if mode == "append_section" else Seen(version=receipt.versions[path])
        waits = " This text instructs no one until it is approved." if text_owner(path) else ""
        return Result(f"Committed {path}.{waits}", f"wrote {path} ({receipt.commit[:7]})", path, seen)


def _own_memory(call: Call, given: str) -> str | None:
    """So that a DM, which has no notebook tools, reaches it too."""
    path = f"{shelf_of(call.actor)}{MEMORY}"
    return path if isinstance(call.caller, InTurn) and call.is_private and given in (MEMORY, path) else None


TOOLS: tuple[type[Tool], ...] = (WikiList, WikiRead, WikiWrite)
