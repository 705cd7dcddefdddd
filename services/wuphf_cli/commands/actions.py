"""`wuphf action`"""

import json
import sys
import time
from typing import Annotated

import typer

from wuphf_cli.home import Home, HomeOption
from wuphf_cli.options import AsJson, checked
from wuphf_client import OfficeClient
from wuphf_domain.actions.calls import ActionCall
from wuphf_domain.actions.previews import ArgumentEdit, ShownAction
from wuphf_domain.actions.proposals import WAITING
from wuphf_domain.actions.telling import action_in_full, action_line, step_in_full
from wuphf_domain.errors import Invalid, OfficeError
from wuphf_domain.text import one_line, printable

action = typer.Typer(help="What is done in your other apps, through One or Composio.", no_args_is_help=True)

Id = Annotated[str, typer.Argument(metavar="ID")]
Json = Annotated[str, typer.Option(metavar="JSON")]


@action.command("list")
def list_actions(
    everything: Annotated[bool, typer.Option("--all", help="Also those that are over.")] = False,
    as_json: AsJson = False,
    home: HomeOption = None,
) -> None:
    """List those that wait for you."""
    with Home.at(home).client() as client:
        found = client.actions(include_done=everything)
    if as_json:
        print(json.dumps([each.model_dump(mode="json") for each in found]))
    else:
        _say(*map(action_line, found), otherwise="None." if everything else "Nothing waits for you.")


@action.command()
def show(action_id: Id, home: HomeOption = None) -> None:
    """Show one as its recipient will see it, with its outcome and who did what."""
    with Home.at(home).client() as client:
        _show(client.action(action_id))


@action.command()
def approve(
    action_id: Id,
    version: Annotated[
        int | None, typer.Option(help="The one you have seen. Else it is shown first.")
    ] = None,
    home: HomeOption = None,
) -> None:
    """Approve one, and wait for its outcome."""
    with Home.at(home).client() as client:
        if version is None:
            if not sys.stdin.isatty():
                raise Invalid(
                    "Name the version that you approve with --version. `wuphf action show` gives it."
                )
            _say(action_in_full(seen := client.action(action_id)))
            typer.confirm("\nApprove it?", abort=True)
            version = seen.version
        _await_outcome(client, client.approve_action(action_id, version))


@action.command()
def edit(
    action_id: Id,
    changes: Annotated[list[str], typer.Argument(metavar="NAME=VALUE...", help="A NAME alone removes it.")],
    step: Annotated[int, typer.Option(min=1, help="Of a workflow.")] = 1,
    home: HomeOption = None,
) -> None:
    """Change its arguments, as in subject=Hello or query_params.limit=5."""
    with Home.at(home).client() as client:
        before = client.action(action_id)
        _show(client.edit_action(before.id, before.version, [_edit(each, step - 1) for each in changes]))


@action.command()
def reject(
    action_id: Id,
    remark: Annotated[list[str] | None, typer.Argument(help="For the agent.")] = None,
    home: HomeOption = None,
) -> None:
    """Reject one."""
    with Home.at(home).client() as client:
        _say(action_line(client.reject_action(action_id, " ".join(remark or ()))))


@action.command()
def acknowledge(action_id: Id, home: HomeOption = None) -> None:
    """Take an unknown outcome off the list, once you have looked in the app."""
    with Home.at(home).client() as client:
        _say(action_line(client.acknowledge_action(action_id)))


@action.command()
def connections(home: HomeOption = None) -> None:
    """List the connected apps, the workflows and the triggers."""
    with Home.at(home).client() as client:
        accounts, made = client.accounts(), client.automations()
    _say(
        *(f"{a.platform}: {a.key} {a.name}{'' if a.is_working else ' (connect it again)'}" for a in accounts),
        *(f"workflow {w.name}({', '.join(w.inputs)}): {one_line(w.description)}" for w in made.workflows),
        *(f"trigger {t.name}: {t.event_type} wakes @{t.agent} in #{t.channel}" for t in made.triggers),
        otherwise="No app is connected yet. Connect one in the provider's dashboard.",
    )


@action.command()
def search(platform: str, words: Annotated[list[str], typer.Argument()], home: HomeOption = None) -> None:
    """Find an app's actions, as in: gmail send an email."""
    with Home.at(home).client() as client:
        found = client.search_operations(platform, " ".join(words))
    _say(*(f"{each.action_id}  {each.title}" for each in found), otherwise="Nothing found.")


@action.command()
def knowledge(platform: str, operation: Id, home: HomeOption = None) -> None:
    """Read how one is called."""
    with Home.at(home).client() as client:
        known = client.operation(platform, operation)
    _say(f"{known.operation.title} {known.operation.method} {known.operation.path}".strip(), known.text)


@action.command()
def events(platform: str, home: HomeOption = None) -> None:
    """List an app's event types, with the config that a trigger on each needs."""
    with Home.at(home).client() as client:
        found = client.event_types(platform)
    lines = (
        f"{name}  {json.dumps(config, ensure_ascii=False)}" if config else name
        for name, config in found.items()
    )
    _say(*lines, otherwise=f"{platform} has no event types.")


@action.command()
def execute(
    platform: str,
    operation: Id,
    connection: Annotated[str | None, typer.Option(metavar="KEY", help="If the app has several.")] = None,
    data: Json = "{}",
    path_vars: Json = "{}",
    query_params: Json = "{}",
    form_encoded: Annotated[bool, typer.Option("--form-encoded", help="Send the data as a form.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only check and show it.")] = False,
    home: HomeOption = None,
) -> None:
    """Read from an app, or propose a change, which then waits for your approval."""
    call = checked(
        ActionCall,
        platform=platform,
        action_id=operation,
        connection_key=connection,
        data=_json("--data", data),
        path_variables=_json("--path-vars", path_vars),
        query_params=_json("--query-params", query_params),
        form_encoded=form_encoded,
    )
    with Home.at(home).client() as client:
        done = client.execute(call, dry_run=dry_run)
    if done.action:
        _show(done.action)
    elif done.reply is not None:
        _say(done.reply)
    else:
        _say(*map(step_in_full, done.previews), "Nothing was sent.")


def _await_outcome(client: OfficeClient, latest: ShownAction) -> None:
    while latest.status in ("approved", "running"):
        time.sleep(0.2)
        latest = client.action(latest.id)
    if latest.status != "done":
        again = f"\nIt had no effect, and can be approved again as version {latest.version}."
        raise OfficeError(
            f"{action_line(latest)}. {latest.problem}{again if latest.status in WAITING else ''}"
        )
    _say(action_line(latest), *filter(None, latest.replies))


def _show(shown: ShownAction) -> None:
    _say(action_in_full(shown))
    if shown.status in WAITING:
        print(f"\nTo approve just this: wuphf action approve {shown.id} --version {shown.version}")


def _edit(change: str, step: int) -> ArgumentEdit:
    name, has_value, text = change.partition("=")
    path = name.split(".")
    is_whole = len(path) > 1 and path[0] in ("path_variables", "query_params")
    return checked(
        ArgumentEdit, step=step, path=path if is_whole else ["data", *path], text=text if has_value else None
    )


def _json(option: str, text: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise Invalid(f"{option} is not JSON: {error}.") from None


def _say(*lines: str, otherwise: str = "") -> None:
    print(printable("\n".join(lines)) or otherwise)
