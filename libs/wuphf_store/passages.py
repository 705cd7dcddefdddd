"""Keeping the entries of search. Each new one takes a ticket for its vector, in the same transaction."""

from collections.abc import Mapping, Sequence

from wuphf_domain.retrieval.entries import Entry
from wuphf_domain.retrieval.scope import EVERY_TYPE
from wuphf_store.database import Connection

# All but `mentions`, which is last and is only ever read by SQL.
COLUMNS = ", ".join(f"p.{name}" for name in Entry._fields[:-1])


async def replace_entries(connection: Connection, by_path: Mapping[str, Sequence[Entry]]) -> None:
    entries = [entry for of_file in by_path.values() for entry in of_file]
    # An artifact's date may have changed, which no id shows.
    await connection.execute(
        "DELETE FROM passages WHERE type = ANY(%s) AND path = ANY(%s) "
        "AND (type = 'artifact' OR id != ALL(%s::bigint[]))",
        [list(EVERY_TYPE), list(by_path), [entry.id for entry in entries]],
        prepare=False,
    )
    await add_entries(connection, entries)


async def add_entries(connection: Connection, entries: Sequence[Entry]) -> None:
    if not entries:
        return
    new = {entry.id: entry for entry in entries}
    there = await connection.execute(
        "SELECT id FROM passages WHERE id = ANY(%s::bigint[])", [list(new)], prepare=False
    )
    for row in await there.fetchall():
        del new[row["id"]]
    async with connection.cursor().copy(
        f"COPY passages ({', '.join(Entry._fields)}, digest) FROM STDIN"
    ) as copy:
        for entry in new.values():
            await copy.write_row((*entry[:-1], list(entry.mentions), entry.digest))
    await connection.execute("INSERT INTO unembedded (id) SELECT unnest(%s::bigint[])", [list(new)])
