"""Tasks as the pure rules see them."""

from datetime import UTC, datetime

from tests.support.rosters import STARTER
from wuphf_domain.work.moves import Order, decide
from wuphf_domain.work.plans import Commission, Draft

NOON = datetime(2026, 1, 5, 12, tzinfo=UTC)


def new_task(by="ceo", after=(), number=7, **fields):
    commission = Commission("plan", by, "general", None, NOON)
    return commission.created(Draft(title="A task", **fields), number, after, "ceo").task


def moved(task, actor, move, **more):
    return decide(task, Order(move, actor, NOON, **{"note": "Why"} | more), STARTER)
