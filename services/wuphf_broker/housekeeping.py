"""What the broker does unasked: what follows from a review, and what falls due with time."""

import asyncio
import logging
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial

from wuphf_broker.archiving import begin_watch, sweep, unused_for
from wuphf_broker.carrying_over import carry_over_logs
from wuphf_broker.parts import Parts
from wuphf_broker.review_log import change_review
from wuphf_broker.reviewing import follow_reviews
from wuphf_broker.team.following import nudge_if_due
from wuphf_broker.team.routines import fire_if_due
from wuphf_broker.team.steering import release_if_due
from wuphf_bus.envelope import Origin
from wuphf_bus.faults import patiently
from wuphf_bus.service import together
from wuphf_bus.wakefulness import wakefulness
from wuphf_domain.errors import Unavailable
from wuphf_domain.ids import derive_id
from wuphf_domain.office.desk import desk_subject
from wuphf_domain.office.reviews import pass_deadline, review_subject
from wuphf_domain.office.roster import SYSTEM
from wuphf_domain.wiki.readership import SWEEPS_SUBJECT, SweepEvent
from wuphf_domain.work.routines import routine_subject
from wuphf_domain.work.subjects import work_subject
from wuphf_store.deadlines import due_timers

log = logging.getLogger(__name__)

_LOOK_SECONDS = 2


async def keep_house(parts: Parts) -> None:
    # A bad setting is refused now, and not by the first sweep.
    unused_for()
    wakefulness()
    await patiently(partial(begin_watch, parts))
    await together(follow_reviews(parts), carry_over_logs(parts), _meet_deadlines(parts))


async def _meet_deadlines(parts: Parts) -> None:
    while True:
        await asyncio.sleep(_LOOK_SECONDS)
        due = {}
        with suppress(Unavailable):
            async with parts.database.transaction() as connection:
                due = await due_timers(connection, datetime.now(UTC))
        for timer, due_at in due.items():
            try:
                with suppress(Unavailable):
                    await _on_due(parts, timer, due_at)
            except Exception:
                log.exception("The timer %s failed, and will be tried again", timer)


async def _on_due(parts: Parts, timer: str, due_at: datetime) -> None:
    """The table only says where to look. While it lags or is rebuilt, the stream knows better."""
    now, origin = datetime.now(UTC), Origin(SYSTEM, timer_id := derive_id(timer, due_at.isoformat()))
    if timer == SWEEPS_SUBJECT:
        last = await parts.bus.last(SWEEPS_SUBJECT, SweepEvent)
        if last is None or last.payload.next_at <= now:
            await sweep(parts, origin, timer_id)
    elif timer.startswith(routine_subject("")):
        await fire_if_due(parts, origin, timer)
    elif timer.startswith(work_subject("")):
        await nudge_if_due(parts, origin, timer.removeprefix(work_subject("")))
    elif timer.startswith(desk_subject("")):
        await release_if_due(parts, origin, timer.removeprefix(desk_subject("")))
    else:
        review_id = timer.removeprefix(review_subject(""))
        await change_review(parts.bus, review_id, partial(pass_deadline, now=now), origin)
