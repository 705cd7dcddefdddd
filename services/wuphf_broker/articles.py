"""A page, with who wrote it, who last knew about it, and what links to it."""

import asyncio

from pydantic import Field

from wuphf_broker.parts import Parts
from wuphf_broker.readership import last_known
from wuphf_domain.errors import Invalid
from wuphf_domain.memory.graph import Backlink
from wuphf_domain.memory.names import page_owner
from wuphf_domain.text import decode
from wuphf_domain.wiki.history import LISTED_COMMITS
from wuphf_domain.wiki.passages import title_of
from wuphf_domain.wiki.paths import is_markdown
from wuphf_domain.wiki.readership import LastKnown
from wuphf_store.links import read_backlinks, read_leads


class Article(LastKnown):
    path: str
    title: str
    content: str
    version: str
    commit_sha: str
    revisions: int = Field(description=f"Counted up to {LISTED_COMMITS}")
    contributors: list[str]
    backlinks: list[Backlink]
    links: dict[str, str] = Field(description="By what each says, the file that it leads to, if any")
    entity: str | None = Field(description="Whose page it is, as in people/mara-quill")


async def read_article(parts: Parts, path: str) -> Article:
    file = await parts.wiki.read(path)
    if not is_markdown(path):
        raise Invalid(f"'{path}' is not markdown. /wiki/read gives its bytes.")
    history, known = await asyncio.gather(parts.wiki.history(path, LISTED_COMMITS), last_known(parts, path))
    async with await parts.wiki.rows() as rows:
        backlinks, links = await read_backlinks(rows, path), await read_leads(rows, path)
    return Article(
        path=path,
        title=title_of(path, text := decode(file.content)),
        content=text,
        version=file.version,
        commit_sha=history.revisions[0].commit,
        revisions=len(history.revisions),
        contributors=list(dict.fromkeys(revision.author for revision in history.revisions)),
        backlinks=backlinks,
        links=links,
        entity=str(owner) if (owner := page_owner(path)) else None,
        **dict(known),
    )
