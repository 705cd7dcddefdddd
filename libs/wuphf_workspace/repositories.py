"""The owner's repository. Its own checkout changes only when the owner asks for a merge."""

import asyncio
import shutil
from pathlib import Path

from wuphf_domain.errors import Conflict, Invalid
from wuphf_domain.text import mend, one_line
from wuphf_domain.work.coding import Deliver, Evidence, Repo
from wuphf_workspace.commands import git, output_of

_PLAIN_DIFF = ("diff", "--no-color", "--no-ext-diff", "--no-textconv", "--find-renames")


async def inspected(repo: Repo, off_limits: list[Path]) -> Repo:
    """With its root as its path, and its base branch named."""
    given = Path(repo.path)
    if not (given.is_absolute() and await asyncio.to_thread(given.is_dir)):
        raise Invalid(f"{one_line(repo.path, 300)} is no folder on the machine where the agents run.")
    if not (top := await git(given, "rev-parse", "--show-toplevel", tolerated=[128])):
        raise Invalid(f"{given} is not a git repository with a work tree, or belongs to another user.")
    root = Path(top)
    if any(root.is_relative_to(folder) for folder in off_limits):
        raise Invalid(f"{root} is part of the office itself, which agents may not work in.")
    if not (branch := repo.base_branch or await git(root, "branch", "--show-current")):
        raise Invalid(f"{root} is on no branch. Name the base branch.")
    found = repo.model_copy(update={"path": top, "base_branch": branch})
    await base_of(found)
    return found


async def tip(root: Path, branch: str) -> str | None:
    return (
        await git(root, "show-ref", "--verify", "--hash", f"refs/heads/{branch}", tolerated=[1, 128]) or None
    )


async def base_of(repo: Repo) -> str:
    if commit := await tip(Path(repo.path), repo.base_branch):
        return commit
    raise Invalid(f"{repo.path} has no branch '{one_line(repo.base_branch, 80)}' with a commit on it.")


async def is_within(root: Path, commit: str, other: str) -> bool:
    return await git(root, "merge-base", commit, other, tolerated=[1]) == commit


async def merged(root: Path, ours: str, theirs: str) -> tuple[str, list[str]]:
    """A tree, and the files in which it has conflict markers. No checkout is touched."""
    options = ("--write-tree", "--name-only", "--no-messages", "-z")
    output = await git(root, "merge-tree", *options, ours, theirs, tolerated=[1])
    tree, *conflicts = filter(None, output.split("\0"))
    return tree, conflicts


async def commit_of(root: Path, tree: str, parents: list[str], message: str, author: str | None) -> str:
    """By an agent, or else by the owner if git knows who that is."""
    variables = {}
    if author or not await git(root, "config", "user.email", tolerated=[1]):
        identity = {"NAME": author or "human", "EMAIL": f"{author or 'human'}@wuphf.local"}
        variables = {
            f"GIT_{role}_{key}": identity[key] for role in ("AUTHOR", "COMMITTER") for key in identity
        }
    options = [option for parent in parents for option in ("-p", parent)]
    return await git(root, "commit-tree", tree, *options, stdin=f"{message}\n", variables=variables)


async def diff(root: Path, base: str, commit: str, *options: str) -> str:
    return mend(await git(root, *_PLAIN_DIFF, *options, base, commit))


async def merge(job: Deliver) -> str:
    """Exactly the commit that was tested. It never leaves a conflict behind."""
    root, branch, work = Path(job.repo.path), job.repo.base_branch, job.evidence
    base = await base_of(job.repo)
    if await is_within(root, work.commit, base):
        return f"{branch} has commit {work.commit[:7]}"
    commit = work.commit
    if not await is_within(root, base, commit):
        tree, conflicts = await merged(root, base, commit)
        if conflicts:
            raise Conflict(
                f"{work.branch} conflicts with {branch} in {one_line(', '.join(conflicts), 300)}, so nothing "
                f"was changed. Merge it by hand with `git merge {work.branch}`, or open a task for it."
            )
        commit = await commit_of(root, tree, [base, commit], f"Merge {work.branch}: {job.title}", None)
    if checkout := await git(root, "for-each-ref", "--format=%(worktreepath)", f"refs/heads/{branch}"):
        try:
            await git(Path(checkout), "merge", "--ff-only", "--no-overwrite-ignore", commit)
        except Conflict as refusal:
            raise Conflict(
                f"Nothing was changed. Commit or stash your work, and merge again. {refusal}"
            ) from None
    else:
        await git(root, "update-ref", f"refs/heads/{branch}", commit, base)
    return f"{branch} has commit {work.commit[:7]}"


async def pull_request(job: Deliver) -> str:
    root, work = Path(job.repo.path), job.evidence
    if shutil.which("gh") is None:
        raise Invalid("A pull request needs GitHub's `gh`. Install it and run `gh auth login`.")
    await _push(root, work)
    listed = ("pr", "list", f"--head={work.branch}", "--json=url", "--jq=.[0].url // empty")
    described = (f"--base={job.repo.base_branch}", f"--head={work.branch}", f"--title={job.title}")
    found = await output_of(root, "gh", *listed)
    return one_line(
        found or await output_of(root, "gh", "pr", "create", *described, "--body-file=-", stdin=job.body)
    )


async def _push(root: Path, work: Evidence) -> None:
    await git(root, "push", "origin", f"{work.commit}:refs/heads/{work.branch}")
