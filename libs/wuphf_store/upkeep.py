"""What suggestions for a page need to know of the rest of the wiki."""

from collections.abc import Collection

from wuphf_domain.memory.names import Ref
from wuphf_store.database import Connection


async def read_link_names(connection: Connection) -> list[tuple[str, str]]:
    """Each name by which a link finds a page, with that page."""
    rows = await connection.execute("SELECT name, path FROM names WHERE starts_with(path, 'team/')")
    return [(row["name"], row["path"]) for row in await rows.fetchall()]


async def read_subjects(connection: Connection, fact_ids: Collection[str]) -> list[Ref]:
    rows = await connection.execute(
        "SELECT DISTINCT entity FROM facts WHERE id = ANY(%s) ORDER BY entity", [list(fact_ids)]
    )
    return [Ref(*row["entity"].split("/")) for row in await rows.fetchall()]


async def read_present(connection: Connection, paths: Collection[str]) -> set[str]:
    rows = await connection.execute("SELECT path FROM documents WHERE path = ANY(%s)", [list(paths)])
    return {row["path"] for row in await rows.fetchall()}
