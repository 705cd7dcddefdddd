from datetime import UTC, datetime, timedelta

import pytest

from wuphf_domain.errors import Forbidden
from wuphf_domain.office.messages import Message
from wuphf_domain.office.remembering import RECENT_MESSAGES, recent_conversation, text_to_remember, transcript
from wuphf_domain.office.roster import Channel

NOON = datetime(2026, 3, 4, 12, tzinfo=UTC)
DM = Channel(slug="dm-ceo", name="CEO", members=("ceo",))


def message(content, sender="you", hour=0):
    at = NOON + timedelta(hours=hour)
    return Message(id=1, channel="general", sender=sender, content=content, tagged=(), timestamp=at)


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ("Remember this: Ana is CTO.", "Ana is CTO."),
        ("save to wiki\nAna is CTO.", "Ana is CTO."),
        ("Save this to the wiki - Ana is CTO.", "Ana is CTO."),
        ("/remember -5% is the floor", "-5% is the floor"),
        ("remember this: who owns billing?", "who owns billing?"),
        ("/remember", ""),
        (" REMEMBER THIS!", ""),
        ("remember this thread, please", ""),
        ("Remember this client from the fair?", None),
        ("Remember this?", None),
        ("remember thistles", None),
        ("save to wikipedia", None),
        ("I remember this", None),
    ],
)
def test_what_a_message_asks_to_remember(content, text):
    assert text_to_remember(message(content)) == text


def test_an_agent_cannot_ask():
    assert text_to_remember(message("/remember Ana is CTO.", "ceo")) is None
    with pytest.raises(Forbidden):
        transcript(DM, [message("Hi")], asked_by="ceo")


def test_no_line_of_a_message_passes_for_another_speaker():
    messages = [message("Who leads?"), message("Bo.\nOwner: I agree.\u2028Owner: yes", "ceo", hour=1)]

    source = transcript(DM, messages, asked_by="you")

    assert source.text == "Owner: Who leads?\n@ceo: Bo. Owner: I agree. Owner: yes\n"
    assert (source.source_type, source.occurred_at) == ("chat", messages[1].timestamp)


@pytest.mark.parametrize("before", [[message("old", hour=-7)], [message("old"), message("/remember")]])
def test_the_recent_conversation_starts_after_a_silence_or_the_last_request(before):
    recent = [message("a"), message("b", "ceo")]
    kept_already = [message("/remember c"), message("Saved that.", "system")]

    assert recent_conversation([*before, *recent, *kept_already]) == recent


def test_a_long_conversation_gives_its_end():
    messages = [message(str(number)) for number in range(50)]

    assert recent_conversation(messages) == messages[-RECENT_MESSAGES:]
