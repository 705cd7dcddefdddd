"""The agents' tools. Every word of a description is paid for on every request, so they are short."""

import json
from dataclasses import dataclass
from typing import ClassVar

from pydantic import BaseModel, Field

from wuphf_broker.chat import Chat
from wuphf_broker.wiki import Wiki
from wuphf_bus.aggregates import Aggregates
from wuphf_bus.envelope import Origin
from wuphf_domain.errors import Forbidden, Invalid
from wuphf_domain.ids import derive_id
from wuphf_domain.limits import QUERY_CHARACTERS
from wuphf_domain.office import steps
from wuphf_domain.office.prompts import transcript
from wuphf_domain.office.steps import Seen, TurnGrant, known_version
from wuphf_domain.text import Text, decode
from wuphf_domain.wiki.search import SearchQuery
from wuphf_domain.wiki.writes import PageMode, version_of, write_page

_PART_CHARACTERS = 16_000
_HITS = 8


@dataclass(frozen=True)
class Call:
    grant: TurnGrant
    aggregates: Aggregates
    chat: Chat
    wiki: Wiki

    @property
    def origin(self) -> Origin:
        return Origin(self.grant.agent, self.grant.turn.wake.correlation_id, self.grant.turn.id)

    async def channel(self, asked_for: str | None) -> str:
        """The turn's own channel, or another that the agent belongs to."""
        own = self.grant.turn.wake.channel
        channel = (await self.aggregates.roster()).channel((asked_for or own).removeprefix("#"))
        if channel.slug != own and self.grant.agent not in channel.members:
            raise Forbidden(f"You are not a member of '{channel.slug}'.")
        return channel.slug


@dataclass(frozen=True)
class Result:
    # For the model.
    text: str
    # For the record, and for a retry of the turn.
    summary: str
    path: str | None = None
    seen: Seen | None = None
    posted_in: str | None = None


class Tool(BaseModel):
    """A call's arguments. The docstring of each tool is its description."""

    NAME: ClassVar[str]

    async def run(self, call: Call) -> Result:
        raise NotImplementedError

    def effect_id(self, call: Call, *more: object) -> str:
        """The same in every attempt at the turn, so that a retry repeats nothing."""
        return derive_id(call.grant.turn.id, self.NAME, self.model_dump(), *more)


class Broadcast(Tool):
    """Post a markdown message."""

    NAME = steps.BROADCAST

    content: Text
    channel: Text | None = Field(default=None, description="Leave out to post where you were addressed")

    async def run(self, call: Call) -> Result:
        channel = await call.channel(self.channel)
        posted = await call.chat.post(call.origin, self.effect_id(call), channel, self.content)
        return Result(
            f"Posted as message {posted}.", f"posted message {posted} in #{channel}", posted_in=channel
        )


class Poll(Tool):
    """Read a channel: the messages after since_id, or else the newest."""

    NAME = steps.POLL

    channel: Text | None = None
    since_id: int | None = Field(default=None, ge=0, le=10**15)
    limit: int = Field(default=10, ge=1, le=100)

    async def run(self, call: Call) -> Result:
        channel = await call.channel(self.channel)
        messages = await call.chat.read(channel, self.limit, self.since_id)
        text = transcript(messages, keep_newest=self.since_id is None)
        return Result(text or "No messages.", f"read #{channel}")


class WikiSearch(Tool):
    """Search the wiki by keywords. Returns the best passages, each with its path and line."""

    NAME = steps.WIKI_SEARCH

    pattern: Text = Field(min_length=1, max_length=QUERY_CHARACTERS)

    async def run(self, call: Call) -> Result:
        # Not messages: they would show an agent the DMs of the others.
        hits = await call.wiki.search_everything(
            SearchQuery(q=self.pattern, k=_HITS, type=["page", "artifact", "notebook"])
        )
        lines = [
            json.dumps({"path": h.path, "line": h.line, "text": h.text}, ensure_ascii=False) for h in hits
        ]
        return Result(
            "\n".join(lines) or "Nothing found.", f'searched for "{self.pattern}": {len(hits)} hits'
        )


class WikiRead(Tool):
    """Read a wiki file. A long one comes in parts."""

    NAME = steps.WIKI_READ

    article_path: Text
    part: int = Field(default=1, ge=1)

    async def run(self, call: Call) -> Result:
        file = await call.wiki.read(self.article_path)
        text = decode(file.content)
        parts = max(1, -(-len(text) // _PART_CHARACTERS))
        if self.part > parts:
            raise Invalid(f"'{file.path}' ends with part {parts}.")
        piece = text[(self.part - 1) * _PART_CHARACTERS : self.part * _PART_CHARACTERS]
        quoted = {"path": file.path, "part": f"{self.part} of {parts}", "text": piece}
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
        path, mode, expected, earlier_writes = self.article_path, self.mode, None, 0
        if mode == "replace":
            calls = await call.aggregates.tool_calls(call.grant.agent, call.grant.turn)
            expected = known_version(calls, path)
            if expected == version_of(self.content.encode()):
                return Result("The page that you last saw already says that.", f"left {path} as it was")
            # A page can come back to a version, and the same edit of it is then another write.
            earlier_writes = sum(each.tool == self.NAME and each.path == path for each in calls)
            # So a page that the turn has not read is refused, and one that does not exist is made.
            mode = "replace" if expected else "create"
        write = write_page(call.grant.agent, path, self.content, mode, self.commit_message, expected)
        receipt = await call.wiki.write(call.origin, self.effect_id(call, expected, earlier_writes), write)
        # After an append, the page may hold text that the agent has not seen.
        seen = None if mode == "append_section" else Seen(version=receipt.versions[path])
        return Result(f"Committed {path}.", f"wrote {path} ({receipt.commit[:7]})", path, seen)


TOOLS: dict[str, type[Tool]] = {
    tool.NAME: tool for tool in (Broadcast, Poll, WikiSearch, WikiRead, WikiWrite)
}
