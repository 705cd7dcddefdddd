"""What falls due when. A timer is named after the subject whose event has set it."""

from datetime import datetime

from wuphf_store.database import Connection


async def set_deadline(connection: Connection, timer: str, due_at: datetime | None) -> None:
    await connection.execute("DELETE FROM deadlines WHERE timer = %s", [timer])
    if due_at:
        await connection.execute("INSERT INTO deadlines VALUES (%s, %s)", [timer, due_at])


async def due_timers(connection: Connection, now: datetime) -> dict[str, datetime]:
    rows = await connection.execute("SELECT * FROM deadlines WHERE due_at <= %s ORDER BY due_at", [now])
    return {row["timer"]: row["due_at"] for row in await rows.fetchall()}
