"""Showing the supervisor of a shared office that it is in use."""

import time
from contextlib import suppress
from pathlib import Path

from starlette.types import ASGIApp, Receive, Scope, Send

# Asking whether an office is at rest, as that supervisor does, is no use of it.
_NO_USE = ("/api/status", "/api/health", "/api/ready", "/api/metrics")


class NoteUse:
    def __init__(self, app: ASGIApp, file: Path) -> None:
        self._app = app
        self._file = file
        self._noted_in = -1

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["path"] not in _NO_USE and (second := int(time.monotonic())) != self._noted_in:
            self._noted_in = second
            with suppress(OSError):
                self._file.touch()
        await self._app(scope, receive, send)
