from datetime import time

import pytest

from tests.support.memory import day
from wuphf_domain.memory.lint import next_run


@pytest.mark.parametrize(
    ("at", "due"),
    [
        (None, "2026-03-05T10:00"),
        (time(11), "2026-03-04T11:00"),
        (time(10), "2026-03-05T10:00"),
        (time(9), "2026-03-05T09:00"),
    ],
)
def test_the_next_daily_run_is_within_a_day_and_never_at_once(at, due):
    assert next_run(day("2026-03-04T10:00"), at) == day(due)
