"""Putting a scan's pages into the wiki, beside whatever people have written."""

from collections.abc import Sequence

from wuphf_broker.lookups import find_file
from wuphf_broker.parts import Parts
from wuphf_bus.envelope import Origin
from wuphf_domain.errors import Conflict, Refusal
from wuphf_domain.ids import derive_id
from wuphf_domain.office.config import Config
from wuphf_domain.onboarding.claims import Claim
from wuphf_domain.onboarding.pages import PATHS, is_untouched, page_text, page_write
from wuphf_domain.onboarding.scans import ScanPage, Topic


async def write_topic(
    parts: Parts, origin: Origin, scan_id: str, topic: Topic, claims: Sequence[Claim], config: Config
) -> ScanPage:
    problem = "Nothing was found for this page."
    try:
        if claims:
            await _write(parts, origin, scan_id, topic, page_text(topic, claims, config))
            return ScanPage(topic=topic, path=PATHS[topic], claims=len(claims))
    except Conflict:
        problem = "Someone has written on this page, so it was left as it is."
    except Refusal as refusal:
        problem = refusal.message
    return ScanPage(topic=topic, path=PATHS[topic], problem=problem)


async def _write(parts: Parts, origin: Origin, scan_id: str, topic: Topic, text: str) -> None:
    if page := await find_file(parts, PATHS[topic]):
        if page.content == text.encode():
            return
        revisions = (await parts.wiki.history(page.path, limit=1)).revisions
        if not revisions or not is_untouched(page, revisions[0]):
            raise Conflict(f"'{page.path}' is someone's.")
    write_id = derive_id(scan_id, topic, text, page and page.version)
    await parts.wiki.write(origin, write_id, page_write(topic, text, page))
