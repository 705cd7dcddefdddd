"""Unfinished actions that would send what is to be forgotten. A purge leaves those as they are."""

from collections.abc import Sequence

from wuphf_broker.forgetting.streams import Hit
from wuphf_bus.bus import Bus
from wuphf_domain.actions.proposals import Action, ActionChanged, would_alter_its_call
from wuphf_domain.errors import Conflict
from wuphf_domain.forgetting.eraser import Eraser


async def check_none_waits(bus: Bus, eraser: Eraser, hits: Sequence[Hit]) -> None:
    if action := next(iter((await _unfinished(bus, eraser, hits)).values()), None):
        raise Conflict(
            f"{action.id} holds it, and is {action.status}. Edit or reject it, or let it end; then purge."
        )


async def erasable(bus: Bus, eraser: Eraser, hits: Sequence[Hit]) -> list[Hit]:
    """One that is proposed in the middle of a purge must not cut that short. It is named as remaining."""
    unfinished = await _unfinished(bus, eraser, hits)
    return [hit for hit in hits if not (hit.redacted and hit.redacted.payload.subject in unfinished)]


async def _unfinished(bus: Bus, eraser: Eraser, hits: Sequence[Hit]) -> dict[str, Action]:
    payloads, found = (hit.redacted.payload for hit in hits if hit.redacted), {}
    for subject in {each.subject for each in payloads if isinstance(each, ActionChanged)}:
        last = await bus.last(subject, ActionChanged)
        if last and would_alter_its_call(last.payload.action, eraser.payload(last.payload).action):
            found[subject] = last.payload.action
    return found
