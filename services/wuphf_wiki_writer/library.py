"""Answering about skills, learnings and insights from the last commit, so that a write is read at once."""

import asyncio
from datetime import UTC, datetime

from wuphf_bus.bus import Bus
from wuphf_bus.requests import answer_questions
from wuphf_domain.learning.reading import Reader
from wuphf_domain.learning.skills import LIBRARY_SUBJECT, LibraryQuestion
from wuphf_domain.payloads import Value
from wuphf_git.repository import Repository
from wuphf_wiki_writer.reads import head_of
from wuphf_wiki_writer.snapshot import Snapshot


async def answer_about_the_library(bus: Bus, repository: Repository) -> None:
    snapshot, reader, turn = Snapshot(repository), Reader(), asyncio.Lock()

    def read(question: LibraryQuestion) -> Value:
        nonlocal snapshot, reader
        if (moved := snapshot.moved_to(head_of(repository))) is not snapshot:
            snapshot, reader = moved, Reader()
        now = datetime.now(UTC)
        reader.catch_up(snapshot, snapshot.changed_skills, now)
        snapshot.changed_skills.clear()
        return reader.answer(question, snapshot, now)

    async def answer(question: LibraryQuestion) -> Value:
        async with turn:
            return await asyncio.to_thread(read, question)

    await answer_questions(bus, LIBRARY_SUBJECT, LibraryQuestion, answer)
