"""`wuphf wiki check` and `wuphf wiki lint`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from wuphf_cli.home import Home, HomeOption
from wuphf_cli.options import AsJson
from wuphf_domain.text import one_line

wiki = typer.Typer(help="Check the wiki.", no_args_is_help=True)


@wiki.command()
def check(
    folder: Annotated[
        Path | None, typer.Argument(help="The wiki's root.", show_default="the office's wiki")
    ] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False,
    home: HomeOption = None,
) -> None:
    """Check files against the wiki's format. It needs no office and no model, and suits a pre-commit hook."""
    from wuphf_bus.settings import WikiPlace
    from wuphf_cli.inspecting import inspect

    problems = inspect(folder or WikiPlace.load(Home.at(home).path).wiki)
    for path, line, message, level in problems:
        print(f"{one_line(path, 600)}:{line}: {level}: {one_line(message, 1000)}")
    errors = sum(problem.level == "error" for problem in problems)
    print(f"Errors: {errors:,}. Warnings: {len(problems) - errors:,}.")
    if errors or (strict and problems):
        sys.exit(1)


@wiki.command()
def lint(as_json: AsJson = False, home: HomeOption = None) -> None:
    """Look for contradictions, broken links, orphans and stale claims, and commit a report."""
    with Home.at(home).client() as client:
        report = client.lint()
    if as_json:
        print(report.model_dump_json())
        return
    for index, each in enumerate(report.findings):
        place = f"{one_line(each.path, 600)}:{each.line or 1}: " if each.path else ""
        number = f" {index}" if each.type == "contradictions" else ""
        print(f"{place}{each.type}{number}: {one_line(each.summary, 1000)}")
    if report.not_judged:
        print(report.not_judged)
    print(f"Findings: {sum(report.counts.values()):,}. The report is {report.path}.")
