"""Many clients at once, light enough to leave the processor to the office."""

import asyncio
import time

import aiohttp
import uvloop

CLIENTS = 64


def post_all(office, route, bodies):
    """How many a second. Any refusal is an error."""
    remaining = iter(bodies)

    async def client(session):
        for body in remaining:
            async with session.post(f"{office.api.base_url}{route.lstrip('/')}", json=body) as answer:
                assert answer.ok, await answer.text()
                await answer.read()

    async def crowd():
        async with aiohttp.ClientSession(headers={"Authorization": f"Bearer {office.token}"}) as session:
            await asyncio.gather(*(client(session) for _ in range(CLIENTS)))

    started = time.perf_counter()
    uvloop.run(crowd())
    return len(bodies) / (time.perf_counter() - started)
