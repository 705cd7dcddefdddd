"""Commands on tasks, requests, routines and policies."""

from dataclasses import replace
from functools import partial

from wuphf_broker.commands.said import Handler, Said, listed
from wuphf_broker.team import repos, requests, routines, tasks
from wuphf_domain.errors import Unavailable
from wuphf_domain.office import handbook
from wuphf_domain.office.command_words import draft_in, move_in, schedule_in
from wuphf_domain.office.commands import Command
from wuphf_domain.text import one_line
from wuphf_domain.wiki.markdown import as_plain_text
from wuphf_domain.work.plans import Commission
from wuphf_domain.work.requests import answer_in
from wuphf_domain.work.subjects import numbered
from wuphf_domain.work.telling import request_line, routine_line, routine_set, task_in_full, task_line
from wuphf_store.work import UNFINISHED

_LISTED = 50


async def _tasks(said: Said) -> str:
    found = await tasks.list_tasks(
        said.parts, () if said.command.text.lower() == "all" else UNFINISHED, _LISTED + 1
    )
    more = (
        f"\n\nThese are the newest {_LISTED}. `wuphf task list` shows more." if len(found) > _LISTED else ""
    )
    return listed(map(task_line, found[-_LISTED:]), "No tasks. `/task new TITLE` opens one.") + more


async def _task(said: Said) -> str:
    parts, origin, message = said.parts, said.origin, said.message
    action, rest = said.command.action()
    if action in ("new", "create", "start") and rest:
        commission = Commission(said.id, origin.actor, message.channel, message.reply_to, message.timestamp)
        [task] = await tasks.open_tasks(parts, origin, commission, [draft_in(rest)])
        return f"Opened {task_line(task)}."
    if action == "list":
        return await _tasks(replace(said, command=Command("tasks", rest)))
    if (action == "show" and rest) or (numbered("task", action) and not rest):
        return task_in_full(await parts.aggregates.task(rest or action))
    if action in ("merge", "pr") and rest:
        try:
            task = await repos.deliver(parts, origin, rest, "merge" if action == "merge" else "pull_request")
        except Unavailable as fault:
            # Tried again unasked, it might land hours later.
            return f"{fault.message} It is safe to give the command again."
        return f"{task.id}: {task.delivered}"
    if (order := move_in(action, rest)) is None:
        raise said.command.misused()
    task = await tasks.move_task(
        parts, origin, said.id, order.id, order.move, note=order.note, assignee=order.owner
    )
    return task_line(task)


async def _requests(said: Said) -> str:
    pending = await requests.list_requests(said.parts, limit=_LISTED)
    return listed(map(request_line, pending), "Nothing waits for you.")


async def _answer(said: Said) -> str:
    typed, answer = said.command.words(2)
    if not answer:
        raise said.command.misused()
    request = await said.parts.aggregates.request(typed)
    choice, text = answer_in(request, answer)
    await requests.answer_request(said.parts, said.origin, said.id, request.id, choice, text)
    return (
        ""
        if (request.channel, request.thread_id) == (said.message.channel, said.message.reply_to)
        else "Answered."
    )


async def _policies(said: Said) -> str:
    change = partial(said.parts.aggregates.change_handbook, origin=said.origin)
    match said.command.action():
        case "" | "list", "":
            book = await said.parts.aggregates.handbook()
        case "add", rule:
            book = await change(partial(handbook.add_policy, policy=handbook.policy_saying(rule)))
        case "remove", policy_id:
            book = await change(partial(handbook.remove_policy, policy_id=policy_id))
        case _:
            raise said.command.misused()
    return listed(
        (f"{each.id}: {each.rule}" for each in book.policies), "No policies. `/policies add RULE` adds one."
    )


async def _calendar(said: Said) -> str:
    parts = said.parts
    match said.command.action():
        case "" | "list", "":
            return listed(
                map(routine_line, await routines.list_routines(parts)),
                "No routines. `/help` shows how to add one.",
            )
        case "add", words if schedule := schedule_in(
            words, said.message.channel, await parts.config.current()
        ):
            return routine_set(await routines.set_routine(parts, said.origin, schedule))
        case "remove", name:
            return f"Removed {(await routines.remove_routine(parts, said.origin, name)).name}."
        case _:
            raise said.command.misused()


async def _threads(said: Said) -> str:
    lines = (
        f"{each.first.id}: {as_plain_text(one_line(each.first.content, 100))} (replies: {each.replies})"
        for each in await said.parts.chat.threads(said.message.channel, 20)
    )
    return listed(lines, "No threads here.")


HANDLERS: dict[str, Handler] = {
    "tasks": _tasks,
    "task": _task,
    "requests": _requests,
    "answer": _answer,
    "policies": _policies,
    "calendar": _calendar,
    "threads": _threads,
}
