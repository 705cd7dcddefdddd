"""Gathering what a turn is told."""

import asyncio
from contextlib import suppress
from functools import partial
from itertools import filterfalse

from wuphf_agent_runner.parts import Parts
from wuphf_agent_runner.scene import Scene
from wuphf_bus.library import RemoteLibrary
from wuphf_bus.requests import ask
from wuphf_bus.wiki import RemoteWiki
from wuphf_domain.answers.context import FEWEST_TOKENS, AskContext, ContextPack, ContextQuery, cited
from wuphf_domain.errors import OfficeError, Unavailable
from wuphf_domain.learning.guidance import SUBJECT_CHARACTERS, Guidance
from wuphf_domain.office.messages import Message, MessagePosted, chat_subject, without_mentions
from wuphf_domain.office.packets import EARLIER_MESSAGES, NEW_MESSAGES, Material
from wuphf_domain.office.roster import is_dm, is_outsider
from wuphf_domain.office.trust import least, trust_in
from wuphf_domain.sharing.sight import is_shared
from wuphf_domain.text import composed
from wuphf_domain.wiki.notebooks import MEMORY, entry_path
from wuphf_domain.work.plans import TASKS_A_PLAN
from wuphf_domain.work.tasks import Task
from wuphf_store.messages import CHANNEL_ITSELF, read_messages
from wuphf_store.work import read_tasks

# A turn goes on without what the wiki cannot give it this quickly.
_WIKI_SECONDS = 1
# A search takes longer with each word, and every turn waits for this one.
_SUBJECT_CHARACTERS = 200


async def material_for(parts: Parts, scene: Scene) -> Material:
    (earlier, new), (passages, guidance), calls, memory, related = await asyncio.gather(
        _conversation(parts, scene),
        _from_the_wiki(parts, scene),
        parts.aggregates.tool_calls(scene.agent, scene.turn),
        _memory(parts, scene),
        _related_tasks(parts, scene),
    )
    return Material(earlier, new, calls, passages, memory, related, guidance)


async def _conversation(parts: Parts, scene: Scene) -> tuple[list[Message], list[Message]]:
    wake = scene.turn.wake

    def is_to_answer(message: Message) -> bool:
        """Had someone less trusted addressed the agent, the turn would have their trust."""
        return message.sender != scene.agent and least(trust_in(message.sender), wake.trust) == wake.trust

    async with parts.rows(await parts.bus.last_sequence(chat_subject(wake.channel))) as rows:
        thread, only_shared = wake.thread or CHANNEL_ITSELF, not scene.post.is_private
        read = partial(read_messages, rows, wake.channel, thread=thread, only_shared=only_shared)
        before = await read(limit=EARLIER_MESSAGES, before_id=wake.first_message)
        since = await read(limit=NEW_MESSAGES, since_id=wake.first_message - 1)
        while len(since) == NEW_MESSAGES and not any(map(is_to_answer, since)):
            since = await read(limit=NEW_MESSAGES, since_id=since[-1].id)
    if scene.post.is_coding or (scene.runtime.has_own_shell and not scene.post.member.hears_outsiders):
        before, since = ([m for m in each if not is_outsider(m.sender)] for each in (before, since))
    # What the agent has said in the meantime answered earlier messages, and must not be said again.
    said = [message for message in since if message.sender == scene.agent or message.id <= wake.last_message]
    return [*before, *filterfalse(is_to_answer, said)], list(filter(is_to_answer, said))


async def _from_the_wiki(parts: Parts, scene: Scene) -> tuple[list[str], Guidance]:
    if scene.config.memory_backend != "markdown":
        return [], Guidance()
    wake, task = scene.turn.wake, scene.post.task
    # From the stream, so that the search need not wait for the rows.
    last = await parts.bus.at(chat_subject(wake.channel), MessagePosted, wake.last_message)
    said = [last.payload.content] if last and last.payload.kind != "task" else []
    words = " ".join([*said, *((task.title, task.details) if task else ())])
    subject = composed(without_mentions(words)).strip()
    return await asyncio.gather(_passages(parts, scene, subject), _guidance(parts, scene, subject))


async def _passages(parts: Parts, scene: Scene, subject: str) -> list[str]:
    """They often save the turn a search, and so a whole request."""
    if subject and (tokens := scene.config.turn_context_tokens):
        with suppress(OfficeError):
            query = ContextQuery(q=subject[:_SUBJECT_CHARACTERS], tokens=max(tokens, FEWEST_TOKENS))
            pack = await ask(parts.bus, "broker", AskContext(query=query), ContextPack, _WIKI_SECONDS)
            return [cited(each) for each in pack.passages if scene.post.is_private or is_shared(each.path)]
    return []


async def _guidance(parts: Parts, scene: Scene, subject: str) -> Guidance:
    task = scene.post.task
    scopes = (
        f"agent:{scene.agent}",
        f"channel:{scene.post.channel.slug}",
        *([f"repo:{task.repo}"] if task and task.repo else []),
    )
    with suppress(OfficeError, TimeoutError):
        async with asyncio.timeout(_WIKI_SECONDS):
            return await RemoteLibrary(parts.bus).guidance(subject[:SUBJECT_CHARACTERS], scopes)
    return Guidance()


async def _memory(parts: Parts, scene: Scene) -> str | None:
    if not scene.post.is_private:
        return ""
    with suppress(Unavailable, TimeoutError):
        async with asyncio.timeout(_WIKI_SECONDS):
            return await RemoteWiki(parts.bus).text_if_any(entry_path(scene.agent, MEMORY))
    return None


async def _related_tasks(parts: Parts, scene: Scene) -> list[Task]:
    task, wake = scene.post.task, scene.turn.wake
    related = [await parts.aggregates.task(each) for each in task.depends_on] if task else []
    if task or wake.reason == "task":
        async with parts.rows(scene.started) as rows:
            own = await read_tasks(
                rows, limit=TASKS_A_PLAN, channel=wake.channel, asked_in=wake.thread, created_by=scene.agent
            )
        # In a channel, only the plan that has just ended.
        ended = max(own, key=lambda each: each.completed_at or each.created_at, default=None)
        related += [each for each in own if task or (ended and each.plan == ended.plan)]
    return [each for each in related if scene.post.is_private or not is_dm(each.channel)]
