"""Commands on members, channels and settings."""

import json
from functools import partial
from typing import Any

from wuphf_broker.commands.connecting import connect
from wuphf_broker.commands.said import Handler, Said, listed
from wuphf_broker.team.configuring import check_model, configure
from wuphf_broker.team.staff import change_channel, change_member, hire_pack
from wuphf_broker.team.usage import usage_report
from wuphf_config.document import ConfigFile
from wuphf_config.pack_files import pack_lines
from wuphf_domain.errors import Invalid, Unavailable
from wuphf_domain.office.commands import help_text
from wuphf_domain.office.config import Config, checked, key_named, model_key
from wuphf_domain.office.roster import Member
from wuphf_domain.office.runtimes import PROVIDER_KINDS
from wuphf_domain.office.staffing import ChannelOrder, MemberOrder, PresenceOrder


async def _agent(said: Said) -> str:
    parts, (action, name, rest) = said.parts, said.command.words(3)
    order = partial(MemberOrder, request_id=said.id, slug=name.removeprefix("@").lower())
    match action.lower(), rest.split():
        case "" | "list", []:
            members = (await parts.aggregates.roster()).members.values()
            return listed(map(_member_line, members), "No members.")
        case "add", [_, *_]:
            change = order(action="create", fields={"role": rest})
        case "enable" | "disable" as state, [] if name:
            change = order(action="update", fields={"disabled": state == "disable"})
        case "open" | "close" as state, [] if name:
            change = order(action="update", fields={"hears_outsiders": state == "open"})
        case "model", [kind, *model] if len(model) < 2:
            provider = {} if kind == "default" else {"kind": kind.lower(), "model": "".join(model)}
            change = order(action="update", fields={"provider": provider})
        case "remove", [] if name:
            return f"Removed @{(await change_member(parts, said.origin, order(action='remove'))).slug}."
        case _:
            raise said.command.misused()
    return _member_line(await change_member(parts, said.origin, change))


async def _channel(said: Said) -> str:
    action, name = said.command.action()
    slug, order = name.lstrip("#@").lower(), dict[str, Any](request_id=said.id)
    if action in ("", "list"):
        rooms = list((await said.parts.aggregates.roster()).rooms.values())
    elif action == "remove" and slug:
        await change_channel(said.parts, said.origin, ChannelOrder(action="remove", slug=slug, **order))
        return f"Removed #{slug}."
    elif action == "add" and slug:
        rooms = [
            await change_channel(said.parts, said.origin, ChannelOrder(action="create", slug=slug, **order))
        ]
    elif action in ("invite", "kick") and slug:
        order |= {"action": "add" if action == "invite" else "remove", "channel": said.message.channel}
        rooms = [await change_channel(said.parts, said.origin, PresenceOrder(slug=slug, **order))]
    else:
        raise said.command.misused()
    return listed((f"#{room.slug}: {', '.join(room.members)}" for room in rooms), "No channels.")


async def _init(said: Said) -> str:
    if name := said.command.text:
        hired = await hire_pack(said.parts, said.origin, said.id, name)
        return listed(map(_member_line, hired), "The office has all of that pack's members.")
    packs = pack_lines(said.parts.home)
    return f"{listed(packs, '')}\n\n`/init PACK` adds the members of one."


async def _provider(said: Said) -> str:
    typed, model = said.command.words(2)
    config = await said.parts.config.current()
    if typed:
        kind = checked({"llm_provider": typed}).llm_provider
        models = {model_key(kind): model} if model and kind != "none" else {}
        config = await configure(said.parts, said.origin, {"llm_provider": kind, **models})
    runtime = config.runtime(config.llm_provider)
    choices = "`/doctor` checks it." if typed else f"There are: {', '.join(PROVIDER_KINDS)}."
    return f"Agents run on {runtime.kind}{f' ({runtime.model})' if runtime.model else ''}. {choices}"


async def _config(said: Said) -> str:
    action, key, value = said.command.words(3)
    match action.lower():
        case "":
            shown, usual = (await said.parts.config.current()).shown(), Config().shown()
            lines = (_setting(name, shown) for name in shown if shown[name] != usual[name])
            return f"{listed(lines, 'Every setting has its default.')}\n\n`wuphf config` shows them all."
        case "set" if value:
            config = await configure(said.parts, said.origin, {key: value})
        case "unset" if key and not value:
            config = await configure(said.parts, said.origin, {key: None})
        case name if not key or name == "get":
            config, key = await said.parts.config.current(), key or action
        case _:
            raise said.command.misused()
    return _setting(key_named(key), config.shown())


async def _usage(said: Said) -> str:
    return listed((await usage_report(said.parts)).lines(), "")


async def _doctor(said: Said) -> str:
    parts = said.parts
    health, switches = await parts.health.run(), await parts.aggregates.controls()
    lines = [f"{part} is down: {reason}" for part, reason in health.down.items()] or ["Every part is up."]
    lines += (
        f"{part} waits, with {each.owed:,} to do: {each.waiting_for}" for part, each in health.waiting.items()
    )
    lines += (each.describe() for each in health.connections if each.state != "up")
    if health.dead_letters:
        lines.append(f"Jobs given up on: {health.dead_letters:,}. `wuphf dlq list` shows why.")
    try:
        ConfigFile(parts.home).values()
    except Invalid as error:
        lines.append(f"{error.message} The last good settings hold.")
    if switches.paused:
        lines.append(switches.pause_notice)
    for agent in (await parts.aggregates.roster()).members:
        stops = {each.stop.advice for each in (await parts.aggregates.desk(agent)).held}
        lines += (f"Work of @{agent} is held. {advice}" for advice in stops)
    try:
        model = await check_model(parts)
        lines.append(model.problem or f"The provider is {model.provider}, and nothing is wrong with it.")
    except Unavailable as fault:
        lines.append(fault.message)
    return listed(lines, "")


async def _help(_: Said) -> str:
    return help_text()


def _member_line(member: Member) -> str:
    states = ("open to guests" if member.hears_outsiders else "", "disabled" if member.disabled else "")
    remarks = ", ".join(filter(None, (member.bridge, member.provider.kind, member.provider.model, *states)))
    return f"@{member.slug}{f' ({remarks})' if remarks else ''}: {member.role}"


def _setting(key: str, shown: dict[str, Any]) -> str:
    return f"`{key}` is {json.dumps(shown[key], ensure_ascii=False)}"


HANDLERS: dict[str, Handler] = {
    "agent": _agent,
    "channel": _channel,
    "init": _init,
    "provider": _provider,
    "config": _config,
    "connect": connect,
    "usage": _usage,
    "doctor": _doctor,
    "help": _help,
}
