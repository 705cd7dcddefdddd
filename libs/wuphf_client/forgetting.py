"""The routes that retract and purge."""

from typing import Any

import httpx2

from wuphf_client.connection import Connection
from wuphf_domain.forgetting.purges import Findings, Purged, Retracted, Target


class ForgettingCalls(Connection):
    def retract(self, target: Target) -> Retracted:
        return Retracted.model_validate(self._forget("/forget", target))

    def preview_purge(self, target: Target) -> Findings:
        return Findings.model_validate(self._forget("/forget/preview", target))

    def purge(self, target: Target) -> Purged:
        return Purged.model_validate(self._forget("/forget/purge", target))

    def _forget(self, route: str, target: Target) -> Any:
        # It takes as long as the office's history is.
        patience = httpx2.Timeout(60, read=None)
        request = self._http.build_request("POST", route, json=target.model_dump(), timeout=patience)
        return self._send(request).json()
