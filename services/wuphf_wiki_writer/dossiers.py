"""Answering for one entity from the last commit, so that whoever has recorded a fact can read it at once."""

import asyncio
from datetime import UTC, datetime

from wuphf_bus.bus import Bus
from wuphf_bus.requests import answer_questions
from wuphf_domain.memory.dossiers import Dossier, ReadDossier, dossier
from wuphf_git.repository import Repository
from wuphf_wiki_writer.reads import head_of
from wuphf_wiki_writer.snapshot import Snapshot


async def answer_about_entities(bus: Bus, repository: Repository) -> None:
    snapshot, turn = Snapshot(repository), asyncio.Lock()

    def read(question: ReadDossier) -> Dossier:
        nonlocal snapshot
        snapshot = snapshot.moved_to(head := head_of(repository))
        return dossier(snapshot, head, question, datetime.now(UTC))

    async def answer(question: ReadDossier) -> Dossier:
        async with turn:
            return await asyncio.to_thread(read, question)

    await answer_questions(bus, "wiki.read.dossier", ReadDossier, answer)
