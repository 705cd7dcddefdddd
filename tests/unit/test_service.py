import asyncio
from types import SimpleNamespace

import pytest

from wuphf_bus import service
from wuphf_bus.service import together
from wuphf_domain.errors import Unavailable


def test_a_service_is_stopped_by_a_cancellation_that_comes_together_with_an_answer(monkeypatch):
    went_on = []

    async def run(*_):
        answer, task = asyncio.Future(), asyncio.current_task()
        asyncio.get_running_loop().call_soon(lambda: (answer.set_result("late"), task.cancel()))
        went_on.append(await asyncio.wait_for(answer, 60))

    # So that it is put back afterwards.
    monkeypatch.setattr(asyncio, "wait_for", asyncio.wait_for)
    monkeypatch.setattr(service, "_run", run)

    service.run_service("busy", SimpleNamespace(load=dict), None)

    assert went_on == []


async def fail():
    raise Unavailable("Gone.")


async def test_the_first_failure_is_raised_once_the_other_parts_have_tidied_up():
    tidied = []

    async def fail_to_tidy_up():
        try:
            await asyncio.Future()
        finally:
            await asyncio.sleep(0)
            tidied.append(True)
            raise OSError

    with pytest.raises(Unavailable, match="Gone"):
        await together(fail_to_tidy_up(), fail())

    assert tidied


async def test_a_part_that_ends_or_is_cancelled_alone_leaves_the_others_running():
    finished = []

    async def be_cancelled():
        raise asyncio.CancelledError

    async def finish_after(steps):
        for _ in range(steps):
            await asyncio.sleep(0)
        finished.append(steps)

    await together(be_cancelled(), finish_after(0), finish_after(10))
    await together()

    assert finished == [0, 10]


@pytest.mark.parametrize("steps", range(6))
async def test_a_cancellation_that_comes_with_a_failure_is_not_lost(steps):
    task = asyncio.create_task(together(fail(), asyncio.Event().wait()))
    for _ in range(steps + 1):
        await asyncio.sleep(0)

    was_running = task.cancel()
    await asyncio.gather(task, return_exceptions=True)

    assert task.cancelled() == was_running


async def test_a_failure_does_not_turn_a_later_timeout_into_a_cancellation():
    with pytest.raises(Unavailable):
        await together(fail(), asyncio.Event().wait())

    assert not asyncio.current_task().cancelling()
    with pytest.raises(TimeoutError):
        async with asyncio.timeout(0):
            await asyncio.Future()


async def test_of_two_failures_the_earlier_is_raised_and_the_other_logged(caplog):
    async def fail_a_step_later():
        await asyncio.sleep(0)
        raise KeyError("in consequence")

    with pytest.raises(Unavailable):
        await together(fail_a_step_later(), fail())

    assert "in consequence" in caplog.text


async def test_a_crash_on_the_way_out_is_logged_and_an_outage_is_not(caplog):
    async def end_with(error):
        try:
            await asyncio.Future()
        finally:
            raise error

    task = asyncio.create_task(together(end_with(KeyError("in tidying up")), end_with(Unavailable("Gone."))))
    await asyncio.sleep(0)
    task.cancel()
    await asyncio.gather(task, return_exceptions=True)

    assert task.cancelled()
    assert [record.exc_info[0] for record in caplog.records] == [KeyError]
