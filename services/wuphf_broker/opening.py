"""The broker's start: the settings are read for all, and a new office gets its team."""

from pathlib import Path

from wuphf_bus.aggregates import Aggregates
from wuphf_bus.envelope import Origin
from wuphf_bus.live_config import LiveConfig
from wuphf_config.document import ConfigFile
from wuphf_config.pack_files import find_pack, load_pack
from wuphf_domain.errors import Invalid
from wuphf_domain.office.packs import NO_PACK
from wuphf_domain.office.roster import SYSTEM


async def open_office(aggregates: Aggregates, live: LiveConfig, home: Path) -> None:
    try:
        await live.publish(ConfigFile(home).values())
    except Invalid:
        # A broker that restarts in mid-edit goes on with the last good settings.
        if not await live.is_of_this_run():
            raise
    config = await live.current()
    if config.pack != NO_PACK and not (await aggregates.roster()).members:
        file = find_pack(config.pack, home)
        opened = load_pack(file).opening(file.stem, config.team_lead_slug)
        await aggregates.change_roster(lambda now: None if now.members else opened, Origin(SYSTEM))
