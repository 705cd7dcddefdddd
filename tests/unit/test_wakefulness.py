import asyncio

import pytest

from wuphf_bus import wakefulness as module
from wuphf_bus.wakefulness import Wakefulness, timeout_awake


class Clocks:
    def __init__(self):
        self.steady, self.wall = 100.0, 1_800_000_000.0
        self.watched = Wakefulness(lambda: self.steady, lambda: self.wall)

    def pass_(self, steady, wall):
        self.steady += steady
        self.wall += wall
        return self.watched.seconds()


@pytest.mark.parametrize("steady_gap", [0, 3600], ids=["asleep", "frozen"])
def test_a_gap_is_noticed_and_not_counted(steady_gap):
    clocks = Clocks()
    assert (clocks.pass_(2, 2), clocks.watched.woke_at()) == (2, None)

    assert clocks.pass_(steady_gap, 3600) == 2

    assert clocks.watched.woke_at().timestamp() == clocks.wall
    assert clocks.pass_(4, 4) == 6
    assert (clocks.watched.woke_within(5), clocks.watched.woke_within(3)) == (True, False)


def test_a_clock_that_is_set_back_is_no_sleep():
    clocks = Clocks()

    assert (clocks.pass_(1, -3600), clocks.watched.woke_at()) == (1, None)


async def test_a_timeout_runs_out_only_by_time_spent_awake(monkeypatch):
    clocks, outlasted_the_gap = Clocks(), False
    monkeypatch.setattr(module, "wakefulness", lambda: clocks.watched)

    async def wait():
        nonlocal outlasted_the_gap
        async with timeout_awake(0.01):
            clocks.pass_(3600, 3600)
            await asyncio.sleep(0.05)
            outlasted_the_gap = True
            clocks.pass_(1, 1)
            await asyncio.Future()

    with pytest.raises(TimeoutError):
        await wait()
    assert outlasted_the_gap
