"""Commands on the wiki."""

from wuphf_broker.answering import look_up
from wuphf_broker.commands.said import Handler, Said, listed
from wuphf_broker.remembering import remember_as_asked
from wuphf_domain.answers.lookup import LookupQuery
from wuphf_domain.answers.telling import as_place, in_words
from wuphf_domain.errors import Invalid, Refusal
from wuphf_domain.limits import QUERY_CHARACTERS
from wuphf_domain.text import composed
from wuphf_domain.wiki.markdown import as_plain_text
from wuphf_domain.wiki.search import When

_SHOWN = 8


async def _lookup(said: Said) -> str:
    answer = await look_up(said.parts, said.origin, LookupQuery(q=_question(said)))
    return f"> {as_plain_text(said.command.text)}\n\n{in_words(answer)}"


async def _search(said: Said) -> str:
    found = await said.parts.search.find_everything(When().asking(_question(said), k=_SHOWN))
    hits = (f"{as_place(hit.path, hit.line)} {as_plain_text(hit.text, 300)}" for hit in found.hits)
    return "\n\n".join([listed(hits, "Nothing found."), *found.notices])


async def _remember(said: Said) -> str:
    try:
        return await remember_as_asked(said.parts, said.origin, said.id, said.message)
    except Refusal as refusal:
        return f"Nothing was saved. {refusal.message}"


async def _lint(said: Said) -> str:
    report = await said.parts.memory.lint(said.origin, said.id)
    findings = (f"{each.type}: {as_plain_text(each.summary, 300)}" for each in report.findings[:_SHOWN])
    summary = f"Findings: {sum(report.counts.values()):,}. The report is `{report.path}`."
    return "\n\n".join(filter(None, (summary, listed(findings, ""), report.not_judged)))


def _question(said: Said) -> str:
    if not 0 < len(composed(said.command.text)) <= QUERY_CHARACTERS:
        raise Invalid(f"Put a question of up to {QUERY_CHARACTERS} characters after `/{said.command.name}`.")
    return said.command.text


HANDLERS: dict[str, Handler] = {"lookup": _lookup, "search": _search, "remember": _remember, "lint": _lint}
