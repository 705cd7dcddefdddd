"""`wuphf eval`"""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wuphf_cli.home import Home, HomeOption
from wuphf_domain.text import one_line

if TYPE_CHECKING:
    from wuphf_domain.answers.recall import Report, Score


def evaluate(
    file: Annotated[Path, typer.Argument(metavar="SET.json", help="Questions, each with its evidence.")],
    misses: Annotated[int, typer.Option(min=0, help="How many misses to list.")] = 20,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, with every miss.")] = False,
    home: HomeOption = None,
) -> None:
    """Measure how much of the evidence search finds, beside plain BM25."""
    from wuphf_cli.evaluating import measure, office_for, read_set

    labelled = read_set(file)
    with office_for(labelled, Home.at(home)) as (client, ids):
        report, notices = measure(client, labelled, ids)
    for notice in sorted(notices):
        print(notice, file=sys.stderr)
    if as_json:
        print(report.model_dump_json())
    else:
        _show(report, misses)


def _show(report: "Report", most_misses: int) -> None:
    print(f"{f'Recall of {report.unit}s at {report.k}':<28}{'Questions':>10}{'WUPHF':>8}{'BM25':>8}")
    for name, score in (*report.classes.items(), ("All", report)):
        print(_row(name, score))
    print(f"\nTime for a search, 95th percentile: {report.p95_ms} ms")
    if report.misses:
        print(f"\nQuestions with evidence missed: {len(report.misses):,}")
    for miss in report.misses[:most_misses]:
        print(f"{one_line(miss.question, 500)}\n    {one_line(', '.join(miss.missed), 500)}")
    if rest := report.misses[most_misses:]:
        print(f"And {len(rest):,} more: --misses or --json lists them.")


def _row(name: str, score: "Score") -> str:
    return f"{one_line(name, 27):<28}{score.questions:>10,}{score.recall:>8.3f}{score.bm25_recall:>8.3f}"
