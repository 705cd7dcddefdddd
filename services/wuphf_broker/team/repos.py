"""Repositories, and the code that tasks have made in them. A runner does the work."""

from functools import partial
from typing import Literal

from wuphf_broker.parts import Parts
from wuphf_broker.team.tasks import list_tasks
from wuphf_bus.envelope import Origin
from wuphf_bus.replies import V
from wuphf_bus.requests import ask
from wuphf_domain.errors import Conflict
from wuphf_domain.ids import derive_id
from wuphf_domain.office import handbook
from wuphf_domain.payloads import Payload
from wuphf_domain.work import coding, course
from wuphf_domain.work.coding import Changes, Evidence, Inspected, Pruned, Repo
from wuphf_domain.work.tasks import Task
from wuphf_store.work import UNFINISHED

_SECONDS = 50


async def add_repo(parts: Parts, origin: Origin, repo: Repo) -> Inspected:
    found = await _ask_runner(parts, coding.InspectRepo(repo=repo), Inspected)
    await parts.aggregates.change_handbook(partial(handbook.add_repo, repo=found.repo), origin)
    return found


async def remove_repo(parts: Parts, origin: Origin, name: str) -> Repo:
    repo = (await parts.aggregates.handbook()).repo(name)
    if tasks := await list_tasks(parts, UNFINISHED, repo=repo.name):
        raise Conflict(f"{tasks[0].id} is still at work in {repo.name}. Finish or cancel it first.")
    await parts.aggregates.change_handbook(partial(handbook.remove_repo, name=name), origin)
    return repo


async def changes_of(parts: Parts, task: Task) -> Changes:
    repo, evidence = await _code_of(parts, task)
    return await _ask_runner(
        parts, coding.ReadChanges(repo=repo, evidence=evidence, secrets=task.secret_keys), Changes
    )


async def deliver(parts: Parts, origin: Origin, task_id: str, how: Literal["merge", "pull_request"]) -> Task:
    """A second merge finds nothing to do, and a second pull request finds the first."""
    task = await parts.aggregates.task(task_id)
    course.check_deliverable(task)
    repo, evidence = await _code_of(parts, task)
    job = coding.Deliver(
        how=how, repo=repo, evidence=evidence, title=task.title, body=f"{task.result}\n\n{evidence}"
    )
    where = (await _ask_runner(parts, job, coding.Delivered)).where
    decide = partial(course.deliver, actor=origin.actor, where=where)
    return await parts.aggregates.change_task(task.id, derive_id(where), decide, origin)


async def prune(parts: Parts) -> Pruned:
    removed, kept = list[str](), dict[str, str]()
    for repo in (await parts.aggregates.handbook()).repos:
        over = await list_tasks(parts, ["done", "canceled"], repo=repo.name)
        pruned = await _ask_runner(
            parts, coding.Prune(repo=repo, tasks=tuple(each.id for each in over)), Pruned
        )
        removed += pruned.removed
        kept |= pruned.kept
    return Pruned(removed=tuple(removed), kept=kept)


async def _code_of(parts: Parts, task: Task) -> tuple[Repo, Evidence]:
    if task.repo is None or task.evidence is None:
        raise Conflict(f"No code has been handed in for {task.id}.")
    return (await parts.aggregates.handbook()).repo(task.repo), task.evidence


async def _ask_runner(parts: Parts, job: Payload, kind: type[V]) -> V:
    return await ask(parts.bus, "agent-runner", job, kind, _SECONDS)
