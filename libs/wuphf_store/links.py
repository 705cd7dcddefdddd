"""Links are kept as they are written, and resolved when they are read: a new page changes where they lead."""

from collections.abc import Collection

from wuphf_domain.memory.graph import Backlink
from wuphf_domain.wiki.links import Resolver
from wuphf_store.database import Connection


async def names_of_files(connection: Connection, paths: Collection[str]) -> set[str]:
    rows = await connection.execute("SELECT name FROM names WHERE path = ANY(%s)", [list(paths)])
    return {row["name"] for row in await rows.fetchall()}


async def resolver_for(connection: Connection, names: Collection[str]) -> Resolver:
    rows = await connection.execute("SELECT name, path FROM names WHERE name = ANY(%s)", [list(names)])
    return Resolver((row["name"], row["path"]) for row in await rows.fetchall())


async def read_leads(connection: Connection, path: str) -> dict[str, str]:
    """By what a page's links say, the files that they lead to."""
    rows = await connection.execute(
        "SELECT DISTINCT name, target, is_wikilink FROM links WHERE path = %s", [path]
    )
    links = await rows.fetchall()
    resolver = await resolver_for(connection, {link["name"] for link in links})
    leads = {
        link["target"]: resolver.resolve(link["target"], path, is_wikilink=link["is_wikilink"])
        for link in links
    }
    return {target: lead for target, lead in leads.items() if lead}


async def read_backlinks(connection: Connection, path: str) -> list[Backlink]:
    names = await names_of_files(connection, [path])
    resolver = await resolver_for(connection, names)
    rows = await connection.execute(
        "SELECT links.*, title FROM links JOIN documents USING (path) "
        "WHERE name = ANY(%s) ORDER BY path, line",
        [list(names)],
    )
    backlinks: dict[str, Backlink] = {}
    for row in await rows.fetchall():
        page = row["path"]
        if page != path and resolver.resolve(row["target"], page, is_wikilink=row["is_wikilink"]) == path:
            backlinks.setdefault(page, Backlink(path=page, title=row["title"], line=row["line"]))
    return list(backlinks.values())
