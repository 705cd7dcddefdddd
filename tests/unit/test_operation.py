import asyncio
import json
import logging
import sys

import pytest

from wuphf_bus.draining import Drain
from wuphf_bus.sharing import SharedRead
from wuphf_bus.telemetry.logs import JsonLines
from wuphf_domain.errors import Overloaded
from wuphf_domain.throttle import Throttle


def admitted(throttle, caller, times):
    count = 0
    for now in times:
        try:
            with throttle.admitting(caller, now):
                count += 1
        except Overloaded:
            continue
    return count


def test_a_caller_gets_its_rate_however_hard_it_tries_and_takes_nothing_from_another():
    throttle = Throttle(per_second=10, at_once=5)

    assert admitted(throttle, "ana", [100.0] * 50) == 10
    assert admitted(throttle, "ana", [100 + n / 100 for n in range(1, 501)]) == 50
    assert admitted(throttle, "bo", [105.0] * 50) == 10


def test_a_request_that_fails_gives_its_place_back():
    throttle = Throttle(per_second=100, at_once=1)
    with pytest.raises(Overloaded, match="1 requests at once"), throttle.admitting("ana", 0):
        throttle.admitting("ana", 0).__enter__()

    assert admitted(throttle, "ana", [0]) == 1


async def test_callers_share_a_read_but_never_one_that_began_before_they_came():
    begun, may_end, reads = asyncio.Event(), asyncio.Event(), []

    async def read():
        reads.append(number := len(reads))
        begun.set()
        await may_end.wait()
        return number

    shared = SharedRead(read)
    first = asyncio.create_task(shared())
    await begun.wait()
    later = [asyncio.create_task(shared()) for _ in range(3)]
    await asyncio.sleep(0)
    later.pop().cancel()
    may_end.set()

    assert await asyncio.gather(first, *later) == [0, 1, 1]


async def test_a_drain_is_over_when_the_work_is_done_or_its_time_is_up():
    drain = Drain()
    with drain.busy():
        drain.begun.set()
        patient = asyncio.create_task(drain.over(600))
        await drain.over(0.01)
        assert not patient.done()
    await patient


def test_a_log_line_holds_no_secret_in_its_message_or_its_traceback():
    try:
        raise OSError("postgresql://wuphf:hunter2hunter2@db/wuphf\nknown-by-its-value")
    except OSError:
        record = logging.LogRecord(
            "x", logging.ERROR, "", 0, "With %s", ("known-by-its-value",), sys.exc_info()
        )

    line = JsonLines("broker", {"key": "known-by-its-value"}).format(record)

    assert (json.loads(line)["message"], "\n" in line) == ("With [secret key]", False)
    assert "OSError" in line
    assert "hunter2" not in line
    assert "known-by" not in line
