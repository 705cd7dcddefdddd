"""What the routes and the tools are handed."""

from dataclasses import dataclass
from pathlib import Path

from wuphf_broker.authority import Authority
from wuphf_broker.chat import Chat
from wuphf_broker.health import HealthCheck
from wuphf_broker.memory import OfficeMemory
from wuphf_broker.searching import Search
from wuphf_broker.sharing.gates import Gates
from wuphf_broker.sharing.guests import Guests
from wuphf_broker.wiki import Wiki
from wuphf_bus.aggregates import Aggregates
from wuphf_bus.bus import Bus
from wuphf_bus.connections import Connections
from wuphf_bus.library import RemoteLibrary
from wuphf_bus.live_config import LiveConfig
from wuphf_bus.vault import Vault
from wuphf_store.database import Database


@dataclass(frozen=True)
class Parts:
    bus: Bus
    database: Database
    aggregates: Aggregates
    authority: Authority
    guests: Guests
    gates: Gates
    chat: Chat
    wiki: Wiki
    library: RemoteLibrary
    search: Search
    memory: OfficeMemory
    health: HealthCheck
    config: LiveConfig
    vault: Vault
    connections: Connections
    home: Path
    lookup_seconds: float
