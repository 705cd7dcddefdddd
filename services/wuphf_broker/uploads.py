"""A file sent to the API. It is read in a process of its own, so no file can stall or crash the broker."""

import asyncio
import sys
from asyncio.subprocess import PIPE

from wuphf_broker.sources import keep
from wuphf_broker.wiki import Wiki
from wuphf_bus.envelope import Origin
from wuphf_domain.errors import Conflict, Invalid, Refusal, TooLarge
from wuphf_domain.ids import derive_id
from wuphf_domain.limits import UPLOAD_SECONDS
from wuphf_domain.wiki.ingestion import READINGS, Found, Ingested, KeptPart, LeftOut, Reading, Remark, Upload
from wuphf_domain.wiki.writes import version_of

_WRITES_AT_ONCE = 32
_READERS = asyncio.Semaphore(2)


async def ingest(wiki: Wiki, origin: Origin, request_id: str, upload: Upload, content: bytes) -> Ingested:
    digest = derive_id(upload.model_dump_json(), version_of(content))[:12]

    async def keep_part(number: int, reading: Reading) -> KeptPart | LeftOut | Remark:
        if not isinstance(reading, Found):
            return reading
        try:
            kept = await keep(wiki, origin, derive_id(request_id, number), reading.source, digest)
        except Conflict:
            raise
        except Refusal as refusal:
            return LeftOut(name=reading.name, reason=refusal.message)
        return KeptPart(name=reading.name, **dict(kept))

    readings, outcomes = list(enumerate(await read_apart(upload, content))), []
    for start in range(0, len(readings), _WRITES_AT_ONCE):
        group = readings[start : start + _WRITES_AT_ONCE]
        outcomes += await asyncio.gather(*(keep_part(number, reading) for number, reading in group))
    ingested = Ingested(
        artifacts=[each for each in outcomes if isinstance(each, KeptPart)],
        left_out=[each for each in outcomes if isinstance(each, LeftOut)],
        remarks=[each.remark for each in outcomes if isinstance(each, Remark)],
    )
    if ingested.left_out and not ingested.artifacts:
        raise Invalid(" ".join(f"Left out {each.name}: {each.reason}" for each in ingested.left_out[:5]))
    return ingested


async def read_apart(upload: Upload, content: bytes) -> list[Reading]:
    async with _READERS:
        # With -P, no file in the working folder can stand in for a module.
        reader = await asyncio.create_subprocess_exec(
            sys.executable, "-P", "-m", "wuphf_sources", upload.model_dump_json(), stdin=PIPE, stdout=PIPE
        )
        try:
            output, _ = await asyncio.wait_for(reader.communicate(content), UPLOAD_SECONDS)
        except TimeoutError:
            raise TooLarge(
                f"Reading the file took over {UPLOAD_SECONDS} s, the limit for a request. Use `wuphf ingest`."
            ) from None
        finally:
            if reader.returncode is None:
                reader.kill()
                await reader.wait()
    if reader.returncode:
        raise Invalid(f"The reader of this file ended with status {reader.returncode}. Try `wuphf ingest`.")
    return await asyncio.to_thread(READINGS.validate_json, output)
