"""The actions that were unfinished in a backup. The office that it was taken from may have run them since."""

from datetime import UTC, datetime
from typing import IO

from wuphf_bus.aggregates import Aggregates
from wuphf_bus.bus import Bus
from wuphf_bus.dumps import read_messages
from wuphf_bus.envelope import Origin
from wuphf_domain.actions import proposals
from wuphf_domain.actions.proposals import ActionChanged
from wuphf_domain.office.roster import SYSTEM
from wuphf_domain.work.subjects import work_subject


async def void_approvals(bus: Bus, events: IO[bytes]) -> list[str]:
    """Returns the ids of those that still wait for a person."""

    def decide(last: ActionChanged | None) -> ActionChanged | None:
        return last and proposals.restore(last.action, datetime.now(UTC))

    prefix, aggregates, waiting = work_subject("action-"), Aggregates(bus), []
    subjects = (stored.subject for stored, _ in read_messages(events) if stored.subject.startswith(prefix))
    for subject in dict.fromkeys(subjects):
        last = await aggregates.amend(subject, ActionChanged, decide, Origin(SYSTEM))
        if last and last.action.status in proposals.WAITING:
            waiting.append(last.action.id)
    return waiting
