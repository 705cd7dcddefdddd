"""Traces across the bus, if a collector is named. Otherwise OpenTelemetry's SDK is not even loaded."""

import os
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext

from wuphf_bus.envelope import Envelope

_COLLECTOR_VARIABLES = ("OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")


class Tracer:
    """Records nothing."""

    def published(self, envelope: Envelope) -> None:
        pass

    def handling(self, consumer: str, envelopes: Sequence[Envelope]) -> AbstractContextManager[None]:
        return nullcontext()


@contextmanager
def tracing(service: str) -> Iterator[Tracer]:
    if not any(map(os.environ.get, _COLLECTOR_VARIABLES)):
        yield Tracer()
        return
    from wuphf_bus.telemetry.spans import exporting

    with exporting(service) as tracer:
        yield tracer
