"""Tasks, requests, routines and actions, each as its last event has left it."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from psycopg.types.json import Jsonb

from wuphf_bus.bus import Bus
from wuphf_domain.actions.proposals import Action
from wuphf_domain.work.requests import Request
from wuphf_domain.work.routines import Routine
from wuphf_domain.work.subjects import WORK_SUBJECTS
from wuphf_domain.work.tasks import Status, Task
from wuphf_store.database import Connection, Database
from wuphf_store.positions import having_seen

UNFINISHED: tuple[Status, ...] = ("open", "in_progress", "review", "blocked")


@asynccontextmanager
async def work_rows(database: Database, bus: Bus, also_through: int = 0) -> AsyncIterator[Connection]:
    """A transaction on rows that hold every task, request, routine and action so far."""
    async with having_seen(database, max(also_through, await bus.last_sequence(WORK_SUBJECTS))) as rows:
        yield rows


async def save_task(connection: Connection, task: Task) -> None:
    await connection.execute(
        "INSERT INTO tasks VALUES (%s, %s, %s, %s) "
        "ON CONFLICT (thread_id) DO UPDATE SET status = excluded.status, task = excluded.task",
        [task.thread_id, task.channel, task.status, task.model_dump_json()],
    )


async def read_tasks(
    connection: Connection, statuses: Sequence[Status] = (), limit: int | None = None, **fields: object
) -> list[Task]:
    """Oldest first: the newest `limit` that have these fields. A list matches any that holds its items."""
    rows = await connection.execute(
        "SELECT task FROM tasks WHERE task @> %(fields)s "
        f"{'AND status = ANY(%(statuses)s)' if statuses else ''} "
        "ORDER BY thread_id DESC LIMIT %(limit)s",
        {"fields": Jsonb(fields), "statuses": list(statuses), "limit": limit},
    )
    return [Task.model_validate(row["task"]) for row in reversed(await rows.fetchall())]


async def save_request(connection: Connection, request: Request, sequence: int) -> None:
    await connection.execute(
        "INSERT INTO requests VALUES (%s, %s, %s, %s) "
        "ON CONFLICT (id) DO UPDATE SET status = excluded.status, request = excluded.request",
        [request.id, sequence, request.status, request.model_dump_json()],
    )


async def read_requests(
    connection: Connection, *, only_pending: bool, limit: int | None = None
) -> list[Request]:
    rows = await connection.execute(
        "SELECT request FROM requests WHERE status = 'pending' OR NOT %s ORDER BY opened DESC LIMIT %s",
        [only_pending, limit],
    )
    return [Request.model_validate(row["request"]) for row in reversed(await rows.fetchall())]


async def save_routine(connection: Connection, routine: Routine) -> None:
    await connection.execute("DELETE FROM routines WHERE name = %s", [routine.name])
    if not routine.is_removed:
        await connection.execute(
            "INSERT INTO routines VALUES (%s, %s)", [routine.name, routine.model_dump_json()]
        )


async def read_routines(connection: Connection) -> list[Routine]:
    rows = await connection.execute("SELECT routine FROM routines ORDER BY name")
    return [Routine.model_validate(row["routine"]) for row in await rows.fetchall()]


async def save_action(connection: Connection, action: Action, sequence: int) -> None:
    await connection.execute(
        "INSERT INTO actions VALUES (%s, %s, %s, %s) "
        "ON CONFLICT (id) DO UPDATE SET is_open = excluded.is_open, action = excluded.action",
        [action.id, sequence, action.is_open, action.model_dump_json()],
    )


async def read_actions(connection: Connection, *, only_open: bool, limit: int | None = None) -> list[Action]:
    rows = await connection.execute(
        f"SELECT action FROM actions {'WHERE is_open' if only_open else ''} ORDER BY opened DESC LIMIT %s",
        [limit],
    )
    return [Action.model_validate_json(row["action"]) for row in reversed(await rows.fetchall())]
