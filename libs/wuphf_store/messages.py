"""Chat, by channel."""

from collections.abc import Sequence

from wuphf_domain.office.messages import Message
from wuphf_domain.operations import Positions
from wuphf_store.database import Connection, Database
from wuphf_store.positions import once_caught_up

LAST_ID = 2**63 - 1


async def add_messages(connection: Connection, messages: Sequence[Message]) -> None:
    await connection.cursor().executemany(
        "INSERT INTO messages VALUES (%s, %s, %s, %s, %s, %s) ON CONFLICT DO NOTHING",
        [(m.channel, m.id, m.sender, m.content, list(m.tagged), m.timestamp) for m in messages],
    )


async def read_messages(
    database: Database,
    channel: str,
    *,
    having_seen: int,
    limit: int,
    since_id: int | None = None,
    before_id: int | None = None,
) -> list[Message]:
    """Oldest first: the first `limit` after `since_id`, or else the newest.

    Waits until the rows hold the sequence `having_seen`, so that a caller reads what it wrote.
    """

    async def is_far_enough(positions: Positions) -> bool:
        return positions.office >= having_seen

    direction = "DESC" if since_id is None else "ASC"
    async with once_caught_up(database, is_far_enough) as connection:
        rows = await connection.execute(
            "SELECT * FROM messages WHERE channel = %s AND id > %s AND id < %s "
            f"ORDER BY id {direction} LIMIT %s",
            [channel, since_id or 0, before_id or LAST_ID, limit],
        )
        return sorted(map(Message.model_validate, await rows.fetchall()), key=lambda message: message.id)
