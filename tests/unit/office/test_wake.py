import pytest

from wuphf_domain.office.messages import compose
from wuphf_domain.office.packs import opening
from wuphf_domain.office.roster import Roster, evolve
from wuphf_domain.office.wake import who_wakes

ROSTER = evolve(Roster(), opening("starter"))


@pytest.mark.parametrize(
    ("channel", "content", "woken"),
    [
        ("general", "What now?", {"ceo": "lead"}),
        ("general", "@eng, and @GTM: what now?", {"eng": "mention", "gtm": "mention"}),
        ("general", "@all what now?", {"ceo": "mention", "eng": "mention", "gtm": "mention"}),
        ("general", "请@eng看看", {"eng": "mention"}),
        ("general", "Write to jobs@eng.example or @engineering", {"ceo": "lead"}),
        ("dm-gtm", "Should we ask @eng?", {"gtm": "dm"}),
    ],
)
def test_a_persons_message_wakes_those_it_addresses_or_else_the_lead(channel, content, woken):
    assert who_wakes(compose(ROSTER, channel, "you", content), ROSTER) == woken


def test_in_collaborative_mode_the_lead_wakes_too():
    message = compose(ROSTER, "general", "you", "Look", tagged=["eng"])

    assert who_wakes(message, ROSTER, collaborative=True) == {"eng": "mention", "ceo": "lead"}


def test_an_agents_message_wakes_no_one():
    assert who_wakes(compose(ROSTER, "general", "eng", "@ceo @eng done"), ROSTER, collaborative=True) == {}
