"""Chat, by channel."""

from collections.abc import Mapping, Sequence

from psycopg.types.json import Jsonb

from wuphf_domain.office.messages import Message, Reacted, Thread
from wuphf_domain.office.roster import OWNER, SYSTEM
from wuphf_store.database import Connection

LAST_ID = 2**63 - 1
# As a thread: the messages that are in none.
CHANNEL_ITSELF = 0

_REACTIONS = """(
    SELECT coalesce(jsonb_agg(jsonb_build_object('emoji', emoji, 'from', sender) ORDER BY sequence), '[]')
    FROM reactions WHERE message_id = messages.id
) AS reactions"""
# With its limit, this stays one look-up for each message, whatever the statistics say.
_THREAD = "LATERAL (SELECT * FROM threads WHERE (channel, id) = (messages.channel, messages.id) LIMIT 1)"
_ADD = """
    WITH added AS (
        INSERT INTO messages SELECT * FROM jsonb_populate_recordset(NULL::messages, %s)
        ON CONFLICT DO NOTHING RETURNING channel, id, timestamp, reply_to
    )
    INSERT INTO threads SELECT channel, reply_to, count(*), max(id), max(timestamp)
    FROM added WHERE reply_to IS NOT NULL GROUP BY channel, reply_to
    ON CONFLICT (channel, id) DO UPDATE SET
        reply_count = threads.reply_count + excluded.reply_count,
        last_reply_id = excluded.last_reply_id,
        last_reply_at = greatest(threads.last_reply_at, excluded.last_reply_at)"""
_MOST_UNREAD = 100
# `sight.is_shared_message`, in SQL.
_IS_COMMAND = rf"sender = '{OWNER}' AND content ~* '^\s*/[a-z0-9][a-z0-9-]*([\s:：]|$)'"
_SHARED = f"AND NOT (kind = 'message' AND (sender = '{SYSTEM}' OR {_IS_COMMAND}))"


async def add_messages(connection: Connection, messages: Sequence[Message]) -> None:
    if messages:
        await connection.execute(
            _ADD, [Jsonb([each.model_dump(mode="json", by_alias=False) for each in messages])]
        )


async def save_reaction(connection: Connection, reacted: Reacted, sequence: int) -> None:
    key = [reacted.message_id, reacted.emoji, reacted.sender]
    if reacted.is_taken_back:
        await connection.execute(
            "DELETE FROM reactions WHERE (message_id, emoji, sender) = (%s, %s, %s)", key
        )
    else:
        await connection.execute(
            "INSERT INTO reactions VALUES (%s, %s, %s, %s) ON CONFLICT DO NOTHING", [*key, sequence]
        )


async def read_messages(
    connection: Connection,
    channel: str,
    *,
    limit: int,
    thread: int | None = None,
    since_id: int | None = None,
    before_id: int | None = None,
    only_shared: bool = False,
) -> list[Message]:
    """Oldest first: the first `limit` after `since_id`, or else the newest. A thread has its start."""
    chosen = (
        "SELECT * FROM messages WHERE channel = %(channel)s AND id > %(since)s AND id < %(before)s {} "
        f"{_SHARED if only_shared else ''} "
        f"ORDER BY id {'DESC' if since_id is None else 'ASC'} LIMIT %(limit)s"
    )
    conditions = [""] if thread is None else ["AND coalesce(reply_to, 0) = %(thread)s", "AND id = %(thread)s"]
    found = " UNION ALL ".join(f"({chosen.format(condition)})" for condition in conditions)
    rows = await connection.execute(
        f"SELECT messages.*, coalesce(reply_count, 0) AS reply_count, last_reply_id, {_REACTIONS} "
        f"FROM ({found}) AS messages LEFT JOIN {_THREAD} AS thread ON true ORDER BY messages.id",
        {"channel": channel, "since": since_id or 0, "before": before_id or LAST_ID}
        | {"thread": thread, "limit": limit},
    )
    messages = list(map(Message.model_validate, await rows.fetchall()))
    return messages[-limit:] if since_id is None else messages[:limit]


async def count_unread(connection: Connection, seen: Mapping[str, int], reader: str) -> dict[str, int]:
    """By channel, the others' messages after the one that was seen last."""
    rows = await connection.execute(
        "SELECT name, (SELECT count(*) FROM (SELECT FROM messages WHERE channel = name AND id > last_seen "
        f"AND sender != %s {'' if reader == OWNER else _SHARED} LIMIT {_MOST_UNREAD}) AS unread) "
        "FROM unnest(%s::text[], %s::bigint[]) AS seen (name, last_seen)",
        [reader, list(seen), list(seen.values())],
    )
    return {row["name"]: row["count"] for row in await rows.fetchall()}


async def speakers_in(connection: Connection, channel: str, thread: int) -> list[str]:
    rows = await connection.execute(
        "SELECT DISTINCT sender FROM messages WHERE channel = %s AND (coalesce(reply_to, 0) = %s OR id = %s)",
        [channel, thread, thread],
    )
    return sorted(row["sender"] for row in await rows.fetchall())


async def has_spoken(connection: Connection, sender: str) -> bool:
    rows = await connection.execute("SELECT 1 FROM messages WHERE sender = %s LIMIT 1", [sender])
    return await rows.fetchone() is not None


async def read_threads(connection: Connection, channel: str, limit: int) -> list[Thread]:
    """The latest to have had a reply first."""
    rows = await connection.execute(
        "SELECT *, reply_count AS replies FROM ("
        " SELECT * FROM threads WHERE channel = %(channel)s ORDER BY last_reply_id DESC LIMIT %(limit)s"
        ") AS latest JOIN messages USING (channel, id) ORDER BY last_reply_id DESC",
        {"channel": channel, "limit": limit},
    )
    return [Thread.model_validate(row | {"first": row}) for row in await rows.fetchall()]
