"""Pages."""

from typing import Annotated

from fastapi import APIRouter, BackgroundTasks, Query
from fastapi.responses import PlainTextResponse
from pydantic import BaseModel, Field

from wuphf_broker.api.bodies import Body
from wuphf_broker.api.dependencies import AsCommand, WithParts
from wuphf_broker.api.reader import AsReader
from wuphf_broker.articles import Article, read_article
from wuphf_broker.readership import note_read
from wuphf_domain.text import Text, decode
from wuphf_domain.wiki.contents import contents_page
from wuphf_domain.wiki.imports import Import, Imported, import_write, outcome
from wuphf_domain.wiki.paths import DocumentKind, is_markdown
from wuphf_domain.wiki.search import Document
from wuphf_domain.wiki.writes import PageMode, Written, write_page

router = APIRouter(tags=["wiki"])


class PageWrite(Body):
    path: Text = Field(description="Under team/, ending in .md")
    content: Text
    mode: PageMode = "create"
    commit_message: Text = ""
    expected_sha: str | None = Field(
        default=None,
        pattern='^"?[0-9a-fA-F]{7,40}"?$',
        description="The ETag that was read, or a commit that had that version",
    )


class Shelf(BaseModel):
    type: list[DocumentKind] = ["page"]
    under: Text = ""


class Catalog(BaseModel):
    articles: list[Document]


@router.post("/wiki/write")
async def write(page: PageWrite, command: AsCommand, parts: WithParts) -> Written:
    """Answers once the commit is on disk and the file is in the work tree."""
    expected = page.expected_sha.strip('"').lower() if page.expected_sha else None
    change = write_page(command.actor, page.path, page.content, page.mode, page.commit_message, expected)
    return (await command.write(parts, change, page)).written(page.path)


@router.get("/wiki/read", response_class=PlainTextResponse)
async def read(
    path: Text, reader: AsReader, afterwards: BackgroundTasks, parts: WithParts
) -> PlainTextResponse:
    """A markdown file's text, or any other file's bytes. Its version is the `ETag`."""
    file = await parts.wiki.read(reader.path(path))
    afterwards.add_task(note_read, parts, reader.actor, path)
    body = decode(file.content) if is_markdown(path) else file.content
    return PlainTextResponse(body, headers={"ETag": f'"{file.version}"', "Cache-Control": "no-store"})


@router.get("/wiki/article")
async def article(path: Text, reader: AsReader, afterwards: BackgroundTasks, parts: WithParts) -> Article:
    """A page with all that is known about it."""
    found = await read_article(parts, reader.path(path))
    afterwards.add_task(note_read, parts, reader.actor, path)
    backlinks = [each for each in found.backlinks if reader.sees_path(each.path)]
    links = {words: target for words, target in found.links.items() if reader.sees_path(target)}
    return found.model_copy(update={"backlinks": backlinks, "links": links})


@router.get("/wiki/list", response_class=PlainTextResponse)
async def contents(parts: WithParts) -> str:
    """The catalog of pages in markdown, as lint commits it to index/all.md."""
    return contents_page(await parts.wiki.catalog(["page"], ""))


@router.get("/wiki/catalog")
async def catalog(shelf: Annotated[Shelf, Query()], reader: AsReader, parts: WithParts) -> Catalog:
    documents = await parts.wiki.catalog(shelf.type, shelf.under)
    return Catalog(articles=[each for each in documents if reader.sees_path(each.path)])


@router.post("/wiki/import")
async def import_files(files: Import, command: AsCommand, parts: WithParts) -> Imported:
    """Add files byte for byte, in one commit."""
    return outcome(files, await command.write(parts, import_write(files, command.actor), files))
