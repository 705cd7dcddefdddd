from datetime import UTC, datetime, timedelta

from wuphf_domain.office import stops
from wuphf_domain.office.desk import (
    Desk,
    Ending,
    Wake,
    cancel,
    end_turn,
    release,
    start_turn,
    wake_agent,
    wake_for_all,
    worth_saying,
)

NOON = datetime(2026, 1, 5, 12, tzinfo=UTC)
LEASE = timedelta(minutes=10)
DONE = Ending(outcome="done")


def wake(message, channel="general", **more):
    return Wake(
        channel=channel,
        reason="lead",
        first_message=message,
        last_message=message,
        **{"correlation_id": "c"} | more,
    )


def woken(*wakes, desk=None):
    desk = desk or Desk(agent="ceo")
    for each in wakes:
        desk = wake_agent(desk, each).desk
    return desk


def start(desk, job="job", now=NOON):
    return start_turn(desk, job, now, now + LEASE, after=0)


def stretches(desk):
    return [(each.channel, each.first_message, each.last_message) for each in desk.waiting]


def test_a_clear_desk_starts_no_turn():
    assert start(Desk(agent="ceo")) is None


def test_a_message_that_comes_again_wakes_no_one():
    assert wake_agent(woken(wake(1), wake(2)), wake(1)) is None


def test_a_channel_keeps_one_place_in_the_queue():
    desk = woken(wake(1), wake(2, "dm-ceo"), wake(3))

    assert stretches(desk) == [("general", 1, 3), ("dm-ceo", 2, 2)]


def test_another_job_leaves_a_running_turn_alone_until_its_lease_ends():
    running = start(woken(wake(1)))

    assert start(running.desk, job="other") is None
    taken = start(running.desk, job="other", now=NOON + LEASE)
    assert (taken.turn.id, taken.turn.attempt) == (running.turn.id, 2)


def test_an_attempt_that_was_replaced_cannot_end_the_turn():
    first = start(woken(wake(1)))
    second = start(first.desk)

    assert end_turn(second.desk, first.turn, DONE) is None
    assert end_turn(second.desk, second.turn, DONE).desk.running is None


def test_messages_that_did_not_fit_get_a_turn_of_their_own():
    first = start(woken(wake(1), wake(5)))
    desk = woken(wake(9), desk=first.desk)

    ended = end_turn(desk, first.turn, Ending(outcome="done", read_through=2))

    assert stretches(ended.desk) == [("general", 3, 9)]
    assert start(ended.desk).turn.id != first.turn.id


def test_the_want_of_a_model_is_said_once_a_channel_until_a_model_has_run():
    missing, desk, said = Ending(outcome="no_model", problem="Install one."), None, []
    turns = [("a", missing), ("a", missing), ("b", missing), ("a", DONE), ("a", missing)]
    for number, (channel, ending) in enumerate(turns, start=1):
        started = start(woken(wake(number, channel), desk=desk))
        said.append(worth_saying(started.desk, started.turn, ending))
        desk = end_turn(started.desk, started.turn, ending).desk

    assert said == [True, False, True, False, True]


def held(stop, *wakes):
    started = start(woken(*wakes))
    return end_turn(started.desk, started.turn, Ending(outcome="held", stop=stop)).desk


def test_a_person_does_not_wait_behind_tasks_or_lose_its_place_to_an_agents_chain():
    desk = woken(wake(1, thread=1), wake(2, by_person=True), wake(3, correlation_id="agents"))

    first = start(desk).turn.wake

    assert (first.first_message, first.last_message, first.correlation_id, first.by_person) == (
        2,
        3,
        "c",
        True,
    )


def test_a_new_message_takes_up_what_was_held_under_a_new_work_item():
    before = held(stops.paused("p"), wake(1))

    after = woken(wake(5), desk=before)

    assert (stretches(after), after.held) == ([("general", 1, 5)], ())
    assert after.due_since != before.due_since


def test_only_the_persons_word_lets_a_loop_go_on_and_then_on_a_new_chain():
    desk = held(stops.in_a_loop("c", 30), wake(1))

    assert release(desk, "recheck", "new", NOON).desk.held == desk.held
    assert release(desk, "resume", "new", NOON).desk.waiting[0].correlation_id == "new"


def failed(started, now=NOON):
    stop = stops.before_retry(started.turn.attempt, 30, now)
    return end_turn(started.desk, started.turn, Ending(outcome="retried", stop=stop)).desk


def test_each_attempt_waits_twice_as_long_as_the_last_and_is_of_the_same_turn():
    first = start(woken(wake(1)))
    desk = failed(first)
    second = start(release(desk, "recheck", "c", desk.due_at).desk)

    assert [(each.due_at - NOON).seconds for each in (desk, failed(second))] == [30, 60]
    assert (second.turn.id, second.turn.attempt) == (first.turn.id, 2)


def test_the_wait_for_an_attempt_is_cut_short_by_a_message_or_the_person_but_by_no_other_deadline():
    started = start(woken(wake(1)))
    desk = failed(started.model_copy(update={"desk": release(started.desk, "recheck", "c", NOON).desk}))
    soon = NOON + timedelta(seconds=1)

    assert start(release(desk, "recheck", "c", soon).desk) is None
    assert start(release(desk, "resume", "c", soon).desk).turn.attempt == 2
    assert start(woken(wake(2), desk=desk)).turn.attempt == 2


def test_a_canceled_turn_can_do_nothing_more_and_is_not_held():
    started = start(woken(wake(1), wake(2, "other")))

    desk = cancel(started.desk, lambda each: each.channel == "general").desk
    ended = end_turn(desk, started.turn, Ending(outcome="held", stop=stops.paused("p"))).desk

    assert (desk.may_act(started.turn), ended.held, stretches(ended)) == (False, (), [("other", 2, 2)])


def test_a_release_holds_once_and_also_for_a_turn_on_its_way_to_being_held():
    started, stop = start(woken(wake(1))), Ending(outcome="held", stop=stops.paused("p"))
    desk = release(started.desk, "recheck", "c", NOON).desk

    again = start(end_turn(desk, started.turn, stop).desk)
    desk = end_turn(again.desk, again.turn, stop).desk

    assert (len(desk.held), release(desk, "recheck", "c", NOON)) == (1, None)


def test_a_run_of_messages_is_one_wake_without_those_that_have_been_seen():
    run = [
        Wake(channel="general", reason="lead", first_message=n, last_message=n, correlation_id=str(n))
        for n in (3, 5, 8)
    ]
    desk = wake_for_all(Desk(agent="ceo", woken_through=3), run).desk

    assert [(wake.first_message, wake.last_message) for wake in desk.waiting] == [(5, 8)]
    assert wake_for_all(desk, run) is None
