"""Commands on the wiki, or on the memory that stands in for it."""

from wuphf_broker.answering import look_up
from wuphf_broker.commands.said import Handler, Said, listed
from wuphf_broker.other_memories.outbox import share
from wuphf_broker.other_memories.recalling import recall
from wuphf_broker.remembering import source_as_asked
from wuphf_broker.sources import keep
from wuphf_domain.answers.lookup import LookupQuery
from wuphf_domain.answers.telling import as_place, in_words
from wuphf_domain.errors import Invalid, Refusal
from wuphf_domain.limits import QUERY_CHARACTERS
from wuphf_domain.office.remembering import confirmation
from wuphf_domain.office.roster import named
from wuphf_domain.other_memories.notes import NAMES, Backend, ShareNote, for_chat, note_of, other_memory
from wuphf_domain.text import composed
from wuphf_domain.wiki.markdown import as_plain_text
from wuphf_domain.wiki.search import When
from wuphf_memories.backend import MemoryFault

_SHOWN = 8


async def _lookup(said: Said) -> str:
    if backend := await _other_memory(said):
        answer = await _recalled(said, backend)
    else:
        answer = in_words(await look_up(said.parts, said.origin, LookupQuery(q=_question(said))))
    return f"> {as_plain_text(said.command.text)}\n\n{answer}"


async def _search(said: Said) -> str:
    found = await said.parts.search.find_everything(When().asking(_question(said), k=_SHOWN))
    hits = (f"{as_place(hit.path, hit.line)} {as_plain_text(hit.text, 300)}" for hit in found.hits)
    if backend := await _other_memory(said):
        here = ["In the notebooks and the wiki:", listed(hits, ""), *found.notices] if found.hits else []
        return "\n\n".join([await _recalled(said, backend), *here])
    return "\n\n".join([listed(hits, "Nothing found."), *found.notices])


async def _remember(said: Said) -> str:
    try:
        source, messages = await source_as_asked(said.parts, said.message)
        if not (backend := await _other_memory(said)):
            return confirmation(await keep(said.parts.wiki, said.origin, said.id, source), messages)
        note, masked = note_of(source.text, "", f"{source.title}, {said.message.timestamp:%Y-%m-%d}", said.id)
        wanted = ShareNote(backend=backend, author=named(said.message.sender), note=note)
        told = await share(said.parts.bus, said.parts.connections, said.origin, said.id, wanted)
        return f"{told} {masked}".strip()
    except Refusal as refusal:
        return f"Nothing was saved. {refusal.message}"


async def _lint(said: Said) -> str:
    report = await said.parts.memory.lint(said.origin, said.id)
    findings = (f"{each.type}: {as_plain_text(each.summary, 300)}" for each in report.findings[:_SHOWN])
    summary = f"Findings: {sum(report.counts.values()):,}. The report is `{report.path}`."
    return "\n\n".join(filter(None, (summary, listed(findings, ""), report.not_judged)))


async def _other_memory(said: Said) -> Backend | None:
    return other_memory((await said.parts.config.current()).memory)


async def _recalled(said: Said, backend: Backend) -> str:
    try:
        found = await recall(said.parts, backend, _question(said), _SHOWN)
    except MemoryFault as fault:
        return as_plain_text(fault.message)
    return listed(for_chat(found), f"{NAMES[backend]} has nothing on that.")


def _question(said: Said) -> str:
    if not 0 < len(composed(said.command.text)) <= QUERY_CHARACTERS:
        raise Invalid(f"Put a question of up to {QUERY_CHARACTERS} characters after `/{said.command.name}`.")
    return said.command.text


HANDLERS: dict[str, Handler] = {"lookup": _lookup, "search": _search, "remember": _remember, "lint": _lint}
