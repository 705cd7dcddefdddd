"""A DM has four tools, so some of them differ from their namesakes in the office."""

from collections.abc import Collection
from contextlib import suppress

from pydantic import Field

from wuphf_broker.mcp.chat_tools import PlainBroadcast
from wuphf_broker.mcp.search_tools import WikiSearch
from wuphf_broker.mcp.skill_tools import SkillRun
from wuphf_broker.mcp.task_tools import OpenTask
from wuphf_broker.mcp.tool import Call, Result, Tool
from wuphf_broker.mcp.wiki_tools import WikiRead
from wuphf_broker.skills import LibraryRequest
from wuphf_domain.errors import Invalid, Refusal, validated
from wuphf_domain.ids import derive_id
from wuphf_domain.learning.runs import RunOutcome, RunReport
from wuphf_domain.memory.rows import Moment
from wuphf_domain.office import steps
from wuphf_domain.text import Text
from wuphf_domain.wiki.search import QueryText


class SearchOrRead(Tool):
    """Search the wiki with a pattern of words, read the file at an article_path, or load a skill."""

    NAME = steps.WIKI_SEARCH

    pattern: QueryText | None = None
    as_of: Moment | None = Field(default=None, description="What held on this date, if not now")
    article_path: Text | None = None
    skill: Text | None = Field(default=None, description="With article_path, one of its attachments")
    part: int = Field(default=1, ge=1, description="Of a long file")

    async def run(self, call: Call) -> Result:
        if self.skill:
            loading = {"skill_name": self.skill, "file": self.article_path, "part": self.part}
            return await validated(SkillRun, loading).run(call)
        if self.article_path:
            return await WikiRead(article_path=self.article_path, part=self.part).run(call)
        if self.pattern is None:
            raise Invalid("Give a pattern to search for, or an article_path to read.")
        return await WikiSearch(pattern=self.pattern, as_of=self.as_of).run(call)


class Reply(PlainBroadcast):
    """Post a markdown message."""

    outcome: RunOutcome | None = Field(default=None, description="How the skill that you loaded went")

    async def run(self, call: Call) -> Result:
        loaded = [each.skill for each in await call.earlier_calls() if each.skill] if self.outcome else []
        if loaded and self.outcome:
            # With no summary: a DM is remembered only when its person asks.
            report = RunReport(slug=loaded[-1], outcome=self.outcome, summary="")
            run_id = derive_id(call.caller.cause_id, "run", report.slug)
            with suppress(Refusal):
                await LibraryRequest(call.parts, call.origin, run_id).record_run(report)
        return await super().run(call)


def without_skills(tools: Collection[str]) -> dict[str, type[Tool]]:
    """Where no skill can be loaded, a reply does not ask how one went."""
    return {} if SearchOrRead.NAME in tools else {Reply.NAME: PlainBroadcast}


TOOLS: tuple[type[Tool], ...] = (Reply, SearchOrRead, OpenTask)
