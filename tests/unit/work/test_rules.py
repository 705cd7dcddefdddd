from datetime import UTC, datetime, timedelta

import pytest

from tests.support.tasks import NOON
from wuphf_domain.errors import Conflict, Invalid
from wuphf_domain.masking import without
from wuphf_domain.office.command_words import draft_in, schedule_in
from wuphf_domain.office.config import Config
from wuphf_domain.work import routines
from wuphf_domain.work.coding import replaced
from wuphf_domain.work.requests import Question, Request, answer_in, answered
from wuphf_domain.work.research import is_public
from wuphf_domain.work.routines import Schedule


def request(**fields):
    question = Question(question="Well?", **{"kind": "approval"} | fields)
    where = {"agent": "eng", "channel": "general", "thread_id": None, "task": None, "created_at": NOON}
    return Request(**dict(question) | {"id": "request-1", "options": question.offered()}, **where)


def schedule(cron, zone="UTC"):
    return Schedule(name="r", cron=cron, time_zone=zone, channel="general", message="Go")


@pytest.mark.parametrize(
    ("fields", "words", "answer"),
    [
        ({}, "Yes", ("approve", "")),
        ({}, "no, not on a Friday", ("reject", "not on a Friday")),
        ({"kind": "choice", "options": ["One week", "A month"]}, "a MONTH", ("2", "")),
        ({"kind": "choice", "options": ["One week", "A month"]}, "2 weeks", (None, "2 weeks")),
        ({"kind": "interview"}, "Mostly dentists", (None, "Mostly dentists")),
    ],
)
def test_an_answer_in_words(fields, words, answer):
    settled = answered(asked := request(**fields), *answer_in(asked, words))

    assert (settled.choice_id, settled.custom_text) == answer


def test_an_approval_is_never_guessed():
    with pytest.raises(Invalid, match=r"approve\|reject"):
        answered(request(), *answer_in(request(), "maybe later"))


def test_a_routine_keeps_its_local_time_and_fires_once_when_the_clocks_change():
    moment, times = datetime(2026, 10, 23, 12, tzinfo=UTC), []
    for _ in range(3):
        moment = schedule("30 2 * * *", "Europe/Berlin").next_after(moment)
        times.append(f"{moment:%d %H:%M}")

    assert times == ["24 00:30", "25 00:30", "26 01:30"]


def test_a_paused_routine_stays_so_when_edited_and_makes_up_for_nothing():
    later = NOON + timedelta(days=3)
    paused = routines.pause(routines.set_routine(None, schedule("0 9 * * *"), NOON).routine).routine
    edited = routines.set_routine(paused, schedule("0 8 * * *"), NOON).routine
    assert routines.fire(edited, later, "run") is None

    resumed = routines.resume(edited, later).routine

    assert resumed.next_at == later + timedelta(hours=20)


def test_a_routine_that_was_removed_while_paused_is_set_afresh():
    first = routines.set_routine(None, schedule("0 9 * * *"), NOON)
    removed = routines.remove(routines.pause(first.routine).routine).routine

    assert routines.set_routine(removed, schedule("0 9 * * *"), NOON) == first


@pytest.mark.parametrize("cron", ["* * * * * *", "61 * * * *", "0 0 30 2 *", "daily"])
def test_a_bad_schedule_is_refused(cron):
    with pytest.raises(Invalid, match="schedule"):
        schedule(cron).next_after(NOON)


@pytest.mark.parametrize(
    ("words", "zone", "message"),
    [
        ('Daily "0 9 * * mon" europe/lisbon Say hello', "Europe/Lisbon", "Say hello"),
        ("daily 0 9 * * mon Japan sales?", "UTC", "Japan sales?"),
        ("daily 0 9 * * mon and/or more", "UTC", "and/or more"),
    ],
)
def test_a_routine_in_words(words, zone, message):
    read = schedule_in(words, "general", Config())

    assert (read.name, read.cron, read.time_zone, read.message) == ("daily", "0 9 * * mon", zone, message)


def test_a_task_in_words():
    draft = draft_in("repo:shop @eng Mend the till\r\nIt's off by one.")

    assert (draft.repo, draft.assignee, draft.title, draft.details) == (
        "shop",
        "eng",
        "Mend the till",
        "It's off by one.",
    )


def test_a_passage_is_replaced_only_where_it_is_the_only_one():
    assert replaced(b"\xff a b", "b", "c") == b"\xff a c"
    with pytest.raises(Conflict, match="2 times"):
        replaced(b"a a", "a", "b")


def test_one_line_of_a_long_secret_is_masked_too():
    key = "-----\nMIIEvQIBADANBgkqhkiG9w0\nBAQEFAASCBKcwggSjAgEAAo"

    assert without("got BAQEFAASCBKcwggSjAgEAAo -----", {"KEY": key}) == "got [secret KEY] -----"


@pytest.mark.parametrize(
    "address",
    [
        *(
            "10.0.0.1",
            "127.0.0.2",
            "0.0.0.0",
            "169.254.1.1",
            "100.64.0.1",
            "192.168.1.1",
            "224.0.0.1",
            "192.0.0.20",
        ),
        *(
            "::1",
            "::",
            "fe80::1%eth0",
            "fc00::1",
            "fec0::1",
            "::ffff:10.0.0.1",
            "64:ff9b::a00:1",
            "2002:a00:1::",
        ),
    ],
)
def test_an_address_that_is_not_public(address):
    assert not is_public(address)


@pytest.mark.parametrize("address", ["93.184.215.14", "2606:2800:21f::1", "64:ff9b::5db8:d70e"])
def test_a_public_address(address):
    assert is_public(address)
