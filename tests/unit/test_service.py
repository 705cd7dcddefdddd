import asyncio
from types import SimpleNamespace

from wuphf_bus import service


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
