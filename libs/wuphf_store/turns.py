"""Each attempt at a turn, with its tool calls. A chain is all that descends from one message."""

from datetime import datetime

from wuphf_domain.office.desk import TurnEnded, TurnStarted
from wuphf_domain.office.steps import ToolCalled
from wuphf_domain.office.turn_log import LoggedTurn
from wuphf_store.database import Connection

_LATEST_ATTEMPT = "SELECT max(started) FROM turns WHERE id = %(turn)s AND started < %(sequence)s"


async def add_turn(connection: Connection, event: TurnStarted, sequence: int, at: datetime) -> None:
    turn = event.turn
    await connection.execute(
        "INSERT INTO turns VALUES (%s, %s, %s, %s, %s, %s, %s) ON CONFLICT DO NOTHING",
        [
            sequence,
            turn.id,
            turn.attempt,
            event.desk.agent,
            turn.wake.correlation_id,
            turn.wake.model_dump_json(),
            at,
        ],
    )


async def save_ending(connection: Connection, event: TurnEnded, sequence: int, at: datetime) -> None:
    await connection.execute(
        "UPDATE turns SET ended = %(sequence)s, ended_at = %(at)s, ending = %(ending)s "
        f"WHERE started = ({_LATEST_ATTEMPT})",
        {"turn": event.turn.id, "sequence": sequence, "at": at, "ending": event.ending.model_dump_json()},
    )


async def add_call(connection: Connection, call: ToolCalled, sequence: int) -> None:
    await connection.execute(
        "INSERT INTO tool_calls SELECT %(sequence)s, max, %(tool)s, %(ok)s, %(summary)s "
        f"FROM ({_LATEST_ATTEMPT}) AS attempt WHERE max IS NOT NULL ON CONFLICT DO NOTHING",
        {"turn": call.turn_id, "sequence": sequence, **call.model_dump(include={"tool", "ok", "summary"})},
    )


async def save_advance(connection: Connection, chain: str, sequence: int) -> None:
    await connection.execute(
        "INSERT INTO advances VALUES (%s, %s) ON CONFLICT (chain) DO UPDATE SET sequence = excluded.sequence",
        [chain, sequence],
    )


async def turns_since_advance(connection: Connection, chain: str, turn_id: str, before: int) -> int:
    """Other turns that are running, or in which a model has spoken."""
    rows = await connection.execute(
        """
        SELECT count(DISTINCT id) FROM turns
        WHERE chain = %(chain)s AND id <> %(turn)s AND started < %(before)s
        AND started > coalesce((SELECT sequence FROM advances WHERE chain = %(chain)s), 0)
        AND (
            ending IS NULL OR ending->>'outcome' = 'done'
            OR (ending->'usage'->>'output_tokens')::bigint > 0
            OR EXISTS (SELECT FROM tool_calls WHERE turn = started)
        )""",
        {"chain": chain, "turn": turn_id, "before": before},
    )
    return int((await rows.fetchall())[0]["count"])


async def read_turns(
    connection: Connection,
    *,
    limit: int,
    agent: str | None = None,
    thread: int | None = None,
    chain: str | None = None,
) -> list[LoggedTurn]:
    """The newest, oldest first."""
    rows = await connection.execute(
        "SELECT *, (SELECT coalesce(jsonb_agg(tool_calls ORDER BY sequence), '[]') FROM tool_calls "
        "WHERE turn = started) AS calls FROM turns WHERE (%(agent)s::text IS NULL OR agent = %(agent)s) "
        "AND (%(thread)s::text IS NULL OR wake->>'thread' = %(thread)s) "
        "AND (%(chain)s::text IS NULL OR chain = %(chain)s) ORDER BY started DESC LIMIT %(limit)s",
        {"agent": agent, "thread": thread and str(thread), "chain": chain, "limit": limit},
    )
    return [LoggedTurn.model_validate(row) for row in reversed(await rows.fetchall())]
