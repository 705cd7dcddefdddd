"""Offering a skill to a hub, as a pull request."""

import asyncio
import shutil
import tempfile
from pathlib import Path

from wuphf_cli.hubs.fetching import address_of, check_out
from wuphf_cli.hubs.folders import write_files
from wuphf_domain.errors import Conflict, Invalid
from wuphf_domain.learning.hubs import Hub, Submission
from wuphf_domain.text import one_line
from wuphf_workspace.commands import git, output_of

# So that the login of gh is enough for the push.
_WITH_GH = ("-c", "credential.helper=", "-c", "credential.helper=!gh auth git-credential")


def publish(hub: Hub, submission: Submission) -> str:
    """The pull request's address. For the same text, a second try finds the first one's."""
    if shutil.which("gh") is None:
        raise Invalid("Publishing needs GitHub's `gh`. Install it and run `gh auth login`.")
    with tempfile.TemporaryDirectory() as scratch:
        return asyncio.run(_publish(hub, submission, Path(scratch)))


async def _publish(hub: Hub, submission: Submission, place: Path) -> str:
    login = await _login(place)
    await check_out(hub, submission.name, place)
    base = await git(place, "branch", "--show-current")
    await _commit(hub, submission, place, login)
    may_push = (
        await output_of(place, "gh", "api", f"repos/{hub.repository}", "--jq=.permissions.push") == "true"
    )
    forking = ("gh", "api", "--method=POST", f"repos/{hub.repository}/forks", "--jq=.full_name")
    # A fork may have been renamed, and asking for one that exists names it.
    own = hub.repository if may_push else await output_of(place, *forking)
    head = f"{own.partition('/')[0]}:{submission.branch}"
    finding = (f"repos/{hub.repository}/pulls?head={head}", "--jq=.[0].html_url // empty")
    if found := await output_of(place, "gh", "api", *finding):
        return one_line(found)
    await _push(place, own, submission.branch)
    described = (
        f"--repo={hub.repository}",
        f"--base={base}",
        f"--head={head}",
        f"--title={submission.title}",
    )
    made = await output_of(place, "gh", "pr", "create", *described, "--body-file=-", stdin=submission.body)
    return one_line(made.rpartition("\n")[2])


async def _login(place: Path) -> str:
    try:
        return await output_of(place, "gh", "api", "user", "--jq=.login")
    except Conflict as failure:
        cause = failure.message.partition(f"{place}: ")[2]
        raise Invalid(
            f"`gh` is not logged in, or cannot reach GitHub. Run `gh auth login`. It says: {cause}"
        ) from None


async def _commit(hub: Hub, submission: Submission, place: Path, login: str) -> None:
    folder = hub.folders(submission.name)[0]
    # Also links, so that nothing is written through one.
    await git(
        place, "rm", "-rq", "--ignore-unmatch", "--", folder, *([f"{folder}.md"] if hub.is_flat else [])
    )
    write_files(place, submission.files)
    await git(place, "--literal-pathspecs", "add", "--force", "--", *submission.files)
    if not await git(place, "diff", "--cached", "--name-only"):
        raise Conflict(f"The hub {hub.label} has this very text of {submission.name} already.")
    has_identity = await git(place, "config", "user.email", tolerated=[1])
    identity = (
        ()
        if has_identity
        else ("-c", f"user.name={login}", "-c", f"user.email={login}@users.noreply.github.com")
    )
    await git(place, *identity, "commit", "--quiet", f"--message={submission.title}")


async def _push(place: Path, repository: str, branch: str) -> None:
    """GitHub names a new fork before it is ready. The branch is named after its text, so it can be forced."""
    pushing = (*_WITH_GH, "push", "--quiet", "--force", address_of(repository), f"HEAD:refs/heads/{branch}")
    for pause in (1, 4):
        try:
            await git(place, *pushing)
            return
        except Conflict:
            await asyncio.sleep(pause)
    await git(place, *pushing)
