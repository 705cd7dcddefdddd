"""Commands on who wakes, and whether anyone does."""

from wuphf_broker.commands.said import Handler, Said
from wuphf_broker.team import steering
from wuphf_broker.team.configuring import configure
from wuphf_domain.office.config import THE_LEAD
from wuphf_domain.office.roster import EVERYONE
from wuphf_domain.work.subjects import numbered


async def _focus(said: Said) -> str:
    await configure(said.parts, said.origin, {"collab": False, "one_on_one": None})
    return "Focus: you wake whom you name, or else the lead. Specialists reach each other through the lead."


async def _collab(said: Said) -> str:
    await configure(said.parts, said.origin, {"collab": True, "one_on_one": None})
    return "Collaboration: the lead hears all that you say, and agents wake whom they name. `/focus` ends it."


async def _one_on_one(said: Said) -> str:
    config = await configure(said.parts, said.origin, {"one_on_one": said.command.text or THE_LEAD})
    agent = (
        (await said.parts.aggregates.roster()).lead if config.one_on_one == THE_LEAD else config.one_on_one
    )
    return f"One on one: what you say in a channel wakes @{agent} alone. `/focus` ends it."


async def _pause(said: Said) -> str:
    switches = await steering.pause(said.parts, said.origin, said.id, said.command.text)
    who = ", ".join(switches.paused)
    return f"Paused: {who}. Turns under way finish, unless you `/cancel` them. `/resume` goes on."


async def _resume(said: Said) -> str:
    await steering.resume(said.parts, said.origin, said.command.text)
    return "Resumed. A budget that is used up still holds work back; `/doctor` lists what is held."


async def _cancel(said: Said) -> str:
    who, message = said.command.text, said.message
    if numbered("task", who):
        return f"To give a task up, write `/task cancel {who}`."
    place = () if who else (message.channel, message.reply_to)
    ended = await steering.cancel(said.parts, said.origin, said.id, who, *place)
    if not (ended.turns or ended.requests):
        return "Nothing was running or waiting." + (
            "" if who else " `/cancel all` looks beyond this conversation."
        )
    return f"Canceled. Turns: {ended.turns}. Requests: {ended.requests}."


async def _recover(said: Said) -> str:
    tasks = await steering.recover(said.parts, said.origin, said.id)
    return f"Trying again: {', '.join(task.id for task in tasks)}." if tasks else "No task needs recovering."


async def _reset(said: Said) -> str:
    await steering.cancel(said.parts, said.origin, said.id, EVERYONE)
    await steering.resume(said.parts, said.origin, EVERYONE)
    await _focus(said)
    return (
        "All turns and requests are canceled, nothing is paused, and the office is in focus. History is kept."
    )


async def _clear(_: Said) -> str:
    # The message itself is the mark at which a packet's history ends.
    return "Agents start afresh here. What was said stays in the history."


HANDLERS: dict[str, Handler] = {
    "focus": _focus,
    "collab": _collab,
    "1o1": _one_on_one,
    "pause": _pause,
    "resume": _resume,
    "cancel": _cancel,
    "recover": _recover,
    "reset": _reset,
    "clear": _clear,
}
