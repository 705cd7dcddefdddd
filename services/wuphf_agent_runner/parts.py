"""What the runner's work is handed."""

from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass

from wuphf_agent_runner.settings import RunnerSettings
from wuphf_bus.aggregates import Aggregates
from wuphf_bus.bus import Bus
from wuphf_bus.grants import Grants
from wuphf_bus.live_config import LiveConfig
from wuphf_bus.seats import Seats
from wuphf_bus.vault import Vault
from wuphf_store.database import Connection, Database
from wuphf_store.positions import having_seen


@dataclass
class Parts:
    settings: RunnerSettings
    bus: Bus
    aggregates: Aggregates
    database: Database
    config: LiveConfig
    vault: Vault
    grants: Grants
    seats: Seats
    # The last event in which this process has recorded a cost.
    spent_through: int = 0

    def rows(self, sequence: int = 0) -> AbstractAsyncContextManager[Connection]:
        return having_seen(self.database, max(sequence, self.spent_through))
