"""Answering where something stands in the wiki, and erasing it from all of history."""

import asyncio
from functools import partial

from wuphf_bus.bus import Bus
from wuphf_bus.requests import answer_questions
from wuphf_domain.forgetting.purges import WIKI_SUBJECT, ForgetInWiki, WikiFindings
from wuphf_git.checkout import Checkout
from wuphf_git.rewriting import NewBlobs, Node, check_rewritable, drop_unreachable, rewrite, whole_history
from wuphf_wiki_writer.reads import head_of
from wuphf_wiki_writer.survey import Survey
from wuphf_wiki_writer.writer import Writer

_ANSWER_WITHIN_SECONDS = 3
_KEPT_SECONDS = 30


async def answer_about_forgetting(
    bus: Bus, checkout: Checkout, writer: Writer, repacking: asyncio.Lock, announcing: asyncio.Lock
) -> None:
    running: dict[str, asyncio.Task[WikiFindings]] = {}

    async def work(question: ForgetInWiki) -> WikiFindings:
        try:
            if question.step == "survey_history":
                # Now, before anything has been erased elsewhere.
                await asyncio.to_thread(writer.check_unstaged)
            if question.step != "purge":
                return await asyncio.to_thread(_survey, checkout, question)
            async with repacking, announcing:
                return await asyncio.to_thread(writer.rewrite, partial(purge_history, checkout, question))
        finally:
            asyncio.get_running_loop().call_later(_KEPT_SECONDS, running.pop, question.id)

    async def answer(question: ForgetInWiki) -> WikiFindings:
        if question.id not in running:
            running[question.id] = asyncio.create_task(work(question))
        await asyncio.wait([task := running[question.id]], timeout=_ANSWER_WITHIN_SECONDS)
        return task.result() if task.done() else WikiFindings(is_done=False)

    await answer_questions(bus, WIKI_SUBJECT, ForgetInWiki, answer)


def _survey(checkout: Checkout, question: ForgetInWiki) -> WikiFindings:
    repository = checkout.repository
    head = head_of(repository)
    if question.step == "survey_head":
        history = [Node(head, (), repository.differences(None, head))]
    else:
        check_rewritable(repository)
        history = whole_history(repository)
    return Survey(repository, head, history, question).findings()


def purge_history(checkout: Checkout, question: ForgetInWiki, head: str) -> WikiFindings:
    check_rewritable(repository := checkout.repository)
    checkout.check_unstaged(head)
    history, blobs = whole_history(repository), NewBlobs(repository)
    survey = Survey(repository, head, history, question, blobs.add)
    blobs.flush()
    drop_unreachable(checkout, rewrite(checkout, head, history, survey.rewrite))
    # Without the erasure, since a large answer would pass through the object store.
    return WikiFindings()
