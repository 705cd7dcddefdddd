"""What follows an attempt: its reply or the reason for none, and the fate of its task. It can repeat."""

from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial

from wuphf_agent_runner.limits import say_once
from wuphf_agent_runner.parts import Parts
from wuphf_agent_runner.scene import Scene
from wuphf_domain.ids import derive_id
from wuphf_domain.office.desk import Desk, Ending, Turn, worth_saying
from wuphf_domain.office.messages import MessagePosted, chat_subject, compose, mentioned, notice, split_reply
from wuphf_domain.office.roster import SYSTEM
from wuphf_domain.work import course
from wuphf_domain.work.tasks import Task, TaskChanged
from wuphf_store.work import UNFINISHED, read_requests, read_tasks, work_rows

_KEPT = "I cannot answer just now, and will when I can. The owner has been told why."


async def conclude(parts: Parts, scene: Scene, ending: Ending, reply: str) -> None:
    turn, desk = scene.turn, await parts.aggregates.desk(scene.agent)
    if not desk.may_act(turn):
        return
    if ending.stop and ending.outcome == "held":
        await say_once(parts, ending.stop, turn.wake.channel, scene.origin)
        if turn.wake.by_person and not scene.post.is_private:
            # Only the owner is shown that notice.
            kept = compose(scene.roster, turn.wake.channel, scene.agent, _KEPT, reply_to=turn.wake.thread)
            await parts.bus.append(kept, scene.origin, once=derive_id(ending.stop.id, turn.id, "kept"))
    # A task's failure is told by its notice, once for all the tasks that fail alike.
    is_excuse = worth_saying(desk, turn, ending) and (turn.wake.by_person or not scene.post.is_on_task)
    if is_excuse:
        reply = f"I could not finish. {ending.problem}" if ending.outcome == "failed" else ending.problem
        if (ending.provider or ending.outcome == "no_model") and not scene.post.is_private:
            # A provider's fault can quote its settings, and only the owner is shown the office's notices.
            told = notice(*turn.wake.place, f"@{scene.agent}: {reply}")
            await parts.bus.append(
                told, replace(scene.origin, actor=SYSTEM), once=derive_id(turn.id, "fault")
            )
            reply = "I cannot answer just now. The owner has been told why."
    for number, part in enumerate(split_reply(reply)):
        message = compose(scene.roster, turn.wake.channel, scene.agent, part, reply_to=turn.wake.thread)
        message = message.model_copy(update={"tagged": ()}) if is_excuse else message
        await parts.bus.append(message, scene.origin, once=_reply_id(turn, number))
    if (task := scene.post.task) and (decide := await _follow_up(parts, scene, task, desk, ending, reply)):
        await parts.aggregates.change_task(task.id, derive_id(turn.id, "follow-up"), decide, scene.origin)


async def has_replied(parts: Parts, turn: Turn) -> bool:
    """Whether an earlier attempt got as far as posting its final text."""
    said = await parts.bus.history(chat_subject(turn.wake.channel), MessagePosted, turn.wake.begun_after or 0)
    return any(message.envelope.id == _reply_id(turn, 0) for message in said)


async def _follow_up(
    parts: Parts, scene: Scene, task: Task, desk: Desk, ending: Ending, reply: str
) -> Callable[[Task], TaskChanged | None] | None:
    """`task` is as the turn found it. If it has moved since, none of this changes it."""
    now = datetime.now(UTC)
    if task.status == "open":
        # It is due once every other agent that was offered it has had its turn.
        return partial(course.lease, in_round=task.round, until=now)
    if not scene.post.is_on_task:
        return None
    if ending.outcome in ("failed", "no_model"):
        return partial(course.fail, in_round=task.round, why=ending.problem, at=now)
    if ending.outcome != "done" or any(wake.place == scene.turn.wake.place for wake in desk.waiting):
        return None
    async with work_rows(parts.database, parts.bus) as rows:
        subtasks = await read_tasks(rows, UNFINISHED, asked_in=task.thread_id, created_by=scene.agent)
        requests = await read_requests(rows, only_pending=True)
    # Either ends in a wake. A subtask that waits for other tasks may wait for this one.
    if any(each.blocked_by != "dependencies" for each in subtasks) or any(
        (each.task, each.agent) == (task.id, scene.agent) for each in requests
    ):
        return None
    calls = await parts.aggregates.tool_calls(scene.agent, scene.turn)
    if subtasks or mentioned(scene.roster, reply) or any(call.woke_someone for call in calls):
        until = now + timedelta(seconds=scene.config.task_lease_seconds)
        return partial(course.lease, in_round=task.round, until=until)
    return partial(course.nudge, in_round=task.round)


def _reply_id(turn: Turn, part: int) -> str:
    return derive_id(turn.id, "reply", part)
