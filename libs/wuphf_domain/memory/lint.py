"""What lint finds, and its report."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import date, datetime, time, timedelta
from typing import Literal, NamedTuple

from pydantic import Field, computed_field

from wuphf_domain.errors import Invalid
from wuphf_domain.payloads import Payload, Value
from wuphf_domain.wiki.markdown import as_plain_text, link

LINTER = "linter"
REPORTS = "wiki/.lint"
# Of each type. The counts are of all.
MOST_FINDINGS = 1_000

FindingType = Literal[
    "contradictions", "broken_link", "orphans", "stale", "missing_crossrefs", "dedup_review"
]
Severity = Literal["critical", "warning", "info"]


class _Section(NamedTuple):
    title: str
    severity: Severity


_SECTIONS: dict[FindingType, _Section] = {
    "contradictions": _Section("Contradictions", "critical"),
    "broken_link": _Section("Broken links", "warning"),
    "orphans": _Section("Orphans", "warning"),
    "stale": _Section("Stale claims", "warning"),
    "missing_crossrefs": _Section("Missing cross-refs", "info"),
    "dedup_review": _Section("Dedup review", "info"),
}


class RunLint(Payload):
    TYPE = "wuphf.lint.run.v1"

    @property
    def subject(self) -> str:
        return "jobs.lint.run"


class LintScheduled(Payload):
    """The next daily run counts from the time of this event."""

    TYPE = "wuphf.lint.scheduled.v1"

    @property
    def subject(self) -> str:
        return "office.schedule.lint"

    def describe(self) -> str:
        return "scheduled the daily lint"


class LintFinding(Value):
    type: FindingType
    summary: str
    path: str | None = None
    line: int | None = None
    entity_kind: str | None = None
    entity_slug: str | None = None
    fact_ids: tuple[str, ...] = Field(default=(), description="Of a contradiction, A and then B")

    @computed_field  # type: ignore[prop-decorator]
    @property
    def severity(self) -> Severity:
        return _SECTIONS[self.type].severity


class LintReport(Value):
    date: date
    created_at: datetime
    findings: tuple[LintFinding, ...]
    counts: dict[FindingType, int]
    not_judged: str | None = Field(description="Why some facts that may contradict were left for a later run")

    @property
    def path(self) -> str:
        return report_path(self.date)

    def contradiction(self, index: int) -> LintFinding:
        if not 0 <= index < len(self.findings) or self.findings[index].type != "contradictions":
            raise Invalid(
                f"Finding {index} in the report of {self.date} is no contradiction. They count from 0."
            )
        return self.findings[index]


def report_path(day: date, suffix: str = "md") -> str:
    return f"{REPORTS}/report-{day}.{suffix}"


def report_of(findings: Iterable[LintFinding], not_judged: str | None, now: datetime) -> LintReport:
    """Contradictions come first, so that their numbers do not depend on the rest."""
    counts: Counter[FindingType] = Counter()
    kept = []
    for finding in findings:
        counts[finding.type] += 1
        if counts[finding.type] <= MOST_FINDINGS:
            kept.append(finding)
    kept.sort(key=lambda finding: list(_SECTIONS).index(finding.type))
    return LintReport(
        date=now.date(), created_at=now, findings=tuple(kept), counts=counts, not_judged=not_judged
    )


def report_page(report: LintReport) -> str:
    return "\n".join([f"# Lint report — {report.date}", *_sections(report), ""])


def _sections(report: LintReport) -> Iterator[str]:
    for kind, (title, severity) in _SECTIONS.items():
        yield f"\n## {title}\n"
        for index, each in enumerate(report.findings):
            if each.type == kind:
                number = f"({index}) " if kind == "contradictions" else ""
                place = f" — {link(each.path, report.path, each.path, each.line)}" if each.path else ""
                yield f"- **[{severity.capitalize()}]** {number}{as_plain_text(each.summary)}{place}"
        if (count := report.counts.get(kind, 0)) > MOST_FINDINGS:
            yield f"- And {count - MOST_FINDINGS:,} more."
        elif not count:
            yield "None."
        if kind == "contradictions" and report.not_judged:
            yield f"\n{as_plain_text(report.not_judged)}"


def next_run(last_run: datetime, at: time | None) -> datetime:
    """A day after the last, or at the next such time by the clock that `last_run` is given in."""
    if at is None:
        return last_run + timedelta(days=1)
    same_day = datetime.combine(last_run.date(), at, last_run.tzinfo)
    return same_day if same_day > last_run else same_day + timedelta(days=1)
