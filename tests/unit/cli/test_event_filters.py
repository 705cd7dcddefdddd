from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from wuphf_bus.envelope import Origin, seal, unseal
from wuphf_cli.event_filters import Filters, read_since
from wuphf_domain.errors import Invalid
from wuphf_domain.office.messages import MessagePosted

NOW = datetime(2026, 7, 2, 9, 30, tzinfo=ZoneInfo("Europe/Berlin"))
SAID = MessagePosted(channel="general", sender="ceo", content="Hello")
EVENT = unseal(seal(SAID, Origin("ceo", "abcdef"), "test"), MessagePosted).envelope


@pytest.mark.parametrize(
    ("filters", "is_admitted"),
    [
        (Filters(), True),
        (Filters(subjects=["wiki.>", "office.*.general"]), True),
        (Filters(subjects=["office.*"]), False),
        (Filters(subjects=["office.chat.general.>"]), False),
        (Filters(types=["message"], actors=["eng", "ceo"], chains=["abc"]), True),
        (Filters(types=["message.reacted"]), False),
        (Filters(types=["message"], actors=["eng"]), False),
        (Filters(chains=["bcd"]), False),
    ],
)
def test_an_event_must_meet_one_filter_of_each_kind(filters, is_admitted):
    assert filters.admit(EVENT) == is_admitted


@pytest.mark.parametrize(
    "given", [{"subjects": ["office.>.x"]}, {"subjects": ["a b"]}, {"types": ["mesage"]}]
)
def test_a_filter_that_nothing_could_meet_is_refused(given):
    with pytest.raises(Invalid):
        Filters(**given)


@pytest.mark.parametrize(
    ("typed", "in_utc"),
    [
        ("90m", "2026-07-02T06:00"),
        ("9:15", "2026-07-02T07:15"),
        ("23:00", "2026-07-01T21:00"),
        ("2026-01-05", "2026-01-04T23:00"),
        ("2026-01-05T10:00Z", "2026-01-05T10:00"),
    ],
)
def test_a_start_is_read_in_local_time(typed, in_utc):
    assert read_since(typed, NOW) == datetime.fromisoformat(in_utc).replace(tzinfo=UTC)


@pytest.mark.parametrize("typed", ["", "soon", "25:00", "99999999999999d", "3/4/2026"])
def test_a_start_that_cannot_be_read_is_refused(typed):
    with pytest.raises(Invalid, match="--since cannot read"):
        read_since(typed, NOW)
