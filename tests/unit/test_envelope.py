import json

import pytest

from wuphf_bus.envelope import Origin, seal, unseal
from wuphf_domain.catalog import PAYLOAD_TYPES
from wuphf_domain.errors import Invalid
from wuphf_domain.office.desk import TurnDue
from wuphf_domain.office.messages import MessagePosted
from wuphf_domain.payloads import Payload

MESSAGE = MessagePosted(channel="general", sender="you", content="Hello")


def test_an_event_is_a_cloudevent_that_names_its_actor_and_causes():
    first = unseal(seal(MESSAGE, Origin("you"), "broker", "first"), MessagePosted)

    effect = json.loads(seal(TurnDue(agent="ceo"), first.envelope.effect_by("system"), "broker", "second"))

    assert first.payload == MESSAGE
    assert effect | {"time": "…"} == {
        "specversion": "1.0",
        "id": "second",
        "source": "/wuphf/broker",
        "type": "wuphf.turn.due.v1",
        "time": "…",
        "actor": "system",
        "correlationid": "first",
        "causationid": "first",
        "trust": "owner",
        "data": {"agent": "ceo", "release": None},
    }


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [(b"posted.v1", b"posted.v9", "unknown"), (b"Hello", b"\\u0000", "NUL"), (b"{", b"", "malformed")],
)
def test_what_cannot_be_read_says_why(old, new, cause):
    with pytest.raises(Invalid, match=cause):
        unseal(seal(MESSAGE, Origin("you"), "broker").replace(old, new), Payload)


def test_every_payload_is_in_the_catalog_under_a_type_of_its_own():
    def descendants(kind):
        return {each for child in kind.__subclasses__() for each in (child, *descendants(child))}

    ours = (kind for kind in descendants(Payload) if kind.__module__.startswith("wuphf"))

    assert {kind for kind in ours if "TYPE" in vars(kind)} == set(PAYLOAD_TYPES.values())
