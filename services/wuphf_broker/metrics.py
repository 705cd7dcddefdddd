"""The whole office in Prometheus's format: what each process has counted, and the state of its health."""

import asyncio
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from prometheus_client import generate_latest
from prometheus_client.metrics_core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from wuphf_broker.parts import Parts
from wuphf_bus.telemetry.metrics import gather_metrics
from wuphf_domain.operations import Health


@dataclass
class _Gathered(Collector):
    families: list[Metric]

    def collect(self) -> Iterable[Metric]:
        return self.families


async def exposition(parts: Parts) -> bytes:
    """With the bus down, it still says so."""
    counting = gather_metrics(parts.bus.core) if parts.bus.is_connected else asyncio.sleep(0, list[Metric]())
    health, counted = await asyncio.gather(parts.health.run(), counting)
    return generate_latest(_Gathered([*_of_health(health), *counted]))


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
