"""What falls due with time."""

from wuphf_broker.parts import Parts


async def keep_house(parts: Parts) -> None:
    pass
