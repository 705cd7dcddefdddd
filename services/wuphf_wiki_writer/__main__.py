import asyncio
import logging
from collections.abc import Sequence
from pathlib import Path

from git import GitCommandError, GitError

from wuphf_bus.bus import Bus
from wuphf_bus.consumers import Durable, consume
from wuphf_bus.envelope import Recorded
from wuphf_bus.faults import patiently
from wuphf_bus.requests import answer_questions
from wuphf_bus.service import notify, run_service, together
from wuphf_bus.settings import WikiSettings
from wuphf_bus.standing_by import wait_to_be_the_only
from wuphf_domain.errors import Invalid
from wuphf_domain.text import one_line
from wuphf_domain.wiki.history import Head, ReadFile, ReadHead, WikiFile
from wuphf_domain.wiki.writes import WikiWork
from wuphf_git.adoption import adopt, keep_copy
from wuphf_git.checkout import Checkout
from wuphf_wiki_writer.by_hand import ByHand
from wuphf_wiki_writer.dossiers import answer_about_entities
from wuphf_wiki_writer.library import answer_about_the_library
from wuphf_wiki_writer.mirroring import keep_mirror
from wuphf_wiki_writer.outbox import Outbox
from wuphf_wiki_writer.past import answer_about_the_past
from wuphf_wiki_writer.purging import answer_about_forgetting
from wuphf_wiki_writer.reads import read_file, read_head
from wuphf_wiki_writer.writer import Outcome, Submitted, Writer

WRITES = Durable("wiki-writer", "wiki.write.>", WikiWork, batch=128)
_REPACK_CHECK_SECONDS = 5


async def serve(settings: WikiSettings, bus: Bus) -> None:
    wiki = settings.wiki
    await wait_to_be_the_only("writer", wiki)
    checkout = await asyncio.to_thread(_open, wiki)
    repository, writer = checkout.repository, Writer(checkout)
    outbox, by_hand = Outbox(bus, repository, writer.landings), ByHand(checkout, writer)
    repacking = asyncio.Lock()

    async def write(batch: Sequence[Recorded[WikiWork]]) -> list[Outcome]:
        submitted = [
            Submitted(r.envelope.id, r.envelope.correlationid, r.payload, r.envelope.causationid)
            for r in batch
        ]
        outcomes = await asyncio.to_thread(writer.write, submitted)
        outbox.ring()
        return outcomes

    async def take_writes() -> None:
        await patiently(lambda: asyncio.to_thread(writer.recover))
        await patiently(outbox.announce)
        await together(
            consume(bus, WRITES, write),
            outbox.run(),
            by_hand.run(outbox.ring),
            _repack(checkout, repacking),
            answer_about_forgetting(bus, checkout, writer, repacking, outbox.turn),
        )

    async def file(question: ReadFile) -> WikiFile:
        return await asyncio.to_thread(read_file, repository, question)

    async def head(question: ReadHead) -> Head:
        blocked = writer.blocked or checkout.obstacle()
        return await asyncio.to_thread(read_head, repository, question, by_hand.checked_head, blocked)

    await together(
        take_writes(),
        keep_mirror(settings, bus, checkout),
        answer_questions(bus, "wiki.read.file", ReadFile, file),
        answer_questions(bus, "wiki.read.head", ReadHead, head),
        answer_about_the_past(bus, repository),
        answer_about_entities(bus, repository),
        answer_about_the_library(bus, repository),
    )


def _open(wiki: Path) -> Checkout:
    try:
        if copy := keep_copy(wiki):
            notify(f"Adopting the wiki at {wiki}. A copy of it as it was is kept at {copy}.")
        return Checkout(adopt(wiki))
    except (OSError, GitError) as error:
        raise Invalid(
            f"The wiki at {wiki} cannot be opened: {type(error).__name__}: {one_line(str(error))}"
        ) from None


async def _repack(checkout: Checkout, turn: asyncio.Lock) -> None:
    while True:
        await asyncio.sleep(_REPACK_CHECK_SECONDS)
        try:
            async with turn:
                await asyncio.to_thread(checkout.repack_if_needed)
        except GitCommandError as error:
            logging.getLogger(__name__).warning("The repack failed, and will be tried again: %s", error)


if __name__ == "__main__":
    run_service("wiki-writer", WikiSettings, serve)
