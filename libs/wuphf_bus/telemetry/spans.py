"""Spans whose ids follow from the envelope: a correlation id is a trace, and an event's id is a span.

A trace so holds together through a desk, a git trailer or a restart, where no header could travel.
"""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

from opentelemetry import trace
from opentelemetry.context import Context
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from opentelemetry.sdk.trace.id_generator import RandomIdGenerator
from opentelemetry.trace import Link, NonRecordingSpan, SpanContext, SpanKind, StatusCode, TraceFlags

from wuphf_bus.envelope import Envelope
from wuphf_bus.telemetry.tracing import Tracer
from wuphf_domain.office.desk import TurnStarted


@contextmanager
def exporting(service: str) -> Iterator[Tracer]:
    resource = Resource.create({"service.name": f"wuphf-{service}"})
    sender, ids = BatchSpanProcessor(OTLPSpanExporter()), _IdsOfEvent()
    anyones = TracerProvider(resource=resource, shutdown_on_exit=False)
    events = TracerProvider(resource=resource, shutdown_on_exit=False, id_generator=ids)
    for provider in (anyones, events):
        provider.add_span_processor(sender)
    # FastAPI then adds a span for each request.
    trace.set_tracer_provider(anyones)
    try:
        yield _Spans(events.get_tracer("wuphf"), ids, anyones.get_tracer("wuphf"))
    finally:
        sender.shutdown()  # type: ignore[no-untyped-call]


class _IdsOfEvent(RandomIdGenerator):
    correlation_id: str
    event_id: str

    def generate_trace_id(self) -> int:
        return _number(self.correlation_id, size=16)

    def generate_span_id(self) -> int:
        return _number(self.event_id, size=8)


class _Spans(Tracer):
    def __init__(self, events: trace.Tracer, ids: _IdsOfEvent, handlers: trace.Tracer) -> None:
        self._events = events
        self._ids = ids
        self._handlers = handlers

    def published(self, envelope: Envelope) -> None:
        self._record(f"publish {envelope.type}", envelope.id, envelope.causationid, envelope)
        # What an agent does names its turn as the cause, and a turn is no event.
        if isinstance(started := envelope.data, TurnStarted) and started.turn.attempt == 1:
            self._record(f"turn {started.desk.agent}", started.turn.id, envelope.id, envelope)

    def _record(self, name: str, own_id: str, cause: str | None, envelope: Envelope) -> None:
        self._ids.correlation_id, self._ids.event_id = envelope.correlationid, own_id
        request = trace.get_current_span().get_span_context()
        self._events.start_span(
            name,
            _under(cause, envelope) if cause else Context(),
            SpanKind.PRODUCER,
            _attributes(envelope),
            links=[Link(request)] if request.is_valid else None,
            start_time=int(envelope.time.timestamp() * 1e9),
        ).end()

    @contextmanager
    def handling(self, consumer: str, envelopes: Sequence[Envelope]) -> Iterator[None]:
        name, kind = f"process {consumer}", SpanKind.CONSUMER
        spans = [self._handlers.start_span(name, _under(e.id, e), kind, _attributes(e)) for e in envelopes]
        with ExitStack() as ending:
            for span in spans:
                ending.callback(span.end)
            try:
                yield
            except Exception as error:
                # Not its message, which may quote what a user wrote.
                for span in spans:
                    span.set_status(StatusCode.ERROR, type(error).__name__)
                raise


def _under(event_id: str, envelope: Envelope) -> Context:
    ids = _number(envelope.correlationid, size=16), _number(event_id, size=8)
    parent = SpanContext(*ids, is_remote=True, trace_flags=TraceFlags(TraceFlags.SAMPLED))
    return trace.set_span_in_context(NonRecordingSpan(parent), Context())


def _attributes(envelope: Envelope) -> dict[str, str]:
    return {
        "messaging.system": "nats",
        "messaging.destination.name": envelope.data.subject,
        "messaging.message.id": envelope.id,
        "messaging.message.conversation_id": envelope.correlationid,
        "wuphf.actor": envelope.actor,
    }


def _number(name: str, size: int) -> int:
    return int.from_bytes(hashlib.blake2b(name.encode(), digest_size=size).digest())
