"""The whole office in Prometheus's format: what each process has counted, and the state of its health."""

import asyncio
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass

from prometheus_client import generate_latest
from prometheus_client.metrics_core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from wuphf_broker.parts import Parts
from wuphf_bus.requests import ask
from wuphf_bus.telemetry.metrics import gather_metrics
from wuphf_bus.wiki import WRITER
from wuphf_domain.errors import Unavailable
from wuphf_domain.operations import Health
from wuphf_domain.wiki.mirrors import MirrorState, ReadMirror


@dataclass
class _Gathered(Collector):
    families: list[Metric]

    def collect(self) -> Iterable[Metric]:
        return self.families


async def exposition(parts: Parts) -> bytes:
    """With the bus down, it still says so."""
    counting = gather_metrics(parts.bus.core) if parts.bus.is_connected else asyncio.sleep(0, list[Metric]())
    health, mirror, counted = await asyncio.gather(parts.health.run(), _of_mirror(parts), counting)
    return generate_latest(_Gathered([*_of_health(health), *mirror, *counted]))


async def _of_mirror(parts: Parts) -> list[Metric]:
    with suppress(Unavailable):
        mirror = await ask(parts.bus, WRITER, ReadMirror(), MirrorState, seconds=2)
        return [GaugeMetricFamily("wuphf_mirror_failing", "1 while pushes fail", value=bool(mirror.problem))]
    return []


def _of_health(health: Health) -> Iterator[Metric]:
    yield GaugeMetricFamily("wuphf_up", "1 if every part answers", value=not health.down)
    yield GaugeMetricFamily("wuphf_dead_letters", "Work that was given up", value=health.dead_letters)
    yield _by_part("wuphf_down", "1 for a part that does not answer", dict.fromkeys(health.down, 1))
    yield _by_part("wuphf_lag", "Work that is owed", health.lag)
    waiting = {part: backlog.owed for part, backlog in health.waiting.items()}
    yield _by_part("wuphf_waiting", "Work that waits for a model", waiting)


def _by_part(name: str, meaning: str, values: Mapping[str, int]) -> Metric:
    gauge = GaugeMetricFamily(name, meaning, labels=["part"])
    for part, value in values.items():
        gauge.add_metric([part], value)
    return gauge
