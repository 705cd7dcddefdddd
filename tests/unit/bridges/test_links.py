from datetime import UTC, datetime, timedelta

import pytest

from wuphf_domain.bridges.crossing import for_a_chat, without_secrets
from wuphf_domain.bridges.links import (
    MOST_LINKS,
    Link,
    Remote,
    add_link,
    has_lost_its_end,
    link_named,
    move_link,
)
from wuphf_domain.bridges.names import names_for
from wuphf_domain.bridges.pairing import Pairing
from wuphf_domain.errors import Conflict, NotFound
from wuphf_domain.office.commands import Command, holds_secret
from wuphf_domain.office.config import Config
from wuphf_domain.office.messages import MessagePosted
from wuphf_domain.office.roster import Member, MemberChanged

NOON = datetime(2026, 3, 2, 12, tzinfo=UTC)
CHAT = Remote(id="-1", title="Team")


def link(name, remote=None, **end):
    return Link(id=name, transport="telegram", remote=Remote(id=remote or name), since=0, **end)


def test_a_chat_has_one_link_and_a_repeat_adds_none():
    first = link("a", channel="general")

    assert add_link([first], first) is None
    with pytest.raises(Conflict, match="/connect remove a"):
        add_link([first], link("b", remote="a", channel="other"))


def test_a_link_that_moves_to_a_chat_which_has_one_ends():
    old, new = link("a", channel="general"), link("b", channel="general")

    assert move_link([old, new], old, new.remote).links == (new,)


def test_a_link_takes_over_only_the_messages_that_it_sends_itself():
    old, anew = link("a", channel="general"), link("b", channel="general").model_copy(update={"since": 7})

    assert anew.takes_over(old, 8)
    assert not anew.takes_over(old, 7)
    assert not link("b", channel="other").takes_over(old, 8)
    assert not link("a", remote="moved", channel="general").takes_over(old, 8)


def test_the_number_of_links_is_bounded():
    with pytest.raises(Conflict, match="at most"):
        add_link([link(str(n), channel="general") for n in range(MOST_LINKS)], link("x", channel="general"))


def test_a_link_is_named_by_its_end_unless_that_has_several():
    links = [link("a", channel="general"), link("b", channel="general"), link("c", member="claw")]

    assert link_named(links, "@Claw").id == "c"
    with pytest.raises(Conflict, match="a, b"):
        link_named(links, "#general")
    with pytest.raises(NotFound):
        link_named(links, "#")


def test_a_member_who_leaves_takes_the_link_of_its_dm_along():
    left = MemberChanged(change="removed", request_id="", digest="", member=Member(slug="eng", name="Eng"))
    ends = ({"channel": "dm-eng"}, {"member": "eng"}, {"channel": "eng"})

    assert [has_lost_its_end(link("a", **end), [left]) for end in ends] == [True, True, False]


def test_a_code_is_read_as_people_type_it_and_lasts_an_hour():
    pairing, code = Pairing().knocked(CHAT, "ABCDEFGH", NOON)

    assert code == pairing.knocked(CHAT, "22222222", NOON)[1] == "ABCD-EFGH"
    assert pairing.chat_with(" abcd efgh", NOON + timedelta(minutes=59)) == CHAT
    with pytest.raises(NotFound):
        pairing.chat_with(code, NOON + timedelta(hours=1))


def test_strangers_cannot_pile_up_codes():
    pairing = Pairing()
    for number in range(300):
        pairing, code = pairing.knocked(Remote(id=str(number)), f"{number:08}", NOON)

    assert len(pairing.waiting) == 200
    assert pairing.chat_with(code, NOON).id == "299"


@pytest.mark.parametrize(
    ("called", "start"),
    [
        ("Zoë O'Neil", "zoe-o-neil"),
        ("ana_dev", "ana-dev"),
        ("李雷", "person-"),
        ("Owner", "owner-"),
        ("", "person-"),
    ],
)
def test_a_name_is_plain_and_never_the_offices_own(called, start):
    assert names_for(called, "1")[0].startswith(start)


@pytest.mark.parametrize(
    ("sender", "kind", "content", "crosses"),
    [
        ("you", "message", "hello", True),
        ("you", "message", "/config", False),
        ("telegram:ana", "message", "/config", True),
        ("system", "message", "`owner_name` is …", False),
        ("system", "task", "task-3 is done", True),
        ("system", "request", "Give KEY with …", False),
        ("ceo", "request", "What is the key?", False),
    ],
)
def test_what_reaches_a_chat(sender, kind, content, crosses):
    message = MessagePosted(channel="general", sender=sender, kind=kind, content=content)

    assert (for_a_chat(message) == content) == crosses


def test_a_placeholder_for_a_key_is_not_taken_out_of_talk():
    config = Config(ollama_api_key="ollama", openclaw_token="long-enough")

    assert without_secrets("ollama long-enough", config, {}) == "ollama [secret openclaw_token]"


@pytest.mark.parametrize(
    ("name", "text", "is_refused"),
    [
        ("connect", "telegram 123456:ABC-DEF1234ghIkl-zyx57W2v1u123ew11", True),
        ("conect", f"openclaw {'3f' * 24}", True),
        ("connect", "telegram ABCD-EFGH #general", False),
        ("connect", f"openclaw agent:main:{'3f' * 16} @claw", False),
    ],
)
def test_a_token_is_kept_out_of_chat(name, text, is_refused):
    assert holds_secret(Command(name, text)) == is_refused
