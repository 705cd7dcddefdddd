"""`wuphf skills`"""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wuphf_cli.home import Home, HomeOption
from wuphf_cli.options import AsJson, checked
from wuphf_domain.text import one_line, printable

if TYPE_CHECKING:
    from wuphf_domain.learning.skills import SkillDetail
    from wuphf_domain.learning.standing import Decision

skills = typer.Typer(help="Skills and playbooks: what the agents are told to do.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(metavar="NAME")]

_HUBS = "anthropics, lobehub or github:OWNER/REPO[@BRANCH]"
_DECISIONS: dict["Decision", str] = {
    "reject": "Turn down a proposal for good, or an edit that waits.",
    "disable": "Stop offering one for now.",
    "enable": "Offer it again.",
    "archive": "Put one away.",
    "restore": "Bring back one that was archived or rejected.",
}


@skills.command("list")
def list_skills(
    everything: Annotated[bool, typer.Option("--all", help="Archived and rejected ones too.")] = False,
    as_json: AsJson = False,
    home: HomeOption = None,
) -> None:
    """List them, with their state and how often they work."""
    from wuphf_domain.learning.telling import skill_line

    with Home.at(home).client() as client:
        found = [
            each for each in client.skills() if everything or each.status not in ("archived", "rejected")
        ]
    if as_json:
        print(json.dumps({"skills": [each.model_dump(mode="json") for each in found]}))
    else:
        print(
            "\n".join(map(skill_line, found))
            or "No skills yet. Write a playbook in team/playbooks/, or install one."
        )


@skills.command()
def show(name: Name, as_json: AsJson = False, home: HomeOption = None) -> None:
    """Show one: its origin, approver, runs and lessons, what the guard found, and its text."""
    with Home.at(home).client() as client:
        detail = client.skill(name)
    print(detail.model_dump_json() if as_json else _shown(detail))


@skills.command()
def approve(
    name: Name,
    digest: Annotated[
        str | None, typer.Option(help="Only the text with this digest, as `show` gave it.")
    ] = None,
    home: HomeOption = None,
) -> None:
    """Make its present text the one that agents follow. In a terminal, it is shown first."""
    with Home.at(home).client() as client:
        if digest is None and sys.stdin.isatty():
            print(_shown(detail := client.skill(name)))
            typer.confirm("Approve this text?", abort=True)
            digest = detail.skill.digest
        skill = client.decide_on_skill(name, "approve", digest=digest)
    print(f"Approved the text {skill.digest} of {skill.name}, which is {skill.status}.")


def _deciding(decision: "Decision") -> Callable[..., None]:
    def decide(
        name: Name, reason: Annotated[str, typer.Option(help="For its log.")] = "", home: HomeOption = None
    ) -> None:
        from wuphf_domain.learning.telling import skill_line

        with Home.at(home).client() as client:
            print(skill_line(client.decide_on_skill(name, decision, reason=reason)))

    return decide


for _decision, _help in _DECISIONS.items():
    skills.command(_decision, help=_help)(_deciding(_decision))


@skills.command()
def record(
    name: Name,
    outcome: Annotated[str, typer.Argument(help="success, partial or aborted.")],
    summary: Annotated[list[str], typer.Argument(help="What happened.")],
    home: HomeOption = None,
) -> None:
    """Record a run of your own."""
    from wuphf_domain.learning.runs import RunReport

    report = checked(RunReport, slug=name, outcome=outcome, summary=" ".join(summary))
    with Home.at(home).client() as client:
        print(f"Recorded as run {client.record_run(report)}.")


@skills.command()
def learn(name: Name, home: HomeOption = None) -> None:
    """Have a playbook's lessons rewritten from its runs now."""
    with Home.at(home).client() as client:
        client.want_lessons(name)
    print("Asked. `wuphf skills show` will list them; `wuphf status` says if they wait for a model.")


@skills.command()
def scan(home: HomeOption = None) -> None:
    """Look for new skills now, in the pages, notes and failures that have changed."""
    from wuphf_domain.learning.telling import round_lines

    with Home.at(home).client() as client:
        print("\n".join(round_lines(client.scan_for_skills())))


@skills.command()
def install(
    name: Name,
    hub: Annotated[str, typer.Option("--from", metavar="HUB", help=f"{_HUBS}, or a folder.")] = "anthropics",
    replace: Annotated[
        bool, typer.Option("--replace", help="Also one that was edited, or came from elsewhere.")
    ] = False,
    home: HomeOption = None,
) -> None:
    """Install one, or update it. If it passes the guard, it is active."""
    from wuphf_cli.hubs.fetching import fetch
    from wuphf_domain.learning.adding import Install
    from wuphf_domain.learning.skill_files import check_files
    from wuphf_domain.learning.telling import origin_of

    with Home.at(home).client() as client:
        (files, left_out), label, revision = fetch(hub, name)
        check_files(files)
        skill = client.install_skill(
            checked(Install, files=files, hub=label, revision=revision, replace=replace)
        )
        findings = client.skill(skill.name).findings
    print(f"Installed {skill.name} from {origin_of(skill)}. Files: {len(files)}.")
    if left_out:
        print(f"Left out: {one_line(', '.join(left_out))}")
    print("\n".join(map(str, findings)) or "The guard has no objection. It is a filter, not a sandbox.")


@skills.command()
def export(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME]...", help="By default, all that are active.")
    ] = None,
    to: Annotated[
        Path, typer.Option(help="Claude Code reads .claude/skills, and Codex .agents/skills.")
    ] = Path(".claude/skills"),
    force: Annotated[bool, typer.Option("--force", help="Replace a folder that holds other files.")] = False,
    home: HomeOption = None,
) -> None:
    """Write each one's approved text as a folder that Claude Code and Codex load."""
    from wuphf_cli.hubs.folders import check_vacant, replace_folder

    with Home.at(home).client() as client:
        wanted = names or [each.name for each in client.skills() if each.status == "active"]
        folders = {
            to.expanduser() / bundle.skill.name: bundle.files for bundle in map(client.export_skill, wanted)
        }
    for target, files in () if force else folders.items():
        check_vacant(target, files)
    for target, files in folders.items():
        replace_folder(target, files)
    print("\n".join(f"Wrote {target}" for target in folders) or "No skill is active.")


@skills.command()
def publish(
    name: Name,
    to: Annotated[str, typer.Option(metavar="HUB", help=f"{_HUBS}.")],
    message: Annotated[str, typer.Option(help="The opening of the pull request's text.")] = "",
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show the files and that text.")] = False,
    home: HomeOption = None,
) -> None:
    """Offer its approved text to a hub, as a pull request through `gh`."""
    from wuphf_cli.hubs import publishing
    from wuphf_domain.learning.hubs import hub_named, submission

    hub = hub_named(to)
    with Home.at(home).client() as client:
        offer = submission(hub, client.export_skill(name), message)
        if dry_run:
            print(printable(offer.preview(hub)))
            return
        print(f"Opened {(url := publishing.publish(hub, offer))}")
        client.note_published(name, url)


def _shown(detail: "SkillDetail") -> str:
    from wuphf_domain.learning.telling import skill_in_full

    edit = ["", "What an approval would add or change:", detail.diff] if detail.diff else []
    return printable("\n".join([*skill_in_full(detail), "", detail.content.rstrip(), *edit]))
