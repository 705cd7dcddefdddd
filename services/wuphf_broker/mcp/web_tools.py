"""Research."""

from pydantic import Field

from wuphf_broker.mcp.tool import Call, Result, Tool
from wuphf_broker.mcp.wiki_tools import WikiRead
from wuphf_broker.research.fetching import fetch
from wuphf_broker.research.pages import source_of
from wuphf_broker.research.web_search import search_web
from wuphf_broker.sources import keep
from wuphf_domain.limits import URL_CHARACTERS
from wuphf_domain.memory.models import as_data
from wuphf_domain.office import steps
from wuphf_domain.text import Text
from wuphf_domain.wiki.search import QueryText


class Fetch(Tool):
    """Read a public web page or PDF. It is kept in the wiki, under the path that you are to cite."""

    NAME = steps.FETCH

    url: Text = Field(max_length=URL_CHARACTERS)

    async def run(self, call: Call) -> Result:
        allowed = (await call.parts.config.current()).allowed_hosts
        source = await source_of(await fetch(self.url.strip(), allowed))
        kept = await keep(call.parts.wiki, call.origin, self.effect_id(call, source.text), source)
        read = await WikiRead(article_path=kept.path).run(call)
        return Result(read.text, f"fetched {source.url} as {kept.path}", kept.path)


class WebSearch(Tool):
    """Search the web. Fetch a page before you rely on it."""

    NAME = steps.WEB_SEARCH

    query: QueryText

    async def run(self, call: Call) -> Result:
        results = await search_web((await call.parts.config.current()).searxng_url, self.query)
        text = "\n".join(map(as_data, results)) or "Nothing found. Try other words."
        return Result(text, f'searched the web for "{self.query}": {len(results)} results')


TOOLS: tuple[type[Tool], ...] = (Fetch, WebSearch)
