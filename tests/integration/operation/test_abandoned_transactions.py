"""What a projector leaves in Postgres when its machine is lost: a connection that is never closed."""

import pytest

from wuphf_domain.errors import Unavailable
from wuphf_store import database
from wuphf_store.database import open_for_projecting

LOCK = "SELECT pg_advisory_xact_lock(hashtext('abandoned'))"


async def test_its_locks_fall_free_and_its_holder_is_told_to_try_again(outside_servers, monkeypatch):
    monkeypatch.setattr(database, "_ABANDONED_SECONDS", 1)

    async def stall_until_a_successor_has_the_lock(rows):
        async with rows.transaction() as stalled:
            await stalled.execute(LOCK)
            async with rows.transaction() as successor:
                await successor.execute(LOCK)

    async with open_for_projecting(outside_servers.postgres_url) as rows:
        with pytest.raises(Unavailable, match="stalled"):
            await stall_until_a_successor_has_the_lock(rows)
