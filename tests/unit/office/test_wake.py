import pytest

from tests.support.rosters import STARTER
from wuphf_domain.office.config import Config
from wuphf_domain.office.messages import compose, notice
from wuphf_domain.office.roster import evolve
from wuphf_domain.office.staffing import PresenceOrder
from wuphf_domain.office.wake import Conversation, who_wakes

FOCUS, COLLAB = Config(), Config(collab=True)
NO_THREAD = Conversation()


def woken_by(sender, content, config=FOCUS, channel="general", thread=NO_THREAD, roster=STARTER):
    return who_wakes(compose(roster, channel, sender, content), roster, config, thread)


@pytest.mark.parametrize(
    ("channel", "content", "woken"),
    [
        ("general", "What now?", {"ceo": "lead"}),
        ("general", "@eng, and @GTM: what now?", {"eng": "mention", "gtm": "mention"}),
        ("general", "@all what now?", {"ceo": "mention", "eng": "mention", "gtm": "mention"}),
        ("general", "请@eng看看", {"eng": "mention"}),
        ("general", "Write to jobs@eng.example or @engineering", {"ceo": "lead"}),
        ("general", "What does `@eng` do?\n```\n@gtm\n```", {"ceo": "lead"}),
        ("dm-gtm", "Should we ask @eng?", {"gtm": "dm"}),
        ("gtm__human", "Hello", {"gtm": "dm"}),
    ],
)
def test_a_persons_message_wakes_those_it_addresses_or_else_the_lead(channel, content, woken):
    assert woken_by("you", content, channel=channel) == woken


@pytest.mark.parametrize(
    ("sender", "content", "in_focus", "in_collab"),
    [
        ("you", "@eng look", {"eng"}, {"eng", "ceo"}),
        ("ceo", "@eng @ceo look", {"eng"}, {"eng"}),
        ("ceo", "Thinking aloud", set(), set()),
        ("eng", "Done with step one", set(), set()),
        ("eng", "@ceo done", {"ceo"}, {"ceo"}),
        ("eng", "@gtm your turn", {"ceo"}, {"gtm"}),
        ("eng", "@eng note to self", set(), set()),
        ("eng", "[STATUS] nearly there, @ceo", set(), set()),
    ],
)
def test_in_focus_specialists_reach_each_other_through_the_lead(sender, content, in_focus, in_collab):
    assert (set(woken_by(sender, content)), set(woken_by(sender, content, COLLAB))) == (in_focus, in_collab)


def test_a_persons_reply_wakes_the_tasks_owner_or_else_those_in_the_thread():
    talk, task = Conversation(["you", "eng", "system"]), Conversation(["ceo", "eng"], "gtm")

    assert woken_by("you", "Why?", thread=talk) == {"eng": "thread"}
    assert woken_by("you", "Why?", thread=task) == {"gtm": "task_owner"}
    assert woken_by("you", "@ceo why?", thread=task) == {"ceo": "mention"}


@pytest.mark.parametrize(("setting", "agent"), [("gtm", "gtm"), ("lead", "ceo")])
def test_one_on_one_wakes_one_agent_who_wakes_no_one(setting, agent):
    config = Config(one_on_one=setting)

    assert woken_by("you", "@eng @all", config) == {agent: "1o1"}
    assert woken_by(agent, "@eng", config) == {}


def test_an_agents_mention_in_a_dm_wakes_no_one():
    assert woken_by("ceo", "Ask @eng", channel="dm-ceo") == {}


@pytest.mark.parametrize(("action", "by_name"), [("remove", {"eng"}), ("disable", {"ceo"})])
def test_a_name_reaches_a_member_who_has_left_the_channel_but_not_one_disabled_there(action, by_name):
    order = PresenceOrder(request_id="r", action=action, channel="general", slug="eng")
    roster = evolve(STARTER, order.decide(STARTER))

    assert set(woken_by("you", "@eng", roster=roster)) == by_name
    assert set(woken_by("you", "@all", roster=roster)) == {"ceo", "gtm"}


def test_a_notice_wakes_only_whom_it_tags():
    assert who_wakes(notice("general", 5, "@gtm", "eng", kind="task"), STARTER, COLLAB, NO_THREAD) == {
        "eng": "task"
    }
