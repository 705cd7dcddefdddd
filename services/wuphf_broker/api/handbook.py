"""Policies, routines and repositories."""

from functools import partial

from fastapi import APIRouter
from pydantic import BaseModel, Field

from wuphf_broker.api.bodies import Body
from wuphf_broker.api.dependencies import AsCommand, WithParts
from wuphf_broker.team import repos, routines
from wuphf_broker.team.routines import RoutineAction, RoutineAtWork
from wuphf_domain.dates import TimeZone
from wuphf_domain.office import handbook
from wuphf_domain.office.handbook import POLICY_BYTES, Policy
from wuphf_domain.text import Slug, Text
from wuphf_domain.work.coding import Inspected, Pruned, Repo
from wuphf_domain.work.routines import Cron, Routine, RoutineText, Schedule

router = APIRouter(tags=["handbook"])


class Policies(BaseModel):
    policies: tuple[Policy, ...]


class NewPolicy(Body):
    rule: Text = Field(max_length=POLICY_BYTES)


class Routines(BaseModel):
    routines: list[RoutineAtWork]


class NewRoutine(Body):
    name: Slug
    cron: Cron
    message: RoutineText
    channel: Text = "general"
    time_zone: TimeZone | None = Field(default=None, description="The office's, if left out")


class Repos(BaseModel):
    repos: tuple[Repo, ...]


class NewRepo(Body, Repo):
    pass


@router.get("/policies")
async def list_policies(parts: WithParts) -> Policies:
    return Policies(policies=(await parts.aggregates.handbook()).policies)


@router.post("/policies")
async def add_policy(new: NewPolicy, command: AsCommand, parts: WithParts) -> Policy:
    """A standing rule for every agent's prompt. The same rule is kept once."""
    policy = handbook.policy_saying(new.rule)
    await parts.aggregates.change_handbook(partial(handbook.add_policy, policy=policy), command.origin)
    return policy


@router.delete("/policies/{policy_id}")
async def remove_policy(policy_id: str, command: AsCommand, parts: WithParts) -> Policies:
    book = await parts.aggregates.change_handbook(
        partial(handbook.remove_policy, policy_id=policy_id), command.origin
    )
    return Policies(policies=book.policies)


@router.get("/routines")
async def list_routines(parts: WithParts) -> Routines:
    return Routines(routines=await routines.routines_at_work(parts))


@router.post("/routines")
async def set_routine(new: NewRoutine, command: AsCommand, parts: WithParts) -> Routine:
    """It replaces one of the same name."""
    zone = new.time_zone or (await parts.config.current()).time_zone
    schedule = Schedule(**dict(new) | {"time_zone": zone})
    return (await routines.set_routine(parts, command.origin, schedule)).routine


@router.post("/routines/{name}/{action}")
async def steer_routine(name: str, action: RoutineAction, command: AsCommand, parts: WithParts) -> Routine:
    """`run` posts its message now, also while it is paused, and leaves its schedule as it is."""
    return await routines.steer_routine(parts, command.actor, command.id, name, action)


@router.delete("/routines/{name}")
async def remove_routine(name: str, command: AsCommand, parts: WithParts) -> Routine:
    return await routines.remove_routine(parts, command.origin, name)


@router.get("/repos")
async def list_repos(parts: WithParts) -> Repos:
    return Repos(repos=(await parts.aggregates.handbook()).repos)


@router.post("/repos")
async def add_repo(new: NewRepo, command: AsCommand, parts: WithParts) -> Inspected:
    """The path is as the agent-runner sees it. Adding it again changes its settings."""
    return await repos.add_repo(parts, command.origin, Repo(**dict(new)))


@router.post("/repos/prune")
async def prune_worktrees(parts: WithParts) -> Pruned:
    """Remove the worktrees of tasks that are over. Branches stay, and so does one with uncommitted work."""
    return await repos.prune(parts)


@router.delete("/repos/{name}")
async def remove_repo(name: str, command: AsCommand, parts: WithParts) -> Repo:
    """No file is touched."""
    return await repos.remove_repo(parts, command.origin, name)
