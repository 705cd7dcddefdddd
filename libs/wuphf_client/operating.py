"""The routes for whoever keeps the office running."""

from collections.abc import Sequence

from wuphf_client.calls import Call, get, post
from wuphf_client.connection import Endpoint
from wuphf_domain.operations import FailedJob, FailedJobDetail, Health, ModelState, RebuildProgress
from wuphf_domain.wiki.mirrors import MirrorState


class OperatingCalls:
    @Endpoint
    def status(self) -> Call[Health]:
        return get("/status").giving(Health)

    @Endpoint
    def model(self) -> Call[ModelState]:
        return get("/model").giving(ModelState)

    @Endpoint
    def rebuild(self) -> Call[None]:
        """Begin to fill new projections. The old ones answer until `rebuild_progress` has ended."""
        return post("/rebuild", {}).giving_nothing()

    @Endpoint
    def rebuild_progress(self) -> Call[RebuildProgress]:
        return get("/rebuild").giving(RebuildProgress)

    @Endpoint
    def mirror(self) -> Call[MirrorState]:
        return get("/mirror").giving(MirrorState)

    @Endpoint
    def dead_letters(self) -> Call[list[FailedJob]]:
        return get("/dead-letters").giving(list[FailedJob], at="dead_letters")

    @Endpoint
    def dead_letter(self, number: int) -> Call[FailedJobDetail]:
        return get(f"/dead-letters/{number}").giving(FailedJobDetail)

    @Endpoint
    def retry_dead_letters(self, ids: Sequence[int]) -> Call[None]:
        return post("/dead-letters/retry", {"ids": ids}).giving_nothing()

    @Endpoint
    def drop_dead_letters(self, ids: Sequence[int]) -> Call[None]:
        return post("/dead-letters/drop", {"ids": ids}).giving_nothing()
