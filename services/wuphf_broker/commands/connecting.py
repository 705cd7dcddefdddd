"""`/connect`. A token is never part of it, since chat is kept for good."""

from wuphf_broker import bridging
from wuphf_broker.commands.said import Said, listed
from wuphf_domain.bridges.kinds import TransportKind, transport_named
from wuphf_domain.errors import Unavailable
from wuphf_domain.office.roster import OWNER
from wuphf_domain.text import one_line


async def connect(said: Said) -> str:
    try:
        return await _carry_out(said)
    except Unavailable as fault:
        # The far end may be down for days, and the commands behind this one must not wait for it.
        return f"{fault.message} Try again later."


async def _carry_out(said: Said) -> str:
    match said.command.text.split():
        case [] | ["list"]:
            lines = [line for bridge in await bridging.list_bridges(said.parts) for line in _lines(bridge)]
            return f"{listed(lines, '')}\n\n`/connect NAME` says how to set one up."
        case ["remove", link]:
            return f"Disconnected {(await bridging.disconnect(said.parts, OWNER, link)).describe()}."
        case [name] if name != "remove":
            return await _how_to(said, transport_named(name))
        case [name, remote, *end] if len(end) < 2 and name != "remove":
            kind, near = transport_named(name), "".join(end)
            channel, member = (near or said.message.channel, "") if kind.joins == "channel" else ("", near)
            made = await bridging.connect(said.parts, OWNER, said.id, name, remote, channel, member)
            what = "All talk there now crosses, both ways" if made.channel else "Mention it to ask it"
            return f"Connected {made.describe()}. {what}. `/connect remove {made.id}` ends that."
        case _:
            raise said.command.misused()


async def _how_to(said: Said, kind: TransportKind) -> str:
    bridge = next(each for each in await bridging.list_bridges(said.parts) if each.kind == kind)
    end = "[#CHANNEL]" if kind.joins == "channel" else "[@NAME]"
    command = f"`/connect {kind.name} {kind.remote_label.split()[-1].upper()} {end}`"
    steps = f"{kind.how_to_connect} Then say {command}."
    if kind.token_key and not bridge.has_token and not bridge.connection:
        where = f"Give it in Settings, or with `wuphf config set {kind.token_key}`, never in chat."
        return f"{kind.set_up} {where}\n\n{steps}"
    offers = (await bridging.offers(said.parts, kind.name)).offers
    choices = listed((f"`{one_line(each.id, 500)}` {one_line(each.title)}" for each in offers), "")
    return f"{listed(_lines(bridge), '')}\n\n{steps}\n\n{choices}"


def _lines(bridge: bridging.Bridge) -> list[str]:
    state = bridge.connection.describe() if bridge.connection else f"{bridge.kind.name}: not in use."
    links = (
        f"`{each.link.id}`: {each.trouble.state}. {each.trouble.detail}"
        if each.trouble
        else f"`{each.link.id}`: {each.link.describe()}"
        for each in bridge.links
    )
    return [state, *links]
