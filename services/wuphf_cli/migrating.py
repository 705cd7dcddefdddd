"""Another memory's contents, sent to the wiki in batches. A run that is cut short loses nothing."""

import uuid
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from wuphf_cli import vault
from wuphf_cli.patience import persistently
from wuphf_client import OfficeClient
from wuphf_domain.errors import Conflict, Invalid, NotFound, TooLarge
from wuphf_domain.limits import FILE_BYTES, check_size
from wuphf_domain.masking import mask
from wuphf_domain.office.config import Config
from wuphf_domain.other_memories.migrating import LEDGER, Migration, Row, folder_of
from wuphf_domain.other_memories.notes import NAMES, Backend
from wuphf_domain.text import mend, one_line
from wuphf_domain.wiki.imports import Import, ImportedFile
from wuphf_domain.wiki.paths import check_page_path
from wuphf_memories.backend import Original, Patience
from wuphf_memories.opening import open_memory

_TRIES = 5
_PAGES_A_BATCH = 200


class Migrator:
    def __init__(
        self, client: OfficeClient, backend: Backend, remark: Callable[[str], None], *, dry_run: bool
    ) -> None:
        self.counts = Counter[str]()
        self._client = client
        self._backend = backend
        self._remark = remark
        self._dry_run = dry_run
        self._folder = folder_of(backend)
        self._message = f"Migrate from {NAMES[backend]}"
        self._ledger = ""
        with suppress(NotFound):
            self._ledger, _ = persistently(partial(client.read, f"{self._folder}/{LEDGER}"))
        versions = persistently(partial(client.file_versions, self._folder))
        self._migration = Migration(self._folder, self._ledger, versions)
        self._ledger = self._migration.ledger()
        # By path, the new pages that are yet to be sent.
        self._batch: dict[str, tuple[str, Row, bytes]] = {}

    async def run(self, config: Config, limit: int) -> None:
        try:
            async with open_memory(self._backend, config, Patience(_TRIES, self._remark)) as memory:
                async for original in memory.originals(self._remark):
                    if self._migration.is_current(original.id, original.stamp):
                        self.counts["unchanged"] += 1
                    elif limit and self.counts["new"] + self.counts["updated"] + len(self._batch) >= limit:
                        self._remark(f"Stopped at the limit of {limit:,}. Another run goes on from here.")
                        break
                    else:
                        await self._copy(original)
                    if len(self._batch) >= _PAGES_A_BATCH:
                        self._send()
        finally:
            self._send()

    async def _copy(self, original: Original) -> None:
        try:
            if text := await original.read():
                self._place(original, mend(text))
        except (Invalid, TooLarge) as refusal:
            self._fail(original.name, refusal.message)

    def _place(self, original: Original, text: str) -> None:
        check_size("It", len(text.encode()), FILE_BYTES)
        masked = mask(text)
        name, content = mask(mend(original.name)).text, masked.text.encode()
        outcome, row = self._migration.step(original.id, name, original.stamp, content)
        path = check_page_path(f"{self._folder}/{row.path}")
        if outcome in ("new", "updated") and masked.notice:
            self._remark(f"{path}: {masked.notice}")
        if self._dry_run and outcome in ("new", "updated"):
            print(f"{outcome:8}{path}")
        elif outcome == "new":
            self._batch[path] = (original.id, row, content)
            return
        elif outcome == "updated" and not self._replaced(path, masked.text, original):
            outcome = "edited"
        if outcome in ("edited", "removed"):
            self._remark(
                f"{path} has changed in {NAMES[self._backend]}, but was {outcome} here, and stays so."
            )
            self.counts[f"left as {outcome}"] += 1
        else:
            self._migration.note(original.id, row)
            self.counts[outcome] += 1

    def _replaced(self, path: str, text: str, original: Original) -> bool:
        """Not if someone has edited it since this run began."""
        write = partial(self._client.write, path, text, "replace", commit_message=self._message)
        try:
            persistently(
                partial(write, expected_sha=self._migration.version_left(original.id), key=uuid.uuid4().hex)
            )
        except Conflict:
            return False
        return True

    def _send(self) -> None:
        """The pages before the ledger, in which one that is missing would count as removed by a person."""
        batch, self._batch = self._batch, {}
        for files in vault.batches(ImportedFile(path=path, content=new[2]) for path, new in batch.items()):
            in_the_way = self._import(files)
            for file in files:
                if file.path in in_the_way:
                    self._fail(file.path, "someone has just made a page of that name. Run this again.")
                else:
                    self._migration.note(*batch[file.path][:2])
                    self.counts["new"] += 1
        if not self._dry_run and (ledger := self._migration.ledger()) != self._ledger:
            self._import(
                [ImportedFile(path=f"{self._folder}/{LEDGER}", content=ledger.encode())], overwrite=True
            )
            self._ledger = ledger

    def _import(self, files: list[ImportedFile], *, overwrite: bool = False) -> list[str]:
        request = Import(files=files, overwrite=overwrite, commit_message=self._message)
        return persistently(partial(self._client.import_files, request, key=uuid.uuid4().hex)).differing

    def _fail(self, name: str, cause: str) -> None:
        self._remark(f"{one_line(name)} was not copied: {cause}")
        self.counts["failed"] += 1
