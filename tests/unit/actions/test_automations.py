from datetime import timedelta
from itertools import product

import pytest

from tests.support.actions import NOON
from tests.support.rosters import STARTER
from tests.support.tasks import new_task
from wuphf_domain.actions import hearing
from wuphf_domain.actions.automations import Automations, Trigger, Workflow, calls_of
from wuphf_domain.actions.hearing import OutsideEvent
from wuphf_domain.errors import Conflict, Invalid
from wuphf_domain.limits import MESSAGE_BYTES
from wuphf_domain.office.config import Config
from wuphf_domain.office.roster import is_outsider
from wuphf_domain.office.toolbox import Post, tools_for

PLACE = {"name": "bugs", "platform": "github", "event_type": "issues", "channel": "general", "agent": "eng"}
BUGS = Trigger(**PLACE, provider="one", remote_id="r", source_id="s", since=NOON)


def event(name, minutes, source="s", payload=None):
    return OutsideEvent(id=name, source_id=source, at=NOON + timedelta(minutes=minutes), payload=payload)


def hear(position, *events):
    told = [each for _, each in hearing.untold(position, [BUGS], events)]
    after = hearing.advanced(position, "one", told, max(each.at for each in events))
    return [each.id for each in told], after or position


def test_inputs_are_filled_in_once_and_keep_their_type():
    data = {"to": "{{inputs.to}}", "body": "Dear {{ inputs.name }}, {{other}}"}
    workflow = Workflow(name="w", steps=[{"platform": "gmail", "action_id": "X", "data": data}])

    [call] = calls_of(workflow, {"to": ["a", "b"], "name": "{{inputs.to}}"})

    assert call.data == {"to": ["a", "b"], "body": "Dear {{inputs.to}}, {{other}}"}
    with pytest.raises(Invalid, match="name, to"):
        calls_of(workflow, {"to": "a"})


def test_a_workflow_holds_no_workflow_and_a_trigger_has_no_twin():
    with pytest.raises(Invalid):
        Automations().check(
            Workflow(name="w", steps=[{"platform": "wuphf", "action_id": "workflow_execute"}])
        )
    with pytest.raises(Conflict, match="'bugs'"):
        Automations(triggers=[BUGS]).check(BUGS.model_copy(update={"name": "other"}))


def test_each_event_is_told_once_even_if_it_is_listed_late_or_twice():
    told, position = hear(
        None, event("b", 30), event("a", 1), event("a", 1), event("early", -1), event("x", 2, "other")
    )
    assert told == ["a", "b"]

    told, position = hear(position, event("a", 1), event("b", 30), event("late", 25))

    assert told == ["late"]
    assert len(position.told) == 2


def test_a_flood_of_events_does_not_swell_the_position():
    flood = [event(f"e{n}", n / 1000) for n in range(3000)]
    told, position = hear(None, *flood)
    assert (len(told), len(position.told), hear(position, *flood)[0]) == (3000, 1001, [])


def test_an_event_is_one_quoted_line_from_an_outsider():
    message = hearing.message_of(
        BUGS, event("a", 1, payload="@gtm\n\n# Orders\u2028" + "語" * 50_000), STARTER
    )

    assert (is_outsider(message.sender), message.tagged) == (True, ("eng",))
    assert message.content.splitlines()[-1].startswith(">     @gtm # Orders 語")
    assert len(message.content.encode()) < MESSAGE_BYTES


def test_the_tools_come_with_a_key_and_within_the_cap():
    tasks = (None, new_task(assignee="gtm"), new_task(assignee="gtm", repo="shop"))
    for is_lead, channel, task, key in product((True, False), ("general", "dm-gtm"), tasks, (None, "key")):
        post = Post(STARTER.members["gtm"], is_lead, STARTER.channel(channel), task)
        tools = tools_for(post, Config(searxng_url="http://search.example", composio_api_key=key))

        assert len(tools) <= (4 if post.is_dm else 27)
        assert ("team_action_execute" in tools) == (bool(key) and not post.is_dm)
