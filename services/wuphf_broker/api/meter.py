"""Each request is timed and, until its answer begins, keeps a draining broker from stopping."""

import logging
import time
from contextlib import ExitStack
from http import HTTPMethod

from prometheus_client import Histogram
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from wuphf_bus.draining import Drain
from wuphf_bus.telemetry.metrics import SECONDS

log = logging.getLogger(__name__)

_ANSWERING = Histogram(
    "wuphf_http_seconds", "Time until an answer begins", ["method", "route", "status"], buckets=SECONDS
)


class Meter:
    def __init__(self, app: ASGIApp, drain: Drain) -> None:
        self._app = app
        self._drain = drain

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started = time.perf_counter()

        async def send_noted(message: Message) -> None:
            if message["type"] == "http.response.start":
                unanswered.close()
                _note(scope, message["status"], time.perf_counter() - started)
                if self._drain.begun.is_set():
                    message["headers"] = [*message["headers"], (b"connection", b"close")]
            await send(message)

        with ExitStack() as unanswered:
            unanswered.enter_context(self._drain.busy())
            try:
                await self._app(scope, receive, send_noted)
            except Exception:
                _note(scope, 500, time.perf_counter() - started)
                raise


def _note(scope: Scope, status: int, seconds: float) -> None:
    """By the route's name: what a caller has typed would make new series without end."""
    method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "other"
    route = getattr(scope.get("route"), "name", "other")
    _ANSWERING.labels(method, route, status).observe(seconds)
    log.info("%s %s: %d in %.0f ms", method, route, status, seconds * 1000)
