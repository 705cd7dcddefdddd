"""Taking in the original's state, before the broker listens. A start after a crash goes on with it."""

from contextlib import suppress
from functools import partial

from wuphf_bus.aggregates import Aggregates
from wuphf_bus.bus import Bus
from wuphf_bus.envelope import Origin
from wuphf_bus.faults import Raced
from wuphf_bus.service import notify
from wuphf_domain.ids import derive_id
from wuphf_domain.moving.mark import MovedIn
from wuphf_domain.moving.move import Saved, plan_move
from wuphf_domain.moving.team import next_change
from wuphf_domain.office.handbook import add_policy
from wuphf_domain.office.messages import notice, split_reply
from wuphf_domain.office.roster import SYSTEM
from wuphf_domain.onboarding.welcome import OnboardingEnded
from wuphf_domain.payloads import Payload

_BY = Origin(SYSTEM, derive_id("move"))


async def move_in(bus: Bus, aggregates: Aggregates, saved: Saved, lead: str) -> None:
    roster, log = await aggregates.roster(), _Log(bus)
    move = plan_move(saved, roster, await aggregates.handbook(), lead)
    while next_change(roster, move.team):
        roster = await aggregates.change_roster(partial(next_change, team=move.team), _BY)
    for policy in move.policies:
        await aggregates.change_handbook(partial(add_policy, policy=policy), _BY)
    for post in move.posts:
        await log.add(post.key, post.event(log.sequences))
        for key, reacted in post.reacted(log.sequences).items():
            await log.add(key, reacted)
    for event in move.work_events(log.sequences):
        await _add_first(bus, event)
    await _add_first(bus, OnboardingEnded())
    for number, part in enumerate(split_reply(move.report)):
        await log.add(derive_id("move", "report", number), notice(roster.main_room, None, part))
    await _add_first(bus, MovedIn(file=saved.file))
    notify(move.report)


async def _add_first(bus: Bus, event: Payload) -> None:
    with suppress(Raced):
        await bus.append(event, _BY, expect=0)


class _Log:
    """The server knows a repeat for a day only, and the next start may come later than that."""

    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._read: set[str] = set()
        # By the ids of events.
        self.sequences: dict[str, int] = {}

    async def add(self, key: str, event: Payload) -> None:
        if event.subject not in self._read:
            stored = await self._bus.history(event.subject, Payload)
            self.sequences |= {each.envelope.id: each.sequence for each in stored}
            self._read.add(event.subject)
        if key not in self.sequences:
            self.sequences[key] = await self._bus.append(event, _BY, once=key)
