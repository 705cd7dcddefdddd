"""The catalog of pages, artifacts and notebooks."""

from collections.abc import Sequence

from wuphf_domain.wiki.search import Document
from wuphf_store.database import Connection


async def replace_documents(connection: Connection, paths: Sequence[str], by: Sequence[Document]) -> None:
    await connection.execute("DELETE FROM documents WHERE path = ANY(%s)", [list(paths)])
    async with connection.cursor().copy("COPY documents FROM STDIN") as copy:
        for each in by:
            await copy.write_row((each.path, each.type, each.title, each.version, each.occurred_at))


async def read_documents(connection: Connection, kinds: Sequence[str], under: str) -> list[Document]:
    rows = await connection.execute(
        "SELECT * FROM documents WHERE type = ANY(%s) AND starts_with(path, %s) ORDER BY path",
        [list(kinds), under],
    )
    return [Document.model_validate(row) for row in await rows.fetchall()]
