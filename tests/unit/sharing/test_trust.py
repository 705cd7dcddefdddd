from datetime import UTC, datetime

import pytest

from tests.support.rosters import STARTER
from wuphf_bus.envelope import Origin, enclose
from wuphf_domain.errors import Forbidden
from wuphf_domain.office.config import Config
from wuphf_domain.office.desk import Desk, Wake, wake_agent
from wuphf_domain.office.messages import compose, notice
from wuphf_domain.office.toolbox import Post, tools_for
from wuphf_domain.office.wake import Conversation, trust_of_wake
from wuphf_domain.work import course, moves
from wuphf_domain.work.plans import Commission, Draft

NOON = datetime(2026, 1, 1, 12, tzinfo=UTC)
SAID = compose(STARTER, "general", "ceo", "@eng go")


def task(thread, *depends_on, trust="outsider", repo="shop"):
    commission = Commission("plan", "ceo", "general", None, NOON, trust=trust)
    return commission.created(Draft(title="Code", assignee="eng", repo=repo), thread, depends_on, "ceo").task


def moved(subject, move, actor, **more):
    return moves.decide(subject, moves.Order(move, actor, NOON, **more), STARTER).task


@pytest.mark.parametrize(
    ("actor", "trust"),
    [("you", "owner"), ("member:bo", "member"), ("human:ana", "outsider"), ("telegram:cy", "outsider")],
)
def test_trust_passes_to_whatever_follows(actor, trust):
    first = enclose(SAID, Origin(actor), "test")
    assert enclose(SAID, first.effect_by("you"), "test").trust == trust


@pytest.mark.parametrize("trusts", [("owner", "outsider"), ("outsider", "owner")])
def test_messages_that_share_a_turn_give_it_the_least_trust(trusts):
    desk = Desk(agent="ceo")
    for number, trust in enumerate(trusts, start=1):
        wake = Wake(
            channel="general",
            reason="lead",
            first_message=number,
            last_message=number,
            correlation_id="c",
            trust=trust,
        )
        desk = wake_agent(desk, wake).desk
    assert [wake.trust for wake in desk.waiting] == ["outsider"]


def test_a_tasks_thread_wakes_with_the_tasks_trust():
    assert trust_of_wake(SAID, "owner", Conversation(task_trust="outsider")) == "outsider"
    assert trust_of_wake(SAID, "outsider", Conversation(task_trust="owner")) is None
    assert (
        trust_of_wake(notice("general", 1, "Go on"), "outsider", Conversation(task_trust="owner")) == "member"
    )


def test_an_outsiders_turn_has_no_shell_and_teaches_nothing():
    running = task(1, trust="owner")
    post = Post(STARTER.members["eng"], False, STARTER.rooms["general"], running, "outsider")
    assert not {"workspace_shell", "workspace_write", "team_learning_record", "notebook_write"} & {
        *tools_for(post, Config())
    }


def test_an_outsider_can_take_back_their_coding_task_but_not_start_it():
    assert moved(task(1), "cancel", "ceo", trust="outsider").status == "canceled"
    with pytest.raises(Forbidden, match="waits for the owner or a member"):
        moved(task(1), "resume", "ceo", trust="outsider")


def test_only_a_person_lets_an_outsiders_coding_task_start():
    dependency = task(1, trust="owner", repo=None)
    waiting = task(2, dependency)
    for status in ("done", "canceled"):
        after = course.dependency_over(waiting, dependency.model_copy(update={"status": status})).task
        assert after.blocked_by == "person"
    with pytest.raises(Forbidden):
        moved(waiting, "resume", "ceo")
    assert moved(waiting, "assign", "ceo", assignee="gtm").needs_consent

    approved = moved(waiting, "resume", "member:bo")

    assert (approved.trust, approved.blocked_by) == ("member", "dependencies")
