"""The course of a scan. Each step is recorded, so after a restart it goes on from its stage.

The pages are first written from quotes, so that they are there whatever the model then does.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from wuphf_broker.durables import SCANS
from wuphf_broker.onboarding.crawling import Crawl
from wuphf_broker.onboarding.writing import write_topic
from wuphf_broker.parts import Parts
from wuphf_broker.sources import keep
from wuphf_bus.consumers import consume, singly
from wuphf_bus.envelope import Origin, Recorded
from wuphf_bus.requests import submit
from wuphf_domain.errors import Invalid, NotFound, Refusal, Unavailable
from wuphf_domain.ids import derive_id
from wuphf_domain.memory.editing import ARCHIVIST
from wuphf_domain.memory.models import ModelAnswer
from wuphf_domain.office.config import Config
from wuphf_domain.office.roster import OWNER
from wuphf_domain.onboarding import scans, summarising
from wuphf_domain.onboarding.answers import answers_in, claims_in_answers
from wuphf_domain.onboarding.claims import Claim, Exhibit, without_fetch_note
from wuphf_domain.onboarding.pages import PATHS
from wuphf_domain.onboarding.quoting import quoted_claims
from wuphf_domain.onboarding.scans import (
    SCAN_SUBJECT,
    Bounds,
    Scan,
    ScanChanged,
    ScanPage,
    ScanSource,
    Skipped,
)
from wuphf_domain.onboarding.sites import shown, website_in
from wuphf_domain.text import one_line
from wuphf_domain.wiki.artifacts import Source, read_record, record_path


async def last_scan(parts: Parts) -> Scan | None:
    last, _ = await parts.aggregates.latest(SCAN_SUBJECT, ScanChanged)
    return last.scan if last else None


async def start_scan(parts: Parts, origin: Origin, scan_id: str, website: str, files: Sequence[str]) -> Scan:
    scan = Scan(
        id=scan_id,
        website=website_in(website) if website.strip() else "",
        files=tuple([await _file(parts, path) for path in dict.fromkeys(files)]),
    )
    if not (scan.website or scan.files or answers_in(await parts.config.current())):
        raise Invalid("There is nothing to write from. Give a website or a file, or describe the company.")
    start = partial(scans.start, scan=scan, digest=derive_id(website, list(files))[:12])
    last = await parts.aggregates.amend(SCAN_SUBJECT, ScanChanged, start, origin)
    assert last is not None
    return last.scan


async def run_scans(parts: Parts) -> None:
    async def on_change(event: Recorded[ScanChanged]) -> None:
        if event.payload.is_start:
            last, _ = await parts.aggregates.latest(SCAN_SUBJECT, ScanChanged)
            if last and last.scan.id == event.payload.scan.id:
                origin, config = event.envelope.effect_by(ARCHIVIST), await parts.config.current()
                with suppress(_Superseded):
                    await _Run(parts, origin, config, last).finish()

    await consume(parts.bus, SCANS, singly(on_change))


async def _file(parts: Parts, path: str) -> ScanSource:
    if (record := read_record(await parts.wiki.text_if_any(record_path(path)))) is None:
        raise NotFound(f"There is no source '{one_line(path)}'. Send the file to /api/ingest first.")
    return ScanSource(name=record.file_name or record.title or path, path=path)


class _Superseded(Exception):
    """A newer scan has begun."""


class _Run:
    def __init__(self, parts: Parts, origin: Origin, config: Config, last: ScanChanged) -> None:
        self._parts, self._origin, self._config = parts, origin, config
        self._scan, self._artifacts = last.scan, dict(last.artifacts)

    async def finish(self) -> None:
        if self._scan.stage == "done":
            return
        if self._scan.stage == "reading":
            await self._read_website()
            await self._record(stage="writing")
        sources = (*self._scan.read, *self._scan.files)
        exhibits = [Exhibit(each, await self._parts.wiki.text_if_any(each.path)) for each in sources]
        answers, quotes = await self._answers(), quoted_claims(exhibits, self._config.owner_name)
        if self._scan.stage == "writing":
            await self._record(stage="refining", pages=await self._write([*answers, *quotes]))
        try:
            summary = await self._summary(exhibits)
        except Invalid as reason:
            await self._record(stage="done", remark=reason.message)
            return
        summed_up = {claim.topic for claim in summary.claims}
        claims = [*answers, *summary.claims, *(each for each in quotes if each.topic not in summed_up)]
        await self._record(dropped_claims=summary.dropped)
        await self._record(stage="done", pages=await self._write(claims))

    async def _read_website(self) -> None:
        if not self._scan.website:
            return
        self._scan = self._scan.model_copy(update={"read": (), "skipped": ()})
        crawl, texts = Crawl(self._scan.website, self._config.allowed_hosts, Bounds()), set[str]()
        async for page in crawl.pages():
            if isinstance(page, Skipped):
                self._scan = self._scan.skipping(page)
            elif (text := without_fetch_note(page.text)) in texts:
                self._skip(page, "It says the same as a page that was read.")
            else:
                texts.add(text)
                try:
                    await self._record(read=(*self._scan.read, await self._keep(page, text)))
                except Refusal as refusal:
                    self._skip(page, refusal.message)
        if crawl.unread:
            self._scan = self._scan.skipping(crawl.unread, is_last=True)

    def _skip(self, page: Source, reason: str) -> None:
        self._scan = self._scan.skipping(Skipped(name=shown(str(page.url)), reason=reason))

    async def _keep(self, page: Source, text: str) -> ScanSource:
        wiki, digest = self._parts.wiki, derive_id(page.url, text)
        if not (path := self._artifacts.pop(digest, "")) or not await wiki.text_if_any(path):
            path = (await keep(wiki, self._origin, derive_id(self._scan.id, page.text), page)).path
        self._artifacts[digest] = path
        # From its record, where secrets are masked.
        record = read_record(await wiki.text_if_any(record_path(path)))
        url = shown(record.url if record and record.url else self._scan.website)
        return ScanSource(name=record.title if record and record.title else url, path=path, url=url)

    async def _answers(self) -> list[Claim]:
        if (answers := answers_in(self._config)) is None:
            return []
        origin = Origin(OWNER, self._origin.correlation_id, self._origin.causation_id)
        kept = await keep(self._parts.wiki, origin, derive_id(self._scan.id, answers.text), answers)
        return claims_in_answers(kept.path, await self._parts.wiki.text_if_any(kept.path))

    async def _summary(self, exhibits: Sequence[Exhibit]) -> summarising.Summary:
        """Raises `Invalid`, with the reason why there is none."""
        if not exhibits:
            return summarising.Summary([], 0)
        if self._config.background_runtime.kind == "none":
            raise Invalid("The office has no model.")
        question = summarising.question(exhibits, self._config)
        try:
            answer = await submit(
                self._parts.bus, question, self._origin, None, ModelAnswer, scans.MODEL_SECONDS
            )
        except Unavailable:
            raise Invalid("No answer came from the model. Scan again to ask it once more.") from None
        if answer.waiting_for:
            raise Invalid(one_line(answer.waiting_for, 600))
        return summarising.vet(answer, exhibits, self._config)

    async def _write(self, claims: Sequence[Claim]) -> tuple[ScanPage, ...]:
        write = partial(write_topic, self._parts, self._origin, self._scan.id, config=self._config)
        return tuple(
            [await write(topic, [each for each in claims if each.topic == topic]) for topic in PATHS]
        )

    async def _record(self, **changes: Any) -> None:
        self._scan = self._scan.model_copy(update=changes)
        advance = partial(scans.advance, scan=self._scan, artifacts=self._artifacts)
        last = await self._parts.aggregates.amend(SCAN_SUBJECT, ScanChanged, advance, self._origin)
        if last is None or last.scan.id != self._scan.id:
            raise _Superseded
