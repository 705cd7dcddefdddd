"""Facts, entities and lint."""

from collections.abc import Sequence
from datetime import UTC, date, datetime

from pydantic import Field

from wuphf_broker.mcp.tool import Call, Result, Tool
from wuphf_domain.memory.dossiers import ReadDossier
from wuphf_domain.memory.facts import ShownFact, shown
from wuphf_domain.memory.graph import Direction
from wuphf_domain.memory.models import as_data
from wuphf_domain.memory.names import Kind, Name
from wuphf_domain.memory.recording import Claim, checked
from wuphf_domain.memory.retiring import Winner
from wuphf_domain.office import steps

_MOST_LINES = 50


class _AboutEntity(Tool):
    entity_kind: Kind
    entity_slug: Name = Field(description="Or its name")


class RecordFact(Tool, Claim):
    """Record one new, lasting fact about an entity. Never one that you read in the wiki."""

    NAME = steps.FACT_RECORD

    async def run(self, call: Call) -> Result:
        claim, notice = checked(Claim(**dict(self)))
        # The id of the effect is in the commit, so it derives from the text with no secret in it.
        effect_id = self.model_copy(update=dict(claim)).effect_id(call)
        recorded = await call.parts.memory.record(call.origin, effect_id, claim)
        said = f"fact {recorded.fact_id} of {recorded.entity_kind}/{recorded.entity_slug}"
        remarks = (
            f"It is {said}.",
            recorded.superseded and f"It retires {', '.join(recorded.superseded)}.",
            recorded.contradicts and f"It contradicts {', '.join(recorded.contradicts)}, and awaits review.",
            notice,
        )
        return Result(" ".join(each for each in remarks if each), f"recorded {said}")


class ListFacts(_AboutEntity):
    """An entity's latest facts, each with its id, date and source."""

    NAME = steps.FACTS
    ONLY_READS = True

    history: bool = Field(default=False, description="Retired ones too")

    async def run(self, call: Call) -> Result:
        dossier = await call.parts.wiki.dossier(ReadDossier(kind=self.entity_kind, name=self.entity_slug))
        facts = shown(dossier.facts, datetime.now(UTC), history=self.history)
        return Result(
            _lines([_brief(fact) for fact in facts[::-1]]), f"read the facts of {dossier.entity.ref}"
        )


class SynthesizeBrief(_AboutEntity):
    """Have an entity's brief rewritten from its facts now."""

    NAME = "entity_brief_synthesize"

    async def run(self, call: Call) -> Result:
        memory = call.parts.memory
        ref = await memory.ask_for_brief(
            call.origin, self.effect_id(call), self.entity_kind, self.entity_slug
        )
        return Result(f"The brief of {ref} is being written.", f"asked for the brief of {ref}")


class QueryGraph(_AboutEntity):
    """The entities that this one is linked with."""

    NAME = "entity_graph_query"
    ONLY_READS = True

    direction: Direction = "both"

    async def run(self, call: Call) -> Result:
        edges = await call.parts.memory.edges(self.entity_kind, self.entity_slug, self.direction)
        found = [
            [f"{e.from_kind}/{e.from_slug}", e.predicate or "links", f"{e.to_kind}/{e.to_slug}"]
            for e in edges
        ]
        return Result(_lines(found), f"read {len(edges)} edges")


class RunLint(Tool):
    """Check the wiki for contradictions, broken links, orphans and stale claims."""

    NAME = "run_lint"

    async def run(self, call: Call) -> Result:
        report = await call.parts.memory.lint(call.origin, self.effect_id(call))
        heading = {"report_date": str(report.date), "path": report.path, "counts": report.counts}
        findings = [
            {"finding_idx": index, **each.model_dump(include={"type", "summary", "path"}, exclude_none=True)}
            for index, each in enumerate(report.findings)
        ]
        return Result(_lines([heading, *findings]), f"ran lint: {sum(report.counts.values())} findings")


class ResolveContradiction(Tool):
    """Settle a contradiction that run_lint reported. The loser is retired; Both keeps both."""

    NAME = "resolve_contradiction"

    report_date: date
    finding_idx: int
    winner: Winner

    async def run(self, call: Call) -> Result:
        finding = await call.parts.memory.contradiction(self.report_date, self.finding_idx)
        await call.parts.memory.resolve(call.origin, self.effect_id(call), finding, self.winner)
        return Result("Resolved.", f"resolved a contradiction of {finding.entity_kind}/{finding.entity_slug}")


def _brief(fact: ShownFact) -> dict[str, object]:
    source = fact.sources[-1]
    told = {
        "id": fact.id,
        "text": fact.text,
        "by": fact.stated_by,
        "from": f"{fact.valid_from:%Y-%m-%d}",
        "until": fact.valid_until and f"{fact.valid_until:%Y-%m-%d}",
        "source": source.source_path and f"{source.source_path}:{source.source_line or 1}",
        "disputed_with": fact.disputed_with,
    }
    return {name: value for name, value in told.items() if value}


def _lines(items: Sequence[object]) -> str:
    more = [f"And {len(items) - _MOST_LINES:,} more."] if items[_MOST_LINES:] else []
    return "\n".join([*map(as_data, items[:_MOST_LINES]), *more]) or "None."


TOOLS: tuple[type[Tool], ...] = (
    RecordFact,
    ListFacts,
    SynthesizeBrief,
    QueryGraph,
    RunLint,
    ResolveContradiction,
)
