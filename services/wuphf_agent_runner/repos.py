"""What the owner and reviewers ask of a repository."""

from pathlib import Path

from wuphf_agent_runner.parts import Parts
from wuphf_domain.errors import Conflict, Invalid
from wuphf_domain.masking import without
from wuphf_domain.payloads import Payload, Value
from wuphf_domain.work.coding import (
    Changes,
    Deliver,
    Delivered,
    Inspected,
    InspectRepo,
    Prune,
    Pruned,
    ReadChanges,
)
from wuphf_workspace import repositories
from wuphf_workspace.sandbox import sandbox_problem
from wuphf_workspace.worktrees import Worktree

_DIFF_CHARACTERS = 1_000_000


async def do_repo_job(parts: Parts, job: Payload) -> Value:
    match job:
        case InspectRepo():
            repo = await repositories.inspected(job.repo, parts.settings.private)
            return Inspected(repo=repo, sandbox_problem=await sandbox_problem())
        case ReadChanges(evidence=work):
            diff = await repositories.diff(Path(job.repo.path), work.base, work.commit)
            diff = without(diff, await parts.vault.some(job.secrets))
            return Changes(diff=diff[:_DIFF_CHARACTERS], is_cut_short=len(diff) > _DIFF_CHARACTERS)
        case Deliver():
            deliver = repositories.merge if job.how == "merge" else repositories.pull_request
            return Delivered(where=await deliver(job))
        case Prune():
            return await _prune(parts, job)
        case _:
            raise Invalid(f"'{job.TYPE}' is not a job for a repository.")


async def _prune(parts: Parts, job: Prune) -> Pruned:
    removed, kept, settings = [], {}, parts.settings
    is_enforced = await sandbox_problem() is None
    for task in job.tasks:
        if (place := settings.worktrees / task).exists():
            try:
                worktree = await Worktree.at(job.repo, place, settings.private, is_enforced=is_enforced)
                async with worktree.held(seconds=5):
                    await worktree.remove()
                removed.append(task)
            except Conflict as reason:
                kept[task] = reason.message
            except TimeoutError:
                kept[task] = "A turn is still at work in it."
    return Pruned(removed=tuple(removed), kept=kept)
