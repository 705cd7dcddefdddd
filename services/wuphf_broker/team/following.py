"""What follows from a change to a task, a request, a routine or an action. Each effect can be repeated."""

from datetime import UTC, datetime
from functools import partial

from wuphf_broker.actions.following import cancel_actions, follow_action, keep_outcome
from wuphf_broker.durables import FINISHED_TASKS, WORK_EVENTS
from wuphf_broker.parts import Parts
from wuphf_broker.sources import keep
from wuphf_broker.team.requests import cancel_requests, hold_task
from wuphf_broker.team.tasks import list_tasks
from wuphf_bus.consumers import consume, singly
from wuphf_bus.envelope import Origin, Recorded
from wuphf_bus.wakefulness import wakefulness
from wuphf_domain.actions.proposals import ActionChanged
from wuphf_domain.ids import derive_id
from wuphf_domain.office import desk
from wuphf_domain.office.messages import MessagePosted
from wuphf_domain.office.roster import DM_PREFIX, SYSTEM
from wuphf_domain.payloads import Payload
from wuphf_domain.work import course, requests, routines, task_notices
from wuphf_domain.work.plans import trust_of_plan
from wuphf_domain.work.requests import Request, RequestChanged
from wuphf_domain.work.routines import RoutineChanged
from wuphf_domain.work.tasks import Task, TaskChanged


async def follow_work(parts: Parts) -> None:
    async def on_event(event: Recorded[Payload]) -> None:
        origin, cause = event.envelope.effect_by(SYSTEM), event.envelope.id
        following = _Following(parts, origin, cause)
        match event.payload:
            case TaskChanged() as change:
                await _Following(parts, origin.within(change.task.trust), cause).task(change)
            case RequestChanged(request=request):
                await _Following(parts, origin.within(request.trust), cause).request(request)
            case ActionChanged() as moved:
                await follow_action(parts, cause, moved)
            case RoutineChanged(routine=routine, change="fired"):
                await following.say(routines.message_of(routine, await parts.aggregates.roster()))

    await consume(parts.bus, WORK_EVENTS, singly(on_event))


async def keep_finished_tasks(parts: Parts) -> None:
    """Apart from the notices, which must not wait for the wiki."""

    async def on_event(event: Recorded[Payload]) -> None:
        if isinstance(event.payload, ActionChanged):
            await keep_outcome(parts, event.envelope.id, event.payload)
        if not isinstance(change := event.payload, TaskChanged) or not change.is_advance:
            return
        # A DM is remembered only when its person asks.
        is_shared = not change.task.channel.startswith(DM_PREFIX)
        if change.task.status == "done" and is_shared and (await parts.config.current()).keeps_sources:
            origin, source = (
                event.envelope.effect_by(change.task.owner or SYSTEM),
                task_notices.as_source(change.task),
            )
            await keep(parts.wiki, origin, derive_id("source", event.envelope.id), source)

    await consume(parts.bus, FINISHED_TASKS, singly(on_event))


async def nudge_if_due(parts: Parts, origin: Origin, task_id: str) -> None:
    task = await parts.aggregates.task(task_id)
    if woke_at := wakefulness().woke_at():
        seconds = (await parts.config.current()).task_lease_seconds
        renew = partial(course.lease_after_sleep, woke_at=woke_at, seconds=seconds)
        task = await parts.aggregates.change_task(
            task.id, derive_id("slept", woke_at.isoformat()), renew, origin
        )
    if not task.lease_until or datetime.now(UTC) < task.lease_until:
        return
    agents = [task.next_to_act] if task.next_to_act else (await parts.aggregates.roster()).members
    desks = [await parts.aggregates.desk(agent) for agent in agents]
    if not any(wake.thread == task.thread_id for each in desks for wake in each.wakes):
        command_id = derive_id("lease", task.lease_until.isoformat())
        await parts.aggregates.change_task(
            task.id, command_id, partial(course.nudge, in_round=task.round), origin
        )


class _Following:
    def __init__(self, parts: Parts, origin: Origin, cause: str) -> None:
        self._parts = parts
        self._origin = origin
        self._cause = cause

    async def say(self, message: MessagePosted | None, *once_for: object) -> None:
        if message:
            await self._parts.bus.append(
                message, self._origin, once=derive_id("notice", *once_for or [self._cause])
            )

    async def task(self, change: TaskChanged) -> None:
        parts, task = self._parts, change.task
        if change.taken_from:
            end = partial(
                desk.cancel, is_meant=lambda wake: wake.thread == task.thread_id and bool(wake.begun_after)
            )
            await parts.aggregates.change_desk(change.taken_from, end, self._origin)
        await self.say(task_notices.notice_of(change, await parts.aggregates.roster()))
        if change.action == "create":
            # One may have ended between the look at it and this event.
            for dependency in [await parts.aggregates.task(each) for each in task.waiting_on]:
                await self._pass_on(dependency, task)
        elif change.action == "fail":
            await self._report_failure(task)
        elif task.is_over and change.action != "deliver":
            await self._wind_up(task)

    async def request(self, request: Request) -> None:
        wakes: str | None = request.agent
        if request.status == "pending":
            await hold_task(self._parts, self._origin, request)
        elif request.task:
            settle = partial(course.request_over, request=request)
            task = await self._parts.aggregates.change_task(request.task, self._cause, settle, self._origin)
            if task.blocked_by == "request":
                wakes = None
            elif task.status == "in_progress":
                wakes = task.owner
        await self.say(requests.notice_of(request, wakes))

    async def _wind_up(self, task: Task) -> None:
        parts = self._parts
        if task.status == "canceled":
            await cancel_requests(parts, self._origin, self._cause, lambda request: request.task == task.id)
            await cancel_actions(parts, self._origin, task.id)
        for dependent in await list_tasks(parts, ["blocked"], waiting_on=[task.id]):
            await self._pass_on(task, dependent)
        plan = await list_tasks(parts, plan=task.plan)
        is_for_a_task = await parts.aggregates.task_in(task.asked_in) is not None
        asker = _Following(parts, self._origin.within(trust_of_plan(plan)), self._cause)
        await asker.say(task_notices.plan_over(plan, is_for_a_task=is_for_a_task), task.plan, len(plan))

    async def _pass_on(self, dependency: Task, dependent: Task) -> None:
        if dependency.is_over:
            decide = partial(course.dependency_over, dependency=dependency)
            await self._parts.aggregates.change_task(dependent.id, dependency.id, decide, self._origin)

    async def _report_failure(self, task: Task) -> None:
        failed = await list_tasks(self._parts, ["blocked"], blocked_by="failure", owner=task.owner)
        failed = [each for each in failed if task_notices.fail_alike(each, task)]
        if failed and min(failed, key=lambda each: each.failed_at or each.created_at).id == task.id:
            await self.say(task_notices.incident(task))
