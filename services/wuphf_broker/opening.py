"""The broker's start: the settings are read for all, and a new office gets its team, or the original's."""

from pathlib import Path

from wuphf_broker.moving_in import move_in
from wuphf_bus.aggregates import Aggregates
from wuphf_bus.bus import Bus
from wuphf_bus.envelope import Origin
from wuphf_bus.live_config import LiveConfig
from wuphf_bus.service import notify
from wuphf_config.document import ConfigFile
from wuphf_config.original_home import is_left_by_original, read_saved
from wuphf_config.pack_files import find_pack, load_pack
from wuphf_domain.errors import Invalid
from wuphf_domain.moving.mark import MOVE_SUBJECT
from wuphf_domain.moving.move import Saved
from wuphf_domain.office.packs import NO_PACK
from wuphf_domain.office.roster import SYSTEM


async def open_office(bus: Bus, aggregates: Aggregates, live: LiveConfig, home: Path) -> None:
    try:
        await live.publish(ConfigFile(home).values())
    except Invalid:
        # A broker that restarts in mid-edit goes on with the last good settings.
        if not await live.is_of_this_run():
            raise
    config = await live.current()
    saved = await _still_to_take_in(bus, home)
    brings_team = saved is not None and saved.has_team
    if config.pack != NO_PACK and not brings_team and not (await aggregates.roster()).members:
        file = find_pack(config.pack, home)
        opened = load_pack(file).opening(file.stem, config.team_lead_slug)
        await aggregates.change_roster(lambda now: None if now.members else opened, Origin(SYSTEM))
    if saved and (brings_team or (await aggregates.roster()).members):
        await move_in(bus, aggregates, saved, config.team_lead_slug)


async def _still_to_take_in(bus: Bus, home: Path) -> Saved | None:
    if not is_left_by_original(home) or await bus.last_sequence(MOVE_SUBJECT):
        return None
    try:
        return read_saved(home)
    except Invalid as error:
        notify(
            f"The original's chat and tasks were not taken in. {error.message} The next start tries again."
        )
        return None
