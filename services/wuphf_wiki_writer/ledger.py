"""Which writes are done. Git's trailers are the record; this is only an index of them."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from wuphf_git.repository import Repository

WRITE_ID = "Write-Id"
REQUEST_DIGEST = "Request-Digest"
RESTORES = "Restores-Write"
CORRELATION_ID = "Correlation-Id"
CAUSATION_ID = "Causation-Id"
DRAWN_FROM = "Drawn-From"
_RESULT = "Result"


def result_trailer(result: Mapping[str, str]) -> dict[str, str]:
    return {_RESULT: " ".join(f"{name}={value}" for name, value in result.items())} if result else {}


class Landed(NamedTuple):
    commit: str
    request_digest: str
    result_trailer: str

    @property
    def result(self) -> dict[str, str]:
        return dict(re.findall(r"(\w+)=(\S+)", self.result_trailer))


class Ledger:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._through: str | None = None
        self._landed: dict[str, Landed] = {}

    def find(self, write_id: str) -> Landed | None:
        return self._landed.get(write_id)

    def catch_up(self, head: str) -> None:
        if head == self._through:
            return
        if self._through and self._repository.contains(head, self._through):
            known = [f"^{self._through}"]
        else:
            # History was rewritten. A write that it no longer holds is not done.
            known, self._landed = [], {}
        self.record((logged.commit, logged.trailers) for logged in self._repository.log(head, *known))
        self._through = head

    def record(self, commits: Iterable[tuple[str, Mapping[str, str]]]) -> None:
        """The commits that follow the last head, oldest first, each with its trailers."""
        for commit, trailers in commits:
            if write_id := trailers.get(WRITE_ID):
                self._landed[write_id] = Landed(
                    commit, trailers.get(REQUEST_DIGEST, ""), trailers.get(_RESULT, "")
                )
            self._through = commit
