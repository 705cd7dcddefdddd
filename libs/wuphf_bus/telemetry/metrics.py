"""Every process counts for itself and answers over the bus, so Prometheus has one target at any scale."""

import asyncio
import json
import os
import socket
from collections.abc import Iterator

from nats.aio.client import Client
from nats.aio.msg import Msg
from prometheus_client import Counter, Histogram, disable_created_metrics, generate_latest
from prometheus_client.metrics_core import Metric
from prometheus_client.parser import text_string_to_metric_families

from wuphf_bus.faults import nats_faults

SECONDS = (0.005, 0.025, 0.1, 0.5, 2, 10, 60, 600)
PUBLISHED = Counter("wuphf_published", "Messages stored on the bus", ["type"])
HANDLED = Counter("wuphf_handled", "Deliveries, by how they ended", ["consumer", "outcome"])
HANDLING = Histogram("wuphf_handling_seconds", "Time spent on one batch", ["consumer"], buckets=SECONDS)

_SUBJECT = "service.metrics"
# Nobody knows how many processes there are, so those that answer within this time are all.
_ANSWER_SECONDS = 0.5

disable_created_metrics()  # type: ignore[no-untyped-call]


async def offer_metrics(client: Client, service: str) -> None:
    labels = {"service": service, "process": f"{socket.gethostname()}/{os.getpid()}"}

    async def answer(question: Msg) -> None:
        await question.respond(json.dumps([labels, generate_latest().decode()]).encode())

    await client.subscribe(_SUBJECT, cb=answer)


async def gather_metrics(client: Client) -> list[Metric]:
    families: dict[str, Metric] = {}

    async def receive(answer: Msg) -> None:
        for family in _labelled(*json.loads(answer.data)):
            if (known := families.setdefault(family.name, family)) is not family:
                known.samples += family.samples

    with nats_faults():
        answers = await client.subscribe(client.new_inbox(), cb=receive)
        try:
            await client.publish(_SUBJECT, reply=answers.subject)
            await asyncio.sleep(_ANSWER_SECONDS)
        finally:
            await answers.unsubscribe()
    return list(families.values())


def _labelled(labels: dict[str, str], text: str) -> Iterator[Metric]:
    for family in text_string_to_metric_families(text):
        family.samples = [sample._replace(labels=sample.labels | labels) for sample in family.samples]
        yield family
