"""What a model's answer would have cost, on any day and at any price."""

import json

from tests.support.named_agents import on_bus
from wuphf_bus.envelope import Origin, seal
from wuphf_domain.memory.models import ModelAsked
from wuphf_domain.office.spending import Usage


def spend(office, at, job="extractor", is_background=True, **usage):
    asked = ModelAsked(asker=job, usage=Usage(**usage), is_background=is_background)
    event = json.loads(seal(asked, Origin("system"), "test")) | {"time": at.isoformat()}
    on_bus(office, lambda bus: bus.jetstream.publish(asked.subject, json.dumps(event).encode()))
