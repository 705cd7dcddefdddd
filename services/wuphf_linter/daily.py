"""The daily run. One that was missed while the office was closed is made up for, once."""

import asyncio
from contextlib import suppress
from datetime import UTC, datetime, time
from functools import partial

from wuphf_bus.bus import Bus
from wuphf_bus.envelope import Origin
from wuphf_bus.faults import Raced, patiently
from wuphf_domain.ids import derive_id
from wuphf_domain.memory.lint import LintScheduled, RunLint, next_run
from wuphf_domain.office.roster import SYSTEM

# A timer stands still while a laptop sleeps, so the clock is read again this often.
_LOOK_SECONDS = 60


async def run_daily(bus: Bus, at: time | None) -> None:
    while True:
        seconds = await patiently(partial(_run_if_due, bus, at))
        await asyncio.sleep(min(_LOOK_SECONDS, seconds))


async def _run_if_due(bus: Bus, at: time | None) -> float:
    """The seconds until it is time to look again."""
    last = await bus.last(LintScheduled().subject, LintScheduled)
    if last:
        due = next_run(last.envelope.time.astimezone(), at)
        if (wait := (due - datetime.now(UTC)).total_seconds()) > 0:
            return wait
        await bus.append(RunLint(), Origin(SYSTEM), once=derive_id("lint", last.sequence))
    with suppress(Raced):
        await bus.append(LintScheduled(), Origin(SYSTEM), expect=last.sequence if last else 0)
    return 0
