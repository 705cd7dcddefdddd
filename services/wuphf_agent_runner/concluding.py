"""What follows an attempt: its reply or the reason for none, and the fate of its task. It can repeat."""

from datetime import UTC, datetime, timedelta
from functools import partial

from wuphf_agent_runner.limits import say_once
from wuphf_agent_runner.parts import Parts
from wuphf_agent_runner.scene import Scene
from wuphf_domain.ids import derive_id
from wuphf_domain.office.desk import Desk, Ending, Turn, worth_saying
from wuphf_domain.office.messages import MessagePosted, chat_subject, compose, mentioned, split_reply
from wuphf_domain.work import course
from wuphf_domain.work.subjects import WORK_SUBJECTS
from wuphf_domain.work.tasks import Task
from wuphf_store.work import UNFINISHED, read_tasks


async def conclude(parts: Parts, scene: Scene, ending: Ending, reply: str) -> None:
    turn, desk = scene.turn, await parts.aggregates.desk(scene.agent)
    if not desk.may_act(turn):
        return
    if ending.stop:
        await say_once(parts, ending.stop, turn.wake.channel, scene.origin)
    # A task's failure is told by its notice, once for all the tasks that fail alike.
    is_excuse = worth_saying(desk, turn, ending) and (turn.wake.by_person or not scene.post.is_on_task)
    if is_excuse:
        reply = f"I could not finish. {ending.problem}" if ending.outcome == "failed" else ending.problem
    for number, part in enumerate(split_reply(reply)):
        message = compose(scene.roster, turn.wake.channel, scene.agent, part, reply_to=turn.wake.thread)
        message = message.model_copy(update={"tagged": ()}) if is_excuse else message
        await parts.bus.append(message, scene.origin, once=_reply_id(turn, number))
    if scene.post.task and scene.post.is_on_task:
        await _follow_up(parts, scene, scene.post.task, desk, ending, reply)


async def has_replied(parts: Parts, turn: Turn) -> bool:
    """Whether an earlier attempt got as far as posting its final text."""
    said = await parts.bus.history(chat_subject(turn.wake.channel), MessagePosted, turn.wake.begun_after or 0)
    return any(message.envelope.id == _reply_id(turn, 0) for message in said)


async def _follow_up(parts: Parts, scene: Scene, task: Task, desk: Desk, ending: Ending, reply: str) -> None:
    """`task` is as the turn found it. If it has moved since, none of this changes it."""
    if ending.outcome in ("failed", "no_model"):
        decide = partial(course.fail, in_round=task.round, why=ending.problem, at=datetime.now(UTC))
    elif ending.outcome != "done" or await _will_be_woken(parts, scene, task, desk):
        return
    elif mentioned(scene.roster, reply) or any(
        call.woke_someone for call in await parts.aggregates.tool_calls(scene.agent, scene.turn)
    ):
        until = datetime.now(UTC) + timedelta(seconds=scene.config.task_lease_seconds)
        decide = partial(course.lease, in_round=task.round, until=until)
    else:
        decide = partial(course.nudge, in_round=task.round)
    await parts.aggregates.change_task(task.id, derive_id(scene.turn.id, "follow-up"), decide, scene.origin)


async def _will_be_woken(parts: Parts, scene: Scene, task: Task, desk: Desk) -> bool:
    if any(wake.place == scene.turn.wake.place for wake in desk.waiting):
        return True
    async with parts.rows(await parts.bus.last_sequence(WORK_SUBJECTS)) as rows:
        return bool(await read_tasks(rows, UNFINISHED, asked_in=task.thread_id, created_by=scene.agent))


def _reply_id(turn: Turn, part: int) -> str:
    return derive_id(turn.id, "reply", part)
