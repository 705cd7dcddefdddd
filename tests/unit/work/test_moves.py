from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.rosters import STARTER
from tests.support.tasks import NOON, moved, new_task
from wuphf_domain.errors import Conflict, Forbidden, Refusal
from wuphf_domain.work import course
from wuphf_domain.work.task_notices import notice_of
from wuphf_domain.work.tasks import MOVES


def test_a_second_claimant_learns_who_has_the_task_and_the_first_may_claim_again():
    claimed = moved(new_task(), "eng", "claim").task

    assert moved(claimed, "eng", "claim") is None
    with pytest.raises(Conflict, match="@eng has task-7"):
        moved(claimed, "gtm", "claim")


@pytest.mark.parametrize(
    ("fields", "status", "reviewer"),
    [
        ({"by": "ceo", "assignee": "eng"}, "review", "ceo"),
        ({"by": "you", "assignee": "eng"}, "done", None),
        ({"by": "ceo", "assignee": "ceo"}, "done", None),
        ({"by": "you", "assignee": "eng", "repo": "shop"}, "review", "ceo"),
        ({"by": "ceo", "assignee": "ceo", "repo": "shop"}, "review", "you"),
    ],
)
def test_what_the_lead_hands_out_and_all_code_is_reviewed_by_another(fields, status, reviewer):
    task = moved(new_task(**fields), fields["assignee"], "complete").task

    assert (task.status, task.reviewer) == (status, reviewer)


def test_only_the_first_handing_in_and_the_end_are_advances():
    task, advances = new_task(assignee="eng"), []
    for actor, move in [
        ("eng", "complete"),
        ("ceo", "request_changes"),
        ("eng", "complete"),
        ("ceo", "approve"),
    ]:
        event = moved(task, actor, move)
        task, advances = event.task, [*advances, event.is_advance]

    assert advances == [True, False, False, True]


@pytest.mark.parametrize(
    "halt",
    [
        lambda task: course.ask(task, "eng", "request-9"),
        lambda task: course.stop(task, task.round, "Budget"),
        lambda task: course.fail(task, task.round, "Broken", NOON),
        lambda task: moved(task, "you", "block"),
    ],
)
def test_no_agent_gets_round_a_request_a_limit_or_the_persons_block(halt):
    task = halt(new_task(assignee="eng")).task

    for actor, move in [("eng", "resume"), ("ceo", "resume")]:
        with pytest.raises(Forbidden):
            moved(task, actor, move)
    assert moved(task, "ceo", "assign", assignee="gtm").task.status == "blocked"
    assert moved(task, "you", "resume").task.status == "in_progress"


def test_a_task_waits_for_every_dependency():
    first, second = (new_task(by="you", assignee="eng", number=number) for number in (1, 2))
    task, statuses = new_task(assignee="gtm", after=[first, second]), []
    for each in (first, first, second):
        event = course.dependency_over(task, moved(each, "eng", "complete").task)
        task = event.task if event else task
        statuses.append(task.status)

    assert statuses == ["blocked", "blocked", "in_progress"]


def test_what_a_turn_concludes_does_not_touch_a_task_that_has_moved_since():
    before = new_task(assignee="eng")
    after = moved(before, "ceo", "assign", assignee="gtm")

    assert after.taken_from == "eng"
    assert (course.nudge(after.task, before.round), course.fail(after.task, before.round, "x", NOON)) == (
        None,
        None,
    )


@given(
    st.lists(
        st.tuples(st.sampled_from(["you", *STARTER.members]), st.sampled_from(sorted({*MOVES.values()})))
    )
)
def test_whatever_is_done_no_agent_approves_its_own_work_and_whoever_must_act_is_woken(orders):
    task = new_task(repo="shop")
    for actor, move in orders:
        with suppress(Refusal):
            if event := moved(task, actor, move, assignee="gtm"):
                assert not task.is_over
                task = event.task
                assert move != "approve" or actor != task.owner
                assert task.status != "in_progress" or task.owner
                if task.next_to_act not in (None, "you"):
                    assert notice_of(event, STARTER).tagged == (task.next_to_act,)


def test_going_on_without_a_canceled_dependency_still_waits_for_the_others():
    first, second = (new_task(assignee="eng", number=number) for number in (1, 2))
    stuck = course.dependency_over(
        new_task(assignee="gtm", after=[first, second]), moved(first, "you", "cancel").task
    )

    resumed = moved(stuck.task, "ceo", "resume").task

    assert (resumed.blocked_by, resumed.waiting_on) == ("dependencies", ("task-2",))


def test_what_the_lead_assigns_later_is_reviewed_too():
    assert moved(new_task(by="you"), "ceo", "assign", assignee="eng").task.needs_review
