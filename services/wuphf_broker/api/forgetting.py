"""Retracting and purging. All are POSTs, so that the text stands in no URL."""

from fastapi import APIRouter

from wuphf_broker.api.bodies import Body
from wuphf_broker.api.dependencies import AsCommand, WithParts
from wuphf_broker.forgetting.course import Forgetting
from wuphf_domain.forgetting.purges import Findings, Purged, Retracted, Target

router = APIRouter(tags=["forgetting"])


class Forget(Body, Target):
    pass


@router.post("/forget")
async def retract(target: Forget, command: AsCommand, parts: WithParts) -> Retracted:
    """Retire its facts and take it out of the wiki's files, in one commit that can be reverted."""
    forgetting = await Forgetting.of(parts, target)
    return await forgetting.retract(command.origin, command.id, command.digest(target))


@router.post("/forget/preview")
async def preview(target: Forget, parts: WithParts) -> Findings:
    """Every place that a purge would change."""
    return await (await Forgetting.of(parts, target)).preview()


@router.post("/forget/purge")
async def purge(target: Forget, command: AsCommand, parts: WithParts) -> Purged:
    """Erase it for good, and answer once the projections are rebuilt. After a failure, repeat it."""
    return await (await Forgetting.of(parts, target)).purge(command.origin)
