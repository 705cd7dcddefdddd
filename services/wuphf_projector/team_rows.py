"""The rows that follow from the team's work: tasks, requests, routines, turns, and what they cost."""

from wuphf_bus.envelope import Recorded
from wuphf_domain.actions.proposals import ActionChanged
from wuphf_domain.memory.models import ModelAsked
from wuphf_domain.office.desk import DeskChanged, TurnEnded, TurnStarted
from wuphf_domain.office.steps import ToolCalled
from wuphf_domain.payloads import Payload
from wuphf_domain.work.requests import RequestChanged
from wuphf_domain.work.routines import RoutineChanged
from wuphf_domain.work.tasks import TaskChanged
from wuphf_store import turns, work
from wuphf_store.database import Connection
from wuphf_store.deadlines import set_deadline
from wuphf_store.spending import add_spending


async def add_team_rows(connection: Connection, event: Recorded[Payload]) -> None:
    payload, sequence, at = event.payload, event.sequence, event.envelope.time
    match payload:
        case TaskChanged(task=task):
            await work.save_task(connection, task)
            await set_deadline(connection, payload.subject, task.lease_until)
            if payload.is_advance:
                await turns.save_advance(connection, event.envelope.correlationid, sequence)
        case RequestChanged(request=request):
            await work.save_request(connection, request, sequence)
        case ActionChanged(action=action):
            await work.save_action(connection, action, sequence)
        case RoutineChanged(routine=routine):
            await work.save_routine(connection, routine)
            await set_deadline(connection, payload.subject, routine.next_at)
        case ToolCalled(channel=channel) if channel:
            await turns.add_call(connection, payload, sequence)
        case ModelAsked(asker=job, usage=usage, is_background=is_background):
            await add_spending(connection, sequence, at, usage, job=job, is_background=is_background)
        case TurnStarted(desk=desk):
            await turns.add_turn(connection, payload, sequence, at)
            await set_deadline(connection, payload.subject, desk.due_at)
        case TurnEnded(desk=desk, ending=ending):
            await turns.save_ending(connection, payload, sequence, at)
            await set_deadline(connection, payload.subject, desk.due_at)
            if ending.provider:
                await add_spending(connection, sequence, at, ending.usage, agent=desk.agent, task=ending.task)
        case DeskChanged(desk=desk):
            await set_deadline(connection, payload.subject, desk.due_at)
