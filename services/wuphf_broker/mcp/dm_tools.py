"""A DM has four tools, so some of them differ from their namesakes in the office."""

from pydantic import Field

from wuphf_broker.mcp.chat_tools import BroadcastInDm
from wuphf_broker.mcp.search_tools import WikiSearch
from wuphf_broker.mcp.task_tools import OpenTask
from wuphf_broker.mcp.tool import Call, Result, Tool
from wuphf_broker.mcp.wiki_tools import WikiRead
from wuphf_domain.errors import Invalid
from wuphf_domain.memory.rows import Moment
from wuphf_domain.office import steps
from wuphf_domain.text import Text
from wuphf_domain.wiki.search import QueryText


class SearchOrRead(Tool):
    """Search the wiki with a pattern of words, or read the file at an article_path."""

    NAME = steps.WIKI_SEARCH

    pattern: QueryText | None = None
    as_of: Moment | None = Field(default=None, description="What held on this date, if not now")
    article_path: Text | None = None
    part: int = Field(default=1, ge=1, description="Of a long file")

    async def run(self, call: Call) -> Result:
        if self.article_path:
            return await WikiRead(article_path=self.article_path, part=self.part).run(call)
        if self.pattern is None:
            raise Invalid("Give a pattern to search for, or an article_path to read.")
        return await WikiSearch(pattern=self.pattern, as_of=self.as_of).run(call)


TOOLS: tuple[type[Tool], ...] = (BroadcastInDm, SearchOrRead, OpenTask)
